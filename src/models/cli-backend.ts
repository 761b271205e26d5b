import fs from 'node:fs';
import path from 'node:path';
import { OWN_PROMPT } from '../capture/privacy/memory-run';
import { runChild } from '../machine/child';
import type { Config } from '../machine/config';
import { writeAtomically } from '../machine/files';
import { statePath, type Env, type Machine } from '../machine/machine';
import { messageOf } from '../text/errors';
import { contentHash } from '../text/hash';
import { withoutImports } from '../text/inert';
import { takesEffort, type BackendCall, type Send } from './backend';
import { CLIENT_REQUESTS } from './budget';
import { readPrintResult } from './cli-result';
import { clientEnv } from './client-env';
import { ModelError } from './failure';

/** No hooks, instructions, tools, servers, commands or saved session: the child can only answer. */
const ISOLATION = [
  '--safe-mode',
  '--tools',
  '',
  '--strict-mcp-config',
  '--disable-slash-commands',
  '--no-session-persistence',
];

const limitsFor = (call: BackendCall): Env => ({
  CASEBOOK_DISABLE: '1',
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(call.maxOutputTokens),
  // The client's own retries would not be in the ledger.
  CLAUDE_CODE_MAX_RETRIES: '0',
  // A source is sent once, and writing it to the cache costs up to twice as much as sending it.
  DISABLE_PROMPT_CACHING: '1',
});

/** A GUI app's PATH lacks nvm and Homebrew, and an npm install of `claude` may be a script that looks for `node`. */
function withToolsOnPath(env: Env, { claudePath, nodePath }: Config): Env {
  const name = Object.keys(env).find((variable) => variable.toUpperCase() === 'PATH') ?? 'PATH';
  const folders = [claudePath, nodePath].filter((file) => path.isAbsolute(file)).map((file) => path.dirname(file));
  return { ...env, [name]: [...folders, env[name]].filter(Boolean).join(path.delimiter) };
}

function argumentsFor({ payer }: Config, call: BackendCall, systemFile: string): string[] {
  return [
    ['-p', ...ISOLATION],
    // The user's settings hold key helpers and cloud set-ups, but also keys that would win over a login.
    ['--setting-sources', payer === 'client' ? 'user' : ''],
    // Their `env` wins over the environment, and this wins over that.
    ['--settings', JSON.stringify({ env: limitsFor(call) })],
    ['--system-prompt-file', systemFile, '--model', call.model],
    takesEffort(call.model) ? ['--effort', 'low'] : [],
    ['--max-turns', String(CLIENT_REQUESTS), '--max-budget-usd', call.maxCost.toFixed(6)],
    // At either limit the client leaves the reply out of its result. The stream still has it.
    ['--output-format', 'stream-json', '--verbose', '--json-schema', JSON.stringify(call.schema)],
  ].flat();
}

/** The user's own `claude -p`. Throws if it would not take the pinned route. */
export function cliBackend(machine: Machine, key: string | undefined): Send {
  const { config } = machine;
  const env = clientEnv(machine, key);
  if (env instanceof ModelError) throw env;
  return async (call) => {
    // An empty folder, so that no project's settings or instructions apply. Capture knows it as Casebook's own.
    const cwd = statePath(machine, 'extractor');
    const systemFile = path.join(cwd, `${contentHash(call.system)}.txt`);
    writeAtomically(systemFile, withoutImports(call.system));
    try {
      const result = await runChild(config.claudePath || 'claude', argumentsFor(config, call, systemFile), {
        cwd,
        env: { ...withToolsOnPath(env, config), ...limitsFor(call) },
        stdin: `${OWN_PROMPT}\n\n${withoutImports(call.prompt)}`,
        signal: call.signal,
        tied: true,
      });
      return readPrintResult(result, config.payer, call.accepts);
    } catch (error) {
      return { failure: new ModelError('no-client', messageOf(error)) };
    } finally {
      fs.rmSync(systemFile, { force: true });
    }
  };
}
