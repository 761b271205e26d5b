import { runChild, type ChildOptions } from '../machine/child';
import { messageOf } from '../text/errors';

const TIMEOUT_MS = 30_000;

/** Runs a short check. A program that cannot be started has failed it, and the reason is its output. */
export const runProgram = (
  program: string,
  args: string[],
  options: ChildOptions,
): Promise<{ succeeded: boolean; output: string }> =>
  runChild(program, args, { ...options, timeoutMs: TIMEOUT_MS, tied: true }).then(
    ({ code, stdout, stderr }) => ({ succeeded: code === 0, output: stdout + stderr }),
    (error) => ({ succeeded: false, output: messageOf(error) }),
  );
