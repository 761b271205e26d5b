import { createInterface } from 'node:readline/promises';
import { CasebookError } from '../text/errors';

export async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    return (await terminal.question(`${question} `)).trim();
  } finally {
    terminal.close();
  }
}

/** Throws unless the user agrees, here or with `--yes`. */
export async function confirm(question: string, yes: boolean | undefined): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new CasebookError('unconfirmed', 'Nothing was changed. Add --yes to go ahead.');
  if (!/^y/i.test(await ask(`${question} [y/N]`))) throw new CasebookError('unconfirmed', 'Nothing was changed.');
}
