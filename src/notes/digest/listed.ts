import { contentHash } from '../../text/hash';
import { readFile, type VaultFolder } from '../../vault/folder';

/** The digests that CLAUDE.md imports. */
export const TOP_DIGESTS = [
  { path: 'gotchas.md', name: 'gotchas' },
  { path: 'knowledge.md', name: 'knowledge' },
] as const;

/** How a digest's closing list names a lesson. An id can be a path, which is not safe to embed. */
export const refOf = (lessonId: string): string => contentHash(lessonId).slice(0, 10);

/** Tells whether every session gets a lesson, with its fix, through CLAUDE.md. It parses nothing, so a hook can afford it. */
export function statedInDigests(vaultFolder: VaultFolder): (lessonId: string) => boolean {
  const text = TOP_DIGESTS.map(({ path }) => readFile(vaultFolder, path) ?? '').join('');
  return (lessonId) => text.includes(`=${refOf(lessonId)} `);
}

export const isInDigest = (vaultFolder: VaultFolder, lessonId: string): boolean =>
  statedInDigests(vaultFolder)(lessonId);
