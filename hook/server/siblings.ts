import { execFile } from 'node:child_process';
import path from 'node:path';
import type { Env } from '../../src/machine/machine';

interface Run {
  env: Env;
  cwd?: string;
  stdin: string;
}

/** Runs the hook or the command line, which are installed beside the server, and returns what it printed. */
export function runSibling(name: 'hook' | 'casebook', args: string[], { stdin, ...where }: Run): Promise<string> {
  return new Promise((resolve, reject) => {
    const script = path.join(__dirname, `${name}.cjs`);
    const child = execFile(
      process.execPath,
      [script, ...args],
      { ...where, windowsHide: true },
      (error, stdout, stderr) => {
        if (error) reject(new Error(stderr.replace(/^Error: /, '').trim() || error.message));
        else resolve(stdout);
      },
    );
    child.stdin?.on('error', () => undefined).end(stdin);
  });
}
