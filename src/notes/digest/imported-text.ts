// Claude Code reads the two top digests itself, so whatever must not reach Claude has to be dealt with in the file.
import { splitPrivate } from '../../capture/privacy/private';
import type { WritableVaultFolder } from '../../vault/writer';
import { rewrite } from '../edit';

/** Nothing imports, indexes or pushes this file. */
export const PRIVATE_FILE = 'private.md';

const MOVED = `<!-- Casebook moved private text from here to ${PRIVATE_FILE}, because Claude Code reads this file. -->`;

/** Keeps the lines that hold `<private>` text in the private file, and returns the user's text without what was private. */
export async function movePrivateText(vaultFolder: WritableVaultFolder, digest: string, text: string): Promise<string> {
  const { open, hidden } = splitPrivate(text);
  if (hidden.length === 0) return text;
  const before = text.split('\n');
  const after = open.split('\n');
  const start = before.findIndex((line, at) => line !== after[at]);
  const end = before.findLastIndex((line: string, at: number) => line !== after[at - before.length + after.length]);
  const passage = before.slice(start, end + 1).join('\n');
  await rewrite(vaultFolder, PRIVATE_FILE, (kept = '') =>
    kept.includes(passage) ? undefined : `${kept}${kept && '\n'}## From ${digest}\n\n${passage}\n`,
  );
  return [open.replace(/^\s*\n/, '').trimEnd(), open.includes(MOVED) ? '' : MOVED].filter(Boolean).join('\n\n');
}
