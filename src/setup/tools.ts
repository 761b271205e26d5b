import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { namesIn } from '../machine/files';
import type { Machine } from '../machine/machine';
import { clip, oneLine } from '../text/shorten';
import { isNewer } from './obsidian-plugin';
import { runProgram } from './run-program';

export type ToolName = 'claude' | 'node';

export interface Program {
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
  claude?: Program;
  node?: Program;
  problems: ToolProblem[];
}

/** Claude Code 2.1.169 is the first with `--safe-mode`, which the `cli` backend needs. */
const OLDEST = { claude: '2.1.169', node: '20.0.0' };
const NAMES = { claude: 'Claude Code', node: 'Node' };
const HOW_TO_INSTALL = {
  claude: `Install Claude Code ${OLDEST.claude} or newer, or give its path, or choose the API backend`,
  node: `Install Node ${parseInt(OLDEST.node)} or newer from nodejs.org, or give its path`,
};

const newestFirst = (folder: string, suffix: string): string[] =>
  namesIn(folder)
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((version) => path.join(folder, version, suffix));

/** An app started from a dock or menu does not get the PATH that the user's shell builds. */
function searchFolders({ env, userHome }: Machine): string[] {
  const inHome = (folder: string): string => path.join(userHome, folder);
  const usual =
    process.platform === 'win32'
      ? [
          env.APPDATA && path.join(env.APPDATA, 'npm'),
          env.ProgramFiles && path.join(env.ProgramFiles, 'nodejs'),
          ...(env.APPDATA ? newestFirst(path.join(env.APPDATA, 'fnm/node-versions'), 'installation') : []),
        ]
      : ['/opt/homebrew/bin', '/usr/local/bin', '/home/linuxbrew/.linuxbrew/bin'];
  return [
    ...(env.PATH ?? env.Path ?? '').replaceAll('"', '').split(path.delimiter),
    ...['.local/bin', '.claude/local', '.npm-global/bin', '.volta/bin', '.bun/bin', 'scoop/shims'].map(inHome),
    ...newestFirst(inHome('.nvm/versions/node'), 'bin'),
    ...newestFirst(inHome('.local/share/fnm/node-versions'), 'installation/bin'),
    ...newestFirst(inHome('Library/Application Support/fnm/node-versions'), 'installation/bin'),
    ...newestFirst(inHome('.local/share/mise/installs/node'), 'bin'),
    ...newestFirst(inHome('.asdf/installs/nodejs'), 'bin'),
    ...usual,
  ].filter((folder): folder is string => path.isAbsolute(folder ?? ''));
}

/** Given a bare name, `which` also looks in the current folder on Windows, and that may be anybody's repository. */
const installed = (machine: Machine, tool: ToolName): string[] =>
  searchFolders(machine).flatMap((folder) => which.sync(path.join(folder, tool), { nothrow: true }) ?? []);

/** Where the tool may be, without running it: first the path that was chosen, if it is still there. */
export function candidatesFor(machine: Machine, tool: ToolName): string[] {
  const chosen = machine.config[`${tool}Path`];
  const found = installed(machine, tool);
  return [...new Set([...(chosen && fs.existsSync(chosen) ? [chosen] : []), ...found])];
}

function notFound({ env }: Machine, tool: ToolName): ToolProblem {
  if (!env.FLATPAK_ID)
    return { tool, code: 'missing', message: `${NAMES[tool]} was not found. ${HOW_TO_INSTALL[tool]}.` };
  const fix = 'Install it under your home folder, or run `casebook init` in a terminal and choose the API backend';
  return { tool, code: 'sandboxed', message: `Flatpak hides the system's ${NAMES[tool]} from Obsidian. ${fix}.` };
}

/** Finding a file is not enough: a script's `#!/usr/bin/env node` can still fail, so each candidate is really run. */
export async function findTool(machine: Machine, tool: ToolName): Promise<Program | ToolProblem> {
  const env = { ...machine.env, PATH: searchFolders(machine).join(path.delimiter) };
  let problem: ToolProblem | undefined;
  for (const candidate of candidatesFor(machine, tool)) {
    const { output, succeeded } = await runProgram(candidate, ['--version'], { env, cwd: machine.userHome });
    const version = succeeded ? /\d+\.\d+\.\d+/.exec(output)?.[0] : undefined;
    if (version && !isNewer(OLDEST[tool], version)) return { path: candidate, version };
    const cause = version
      ? `is version ${version}, which is too old`
      : `does not run (${clip(oneLine(output), 160) || 'it said nothing'})`;
    problem ??= {
      tool,
      code: version ? 'too-old' : 'broken',
      message: `${candidate} ${cause}. ${HOW_TO_INSTALL[tool]}.`,
    };
    // Any Node can run the hook, but sessions use the first `claude` on the PATH, however new a later one is.
    if (version && tool === 'claude' && candidate === installed(machine, tool)[0]) break;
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
