// Whether a lesson may be shared, and its words in the shared file.
import { markOf, wordsChecksum, type SharedItem } from '../ingest/memories/shared-lessons';
import type { Machine } from '../machine/machine';
import type { Lesson } from '../notes/lesson';
import { summaryOf } from '../notes/summary';
import { inert, withoutImports } from '../text/inert';
import { holdsSecret, REDACTED } from '../text/redact';

/** Why a lesson is left out. */
export const OMISSIONS = {
  declined: 'It is marked `share: false`.',
  preference: 'It may be a personal preference.',
  remembered: 'You wrote it yourself, so it may be a personal preference.',
  machine: 'It holds on one machine only.',
  secret: 'It seems to hold a secret.',
  personal: 'It names a home folder or an email address.',
  long: 'It is too long to share whole.',
};
export type Omission = keyof typeof OMISSIONS;

/** The user's choice settles these. The others need the note to be edited. */
export const isChoice = (omission: Omission | undefined): boolean =>
  omission === undefined || ['declined', 'preference', 'remembered'].includes(omission);

/** Also as WSL mounts it, and as Claude Code spells a folder in `~/.claude/projects`. `app/home/page.tsx` is not one. */
const HOME_FOLDER =
  /(?<![\w.)\]-])(?:\/[a-z]{1,8}){0,2}\/(?:home|Users)\/[\p{L}\d]|\b[a-z]:[\\/]+Users[\\/]|[/-]-(?:home|Users)-\w/iu;
const EMAIL = /(?<![\w.])(?!git@)[\w.+-]{1,64}@(?!example\.)[a-z][\w-]{0,63}\.[a-z]{2}/i;

/** What Obsidian hides, and links to sources, which hold conversations. */
const UNSHARED =
  /%%[^]*?%%|(?<!`)<!--[^]*?-->|!?\[\[(?:[^[\]|\n]*\/)?(?:raw\/|\d{4}-\d\d-\d\d-\d{4})(?:(?!\[\[)[^\]\n])*\]\]/g;
/** A space after the brackets makes it a shell's test. */
const WIKILINK = /(?<!`)!?\[\[(?:[^[\]|\n]*\|)?([^\s[\]][^[\]\n]*)\]\]/g;

function privacyOf({ userHome }: Machine, text: string): Omission | undefined {
  if (text.includes(REDACTED) || holdsSecret(text)) return 'secret';
  const namesHome = HOME_FOLDER.test(text) || (userHome.length > 1 && text.includes(userHome));
  return namesHome || EMAIL.test(text) ? 'personal' : undefined;
}

function defaultOmission({ kind, category, quotes, filing }: Lesson): Omission | undefined {
  if (kind === 'feedback' || category === 'way_of_working') return 'preference';
  // No model has told such a note's kind, and `knowledge` is only the default.
  const isUsersOwn = kind === 'knowledge' && !category && quotes.length === 0 && filing.sources.length === 0;
  return isUsersOwn ? 'remembered' : undefined;
}

/** The entry has no date, count or state, so it changes only when the lesson's words do. `share` is the user's choice. */
export function entryFor(machine: Machine, lesson: Lesson, share: boolean | undefined): SharedItem | Omission {
  const text = lesson.text.replace(UNSHARED, '').replace(WIKILINK, '$1');
  const { heading, fix, details, isCut } = summaryOf({ title: lesson.title, text });
  const omission =
    privacyOf(machine, `${lesson.title}\n${heading}\n${fix}`) ??
    (lesson.machine ? 'machine' : isCut ? 'long' : undefined) ??
    (share === undefined ? defaultOmission(lesson) : share ? undefined : 'declined');
  if (omission) return omission;

  const safe = (words: string): string => withoutImports(inert(words));
  const only = [lesson.platform, lesson.agent].filter(Boolean).join(', ');
  // Bold text inside the heading must not pass for its end.
  const title = safe(heading).replace(/\*\*(?=: | \()/g, '$&\u200b');
  const entry = [
    `- **${title}**${only && ` (${only} only)`}${fix && `: ${safe(fix)}`}`,
    ...details.flatMap(([label, words]) => (privacyOf(machine, words) ? [] : `  _${label}:_ ${safe(words)}`)),
  ].join('\n');
  return { text: entry, marker: { kind: lesson.kind, mark: markOf(lesson.id), checksum: wordsChecksum(entry) } };
}
