import path from 'node:path';
import { runChild, type ChildOptions } from '../../src/machine/child';

/** Runs the hook or the command line, which are installed beside the server, and returns what it printed. */
export async function runSibling(name: 'hook' | 'casebook', args: string[], options: ChildOptions): Promise<string> {
  const script = path.join(__dirname, `${name}.cjs`);
  const { code, stdout, stderr } = await runChild(process.execPath, [script, ...args], options);
  if (code !== 0) throw new Error(stderr.replace(/^Error: /, '').trim() || `${script} ended with code ${code}.`);
  return stdout;
}
