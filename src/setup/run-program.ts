import spawn from 'cross-spawn';
import type { Env } from '../machine/machine';

const TIMEOUT_MS = 30_000;

/** Runs a short check. `cross-spawn` starts Windows' `.cmd` shims, which Node refuses to. */
export function runProgram(
  program: string,
  args: string[],
  { stdin = '', ...where }: { env: Env; cwd: string; stdin?: string },
): Promise<{ succeeded: boolean; output: string }> {
  return new Promise((resolve) => {
    const child = spawn(program, args, { ...where, timeout: TIMEOUT_MS, killSignal: 'SIGKILL', windowsHide: true });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => (output += text));
    }
    child.stdin?.on('error', () => undefined).end(stdin);
    child.on('error', (error) => resolve({ succeeded: false, output: error.message }));
    child.on('close', (code) => resolve({ succeeded: code === 0, output }));
  });
}
