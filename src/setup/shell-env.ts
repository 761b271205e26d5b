import { runChild } from '../machine/child';
import type { Env, Machine } from '../machine/machine';
import { ROUTE_VARIABLES } from '../models/route';
import { pick } from '../models/route-variables';

const TIMEOUT_MS = 10_000;

/**
 * The gateway, cloud and proxy variables that the user's shell sets, and so that their `claude` has. An app that was
 * started from a dock or menu does not inherit them, except on Windows. Empty if the shell does not answer.
 */
export async function readShellRoute({ env, userHome }: Machine): Promise<Env> {
  if (process.platform === 'win32' || !env.SHELL) return {};
  // The first NUL ends whatever the start-up files have printed.
  const args = ['-i', '-l', '-c', "printf '\\000'; env -0"];
  const result = await runChild(env.SHELL, args, { env, cwd: userHome, timeoutMs: TIMEOUT_MS }).catch(() => undefined);
  const entries = (result?.stdout ?? '')
    .split('\0')
    .slice(1, -1)
    .map((entry): [string, string] => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]);
  return pick(Object.fromEntries(entries), ...ROUTE_VARIABLES);
}
