import { readFile, type VaultFolder } from '../vault/folder';
import { nameKey } from '../vault/file-name';
import { isMarkdown, listNotes, statFile } from '../vault/listing';
import { asText } from '../vault/values';
import { withoutPrivate } from '../capture/privacy/private';
import { parsed } from './merge-note';
import type { Repository, Tree } from './repository';

/** A note that both machines still have, under different paths. */
export interface Rename {
  /** Its path when the machines last agreed. */
  base: string;
  ours: string;
  theirs: string;
}

export const isNote = (file: string): boolean => file.startsWith('notes/') && isMarkdown(file);

/** A note is known by its id or, if it was written by hand, by its text. */
function identityOf(text: string | undefined): string | undefined {
  const note = parsed(text);
  return note && (asText(note.properties.id) ?? (withoutPrivate(note.body).trim() || undefined));
}

/** Finds the notes that the remote has changed or moved, and that one side or both have renamed. */
export async function findRenames(
  vaultFolder: VaultFolder,
  repository: Repository,
  agreed: Tree,
  theirs: Tree,
): Promise<Rename[]> {
  const isHere = (file: string): boolean => statFile(vaultFolder, file) !== undefined;
  const left = [...agreed]
    .filter(([file, { blob }]) => isNote(file) && blob !== theirs.get(file)?.blob)
    .filter(([file]) => !theirs.has(file) || !isHere(file));
  if (left.length === 0) return [];

  const isNew = (file: string): boolean => isNote(file) && !agreed.has(file) && !agreed.has(file.normalize('NFC'));
  const added = [...theirs].filter(([file]) => isNew(file));
  const contents = await repository.read([...left, ...added].map(([, { blob }]) => blob));
  const identityIn = (blob: string): string | undefined => identityOf(contents.get(blob)?.toString());
  const newThere = new Map(added.map(([file, { blob }]) => [identityIn(blob), file]));
  const local = (await listNotes(vaultFolder)).files.map(({ path }) => path).filter(isNew);
  const newHere = new Map(local.map((file) => [identityOf(readFile(vaultFolder, file)), file]));

  return left.flatMap(([base, { blob }]) => {
    const identity = identityIn(blob);
    const ourPath = isHere(base) ? base : newHere.get(identity);
    const theirPath = theirs.has(base) ? base : newThere.get(identity);
    // Two copies of one note must not both move to its new name.
    newThere.delete(identity);
    newHere.delete(identity);
    if (!identity || !ourPath || !theirPath) return [];
    // Where case does not count, such names are one file.
    const isRespelled = ourPath !== theirPath && nameKey(ourPath) === nameKey(theirPath);
    return isRespelled ? [] : { base, ours: ourPath, theirs: theirPath };
  });
}
