import { runChild } from '../machine/child';
import type { Env } from '../machine/machine';
import { CasebookError, codeOf } from '../text/errors';
import { redact } from '../text/redact';
import { clip, oneLine } from '../text/shorten';

export interface GitPlace {
  env: Env;
  gitFolder: string;
  workTree: string;
  signal?: AbortSignal;
}

const TIMEOUT_MS = 300_000;
const MESSAGE_CHARACTERS = 300;

/** A caller inside a git hook has `GIT_DIR` or `GIT_INDEX_FILE` set. Only how git reaches a remote is passed on. */
const isPassedOn = (name: string): boolean =>
  !/^GIT_/i.test(name) || /^GIT_(SSH|SSL|PROXY|EXEC_PATH|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))/i.test(name);

const NEVER_ASK = { GIT_TERMINAL_PROMPT: '0', GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' };

/** The user's own configuration is read for its credentials, but must not start programs or rewrite files here. */
const OVERRIDES = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.autocrlf=false',
  'core.fileMode=false',
  'core.sparseCheckout=false',
  'credential.interactive=false',
  'gc.autoDetach=false',
  'push.gpgSign=false',
].flatMap((setting) => ['-c', setting]);

/** Runs git and returns what it printed. Throws `git-failed` with git's own words. */
export async function runGit(place: GitPlace, args: string[], input = '', extraEnv: Env = {}): Promise<Buffer> {
  const { env, gitFolder, workTree, signal } = place;
  signal?.throwIfAborted();
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => isPassedOn(name)));
  const { code, bytes, stderr } = await runChild('git', [...OVERRIDES, ...args], {
    cwd: workTree,
    env: { ...inherited, ...NEVER_ASK, ...extraEnv, LC_ALL: 'C', GIT_DIR: gitFolder, GIT_WORK_TREE: workTree },
    stdin: input,
    signal,
    timeoutMs: TIMEOUT_MS,
  }).catch((error: unknown) => {
    throw codeOf(error) === 'ENOENT' ? new CasebookError('no-git', 'git is not on the PATH. Install it.') : error;
  });
  if (code === 0) return bytes;
  const said = code === null ? 'it did not finish in time' : redact(stderr);
  // git has no exit code for this. LC_ALL keeps its words in English.
  const isOtherHash = /mismatched algorithms|does not support this repository's hash algorithm/.test(stderr);
  throw new CasebookError(
    isOtherHash ? 'other-hash' : 'git-failed',
    `git ${args[0]} failed: ${clip(oneLine(said), MESSAGE_CHARACTERS)}`,
  );
}
