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

const copyOf = (path: string, original: string): Withheld => ({
  path,
  reason: `It is a copy of ${original}, which is used instead. Move over what you want to keep, then delete the copy.`,
});

/** The shorter name first, and the same order on every machine. */
export const byClaimOfName = (a: Pick<Lesson, 'path'>, b: Pick<Lesson, 'path'>): number =>
  a.path.length - b.path.length || (a.path < b.path ? -1 : 1);

/** Of two notes with one id: a copy has the longer name, unless it has been rewritten into another lesson. */
const firstClaim = (a: Lesson, b: Lesson): number =>
  (a.title === b.title ? 0 : Number(a.edited) - Number(b.edited)) || byClaimOfName(a, b);

/**
 * Keeps a lesson from being served twice. Nothing is written, because a rename that sync delivers in two steps looks
 * like a copy for a moment. A copy takes over as soon as its original is gone.
 */
export function setCopiesAside(
  notes: Lesson[],
  exists: (path: string) => boolean,
): { byId: Map<string, Lesson>; copies: Withheld[] } {
  const byId = new Map<string, Lesson>();
  const copies: Withheld[] = [];
  for (const note of notes) {
    const original = originalOf(note.path);
    const rival = byId.get(note.id);
    if (original && exists(original)) copies.push(copyOf(note.path, original));
    else if (!rival) byId.set(note.id, note);
    else {
      const [first, second] = firstClaim(rival, note) < 0 ? [rival, note] : [note, rival];
      byId.set(first.id, first);
      if (first.title === second.title) copies.push(copyOf(second.path, first.path));
      else byId.set(second.path, { ...second, id: second.path, replaces: [] });
    }
  }
  return { byId, copies };
}
