import type { Lesson } from './lesson';

/** What Syncthing, Dropbox, Nextcloud, Obsidian Sync and Casebook's git sync add to the name of a conflict copy. */
const CONFLICT_SUFFIX =
  /(?:\.sync-conflict-[\w-]+| \([^()]*(?:conflicted copy|충돌|conflict[^()\d]*\d)[^()]*\))(?=\.md$)/i;

/** The file that `path` is a conflict copy of, going by its name. */
export const originalOf = (path: string): string | undefined =>
  CONFLICT_SUFFIX.test(path) ? path.replace(CONFLICT_SUFFIX, '') : undefined;

/** One of the lines that git leaves around two versions. */
export const isMergeMark = (line: string): boolean => /^(?:[<>|]{7} |={7}$)/.test(line);

export interface Withheld {
  path: string;
  reason: string;
}

/** The shorter name first, and the same order on every machine. */
export const byClaimOfName = (a: Pick<Lesson, 'path'>, b: Pick<Lesson, 'path'>): number =>
  a.path.length - b.path.length || (a.path < b.path ? -1 : 1);
