import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { namesIn } from '../machine/files';
import type { Machine } from '../machine/machine';
import { clip, oneLine } from '../text/shorten';
import { runProgram } from './run-program';

export type ToolName = 'claude' | 'node';

export interface Tool {
  path: string;
  version: string;
}

export interface ToolProblem {
  tool: ToolName;
  code: 'missing' | 'sandboxed' | 'broken' | 'too-old';
  /** Names the cause and the fix. */
  message: string;
}

export interface Tools {
  claude?: Tool;
  node?: Tool;
  problems: ToolProblem[];
}

const OLDEST_NODE = 20;
const NAMES = { claude: 'Claude Code', node: 'Node' };
const HOW_TO_INSTALL = {
  claude: 'Install it, or give its path, or choose the API backend',
  node: `Install Node ${OLDEST_NODE} or newer from nodejs.org, or give its path`,
};

const newestFirst = (folder: string, suffix: string): string[] =>
  namesIn(folder)
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((version) => path.join(folder, version, suffix));

/** An app started from a dock or menu does not get the PATH that the user's shell builds. */
function searchPath({ env, userHome }: Machine): string {
  const inHome = (folder: string): string => path.join(userHome, folder);
  const usual =
    process.platform === 'win32'
      ? [env.APPDATA && path.join(env.APPDATA, 'npm'), env.ProgramFiles && path.join(env.ProgramFiles, 'nodejs')]
      : ['/opt/homebrew/bin', '/usr/local/bin', '/home/linuxbrew/.linuxbrew/bin'];
  return [
    env.PATH ?? env.Path,
    ...['.local/bin', '.claude/local', '.npm-global/bin', '.volta/bin', '.bun/bin', 'scoop/shims'].map(inHome),
    ...newestFirst(inHome('.nvm/versions/node'), 'bin'),
    ...newestFirst(inHome('.local/share/fnm/node-versions'), 'installation/bin'),
    ...newestFirst(inHome('Library/Application Support/fnm/node-versions'), 'installation/bin'),
    ...newestFirst(inHome('.local/share/mise/installs/node'), 'bin'),
    ...newestFirst(inHome('.asdf/installs/nodejs'), 'bin'),
    ...usual,
  ]
    .filter(Boolean)
    .join(path.delimiter);
}

/** Where the tool may be, without running it: first the path that was chosen, if it is still there. */
export function candidatesFor(machine: Machine, tool: ToolName): string[] {
  const chosen = machine.config[`${tool}Path`];
  const found = which.sync(tool, { path: searchPath(machine), all: true, nothrow: true }) ?? [];
  return [...new Set([...(chosen && fs.existsSync(chosen) ? [chosen] : []), ...found])];
}

function notFound({ env }: Machine, tool: ToolName): ToolProblem {
  if (!env.FLATPAK_ID)
    return { tool, code: 'missing', message: `${NAMES[tool]} was not found. ${HOW_TO_INSTALL[tool]}.` };
  const fix = 'Install it under your home folder, or run `casebook init` in a terminal and choose the API backend';
  return { tool, code: 'sandboxed', message: `Flatpak hides the system's ${NAMES[tool]} from Obsidian. ${fix}.` };
}

/** Finding a file is not enough: a script's `#!/usr/bin/env node` can still fail, so each candidate is really run. */
async function findTool(machine: Machine, tool: ToolName): Promise<Tool | ToolProblem> {
  const env = { ...machine.env, PATH: searchPath(machine) };
  let problem: ToolProblem | undefined;
  for (const candidate of candidatesFor(machine, tool)) {
    const { output, succeeded } = await runProgram(candidate, ['--version'], { env, cwd: machine.userHome });
    const version = succeeded ? /\d+\.\d+\.\d+/.exec(output)?.[0] : undefined;
    if (version && (tool === 'claude' || parseInt(version) >= OLDEST_NODE)) return { path: candidate, version };
    const cause = version
      ? `is version ${version}`
      : `does not run (${clip(oneLine(output), 160) || 'it said nothing'})`;
    problem ??= {
      tool,
      code: version ? 'too-old' : 'broken',
      message: `${candidate} ${cause}. ${HOW_TO_INSTALL[tool]}.`,
    };
  }
  return problem ?? notFound(machine, tool);
}

export async function findTools(machine: Machine): Promise<Tools> {
  const tools: Tools = { problems: [] };
  for (const name of ['node', 'claude'] as const) {
    const result = await findTool(machine, name);
    if ('code' in result) tools.problems.push(result);
    else tools[name] = result;
  }
  return tools;
}
