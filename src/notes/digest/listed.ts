import { contentHash } from '../../text/hash';
import { readFile, type VaultFolder } from '../../vault/folder';

/** The digests that CLAUDE.md imports. */
export const TOP_DIGESTS = [
  { path: 'gotchas.md', name: 'gotchas' },
  { path: 'knowledge.md', name: 'knowledge' },
] as const;

/** How a digest's closing list names a lesson. An id can be a path, which is not safe to embed. */
export const refOf = (lessonId: string): string => contentHash(lessonId).slice(0, 10);

export interface ImportedDigests {
  /** In characters, without the comments that Claude Code strips. */
  length: number;
  /** Whether they give a lesson with its fix. */
  states(lessonId: string): boolean;
}

/** What every session gets through CLAUDE.md. It parses nothing, so that a hook can afford it. */
export function importedDigests(vaultFolder: VaultFolder): ImportedDigests {
  const text = TOP_DIGESTS.map(({ path }) => readFile(vaultFolder, path) ?? '').join('');
  return {
    length: text.replace(/^<!--.*/gm, '').length,
    states: (lessonId) => text.includes(`=${refOf(lessonId)} `),
  };
}

export const isInDigest = (vaultFolder: VaultFolder, lessonId: string): boolean =>
  importedDigests(vaultFolder).states(lessonId);
