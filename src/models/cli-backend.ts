import fs from 'node:fs';
import path from 'node:path';
import { OWN_PROMPT } from '../capture/privacy/memory-run';
import { runChild } from '../machine/child';
import { writeAtomically } from '../machine/files';
import { statePath, type Env, type Machine } from '../machine/machine';
import { messageOf } from '../text/errors';
import { contentHash } from '../text/hash';
import { withoutImports } from '../text/inert';
import { takesEffort, type BackendCall, type Send } from './backend';
import { readPrintResult } from './cli-result';
import { ModelError } from './failure';
import { hasLogin, isDefaultClaudeDir, pinnedToken, runnerEnv } from './payer';

/** No hooks, instructions, tools, servers, commands or saved session: the child can only answer. */
const ISOLATION = [
  '--safe-mode',
  '--tools',
  '',
  '--strict-mcp-config',
  '--disable-slash-commands',
  '--no-session-persistence',
];

const pinnedClaudeDir = (machine: Machine): string => machine.config.claudeDir || machine.claudeDir;

function childEnv(machine: Machine, key: string | undefined, call: BackendCall): Env {
  const { claudePath, nodePath, endpoint } = machine.config;
  const env = runnerEnv(machine);
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  // A GUI app's PATH lacks nvm and Homebrew, and an npm install of `claude` may be a script that looks for `node`.
  const folders = [claudePath, nodePath].filter((file) => path.isAbsolute(file)).map((file) => path.dirname(file));
  const claudeDir = pinnedClaudeDir(machine);
  return {
    ...env,
    [pathName]: [...folders, env[pathName]].filter(Boolean).join(path.delimiter),
    CLAUDE_CONFIG_DIR: isDefaultClaudeDir(claudeDir, machine.userHome) ? undefined : claudeDir,
    ANTHROPIC_API_KEY: key,
    ANTHROPIC_BASE_URL: endpoint || undefined,
    CASEBOOK_DISABLE: '1',
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(call.maxOutputTokens),
    // The client's own retries would not be in the ledger.
    CLAUDE_CODE_MAX_RETRIES: '0',
  };
}

function argumentsFor(machine: Machine, key: string | undefined, call: BackendCall, systemFile: string): string[] {
  // A key in the user's settings.json wins over the login, even in safe mode. Without a payer of our own, though,
  // those settings are how Claude Code signs in.
  const hasPayer = (key ?? pinnedToken(machine)) !== undefined || hasLogin(pinnedClaudeDir(machine), machine.userHome);
  return [
    ['-p', ...ISOLATION],
    hasPayer ? ['--setting-sources', ''] : [],
    ['--system-prompt-file', systemFile, '--model', call.model],
    takesEffort(call.model) ? ['--effort', 'low'] : [],
    ['--max-budget-usd', call.maxCost.toFixed(6)],
    ['--output-format', 'json', '--json-schema', JSON.stringify(call.schema)],
  ].flat();
}

/** The user's own `claude -p`. */
export const cliBackend =
  (machine: Machine, key: string | undefined): Send =>
  async (call) => {
    // An empty folder, so that no project's settings or instructions apply. Capture knows it as Casebook's own.
    const cwd = statePath(machine, 'extractor');
    const systemFile = path.join(cwd, `${contentHash(call.system)}.txt`);
    writeAtomically(systemFile, withoutImports(call.system));
    try {
      const result = await runChild(
        machine.config.claudePath || 'claude',
        argumentsFor(machine, key, call, systemFile),
        {
          cwd,
          env: childEnv(machine, key, call),
          stdin: `${OWN_PROMPT}\n\n${withoutImports(call.prompt)}`,
          signal: call.signal,
          tied: true,
        },
      );
      return readPrintResult(result, key !== undefined);
    } catch (error) {
      return { failure: new ModelError('no-client', messageOf(error)) };
    } finally {
      fs.rmSync(systemFile, { force: true });
    }
  };
