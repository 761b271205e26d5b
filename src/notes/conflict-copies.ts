import type { Values } from '../text/errors';
import type { Lesson } from './lesson';

/** What sync tools add to the name of a conflict copy. */
const CONFLICT_SUFFIX = new RegExp(
  `(?:${[
    /\.(?:sync-)?conflict(?:[-\d][\w-]*)?/, // Syncthing, Resilio, Remotely Save, rclone
    /\.\.?path[12]/, // rclone
    /_conflict(?:-\d[\d-]*|_current)|_[^_/]+_[^_/]*\d{4}_\w*Conflict(?:_\d+)?/, // ownCloud, Synology
    / ?\[conflict(?:ed)?(?: \d+)?\]| \((?:conflicted(?: \d+)?|case conflict)\)/, // pCloud, Google Drive, Dropbox
    // Dropbox and Nextcloud in the user's language, Obsidian Sync, Seafile, Proton Drive and Casebook's git sync
    / \([^()]*(?:conflicted copy|충돌|競合|冲突|[ck]onfli[^()\d]*\d)[^()]*(?:\(\d+\))?\)/,
    /-(?:DESKTOP|LAPTOP)-[A-Z\d]{7,8}(?:-\d+)?/, // OneDrive, with a name that Windows gave the computer
  ]
    .map(({ source }) => source)
    .join('|')})(?=\\.md$)`,
  'i',
);

/** The file that `path` is a conflict copy of, going by its name. */
export const originalOf = (path: string): string | undefined =>
  CONFLICT_SUFFIX.test(path) ? path.replace(CONFLICT_SUFFIX, '') : undefined;

/** rclone renames both versions of a file, by default with a number after its extension. */
const RCLONE_NUMBER = /(?<=\.(?:conflict|\.?path))\d+(?=\.md$|$)/;

/** The first of rclone's versions, if `path` is a later one. */
export function firstVersionOf(path: string): string | undefined {
  const first = path.replace(RCLONE_NUMBER, '1');
  return first === path ? undefined : first;
}

/** Whether `name` is one of the versions that rclone has left in place of `original`. */
export const isVersionOf = (original: string, name: string): boolean =>
  name.startsWith(`${original}.`) && RCLONE_NUMBER.test(name);

/** A number, a computer's name, or in brackets an address or dated words, as drives add in any language. */
const POSSIBLE_SUFFIX =
  /(?: (?:[2-9]|\d\d)| ?\(\d\d?\)| \((?:[^\s()/]+@[^\s()/]+|[^\d()/][^/]{0,100}\d{4}-\d\d-\d\d[^/]{0,30})\)|-[a-z\d]{1,20}-(?:pc|laptop|desktop))$/;

/**
 * The files that `path` may be a conflict copy of. iCloud and Google Drive only add a number, and OneDrive the name of
 * the computer, which people also do themselves. Obsidian numbers a duplicate from 1, and iCloud from 2.
 */
export function possibleOriginals(path: string): string[] {
  const stem = path.slice(0, -'.md'.length);
  const suffix = POSSIBLE_SUFFIX.exec(stem)?.index;
  const hyphens = [...stem.matchAll(/-(?=[\p{Lu}\p{Lo}][^/]{0,60}$)/gu)].map(({ index }) => index);
  return [...(suffix ? [suffix] : []), ...hyphens].map((end) => `${stem.slice(0, end)}.md`);
}

/** One of the lines that git leaves around two versions. */
export const isMergeMark = (line: string): boolean => /^(?:[<>|]{7} |={7}$)/.test(line);

export interface Withheld {
  path: string;
  reason: string;
  code?: string;
  values?: Values;
}

/** The shorter name first, and the same order on every machine. */
export const byClaimOfName = (a: Pick<Lesson, 'path'>, b: Pick<Lesson, 'path'>): number =>
  a.path.length - b.path.length || (a.path < b.path ? -1 : 1);
