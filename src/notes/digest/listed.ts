import { contentHash } from '../../text/hash';
import { readFile, type VaultFolder } from '../../vault/folder';

/** The digests that CLAUDE.md imports. */
export const TOP_DIGESTS = [
  { path: 'gotchas.md', name: 'gotchas', kind: 'gotcha' },
  { path: 'knowledge.md', name: 'knowledge', kind: 'knowledge' },
] as const;

/** How a digest's list of entries names a lesson. An id can be a path, which is not safe to embed. */
export const refOf = (lessonId: string): string => contentHash(lessonId).slice(0, 10);

/** Whether every session gets the lesson through CLAUDE.md. It parses nothing, so that a hook can afford it. */
export const isInDigest = (vaultFolder: VaultFolder, lessonId: string): boolean =>
  TOP_DIGESTS.some(({ path }) => readFile(vaultFolder, path)?.includes(`=${refOf(lessonId)} `));
