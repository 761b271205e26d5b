import { recordedPath, withoutSliceWords } from '../../capture/slice/name';
import { detectLanguage, type Language } from '../../text/language';
import { FOLDER } from '../../vault/folder';
import { baseName } from '../../vault/links';
import { fitLessons, type CharacterBudget, type Fitted } from '../fit';
import type { Kind, Lesson } from '../lesson';
import { isLinkable } from '../links/link';
import { rankLessons } from '../rank';
import { entryWordings } from './entry';
import { GROUPS, HEADINGS, MORE, OPENINGS, SESSIONS, type DigestName } from './fixed-text';
import { refOf } from './listed';
import { checkOf, DIGEST_FORMAT, sealOf } from './parse';

/** For the two imported digests together: about a thousand tokens of English in every session. */
export const TOP_BUDGET: CharacterBudget = { total: 4000, fixes: 3000, line: 500, details: 2000 };
/** Only people read a hub, so its limit only has to keep it quick to open. */
const HUB_BUDGET: CharacterBudget = { total: 80_000, fixes: 70_000, line: Infinity, details: 3000 };
const RECENT_SESSIONS = 5;
const SESSION_NAME = /^(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)/;

export interface DigestContent {
  name: DigestName;
  ownText: string;
  /** Every lesson that belongs in it. */
  lessons: Lesson[];
  /** Those that there is room for, best first. */
  entries: Fitted<Lesson>[];
}

export const fitEntries = (lessons: Lesson[], isImported: boolean): Fitted<Lesson>[] =>
  fitLessons(rankLessons(lessons), (lesson) => entryWordings(lesson, isImported), isImported ? TOP_BUDGET : HUB_BUDGET);

/** The sessions that last taught these lessons. A slice's name begins with its date and time. */
function sessionLines(lessons: Lesson[], language: Language): string[] {
  const counts = new Map<string, number>();
  for (const source of lessons.flatMap(({ sources }) => sources)) counts.set(source, (counts.get(source) ?? 0) + 1);
  return [...counts]
    .filter(([source]) => source.startsWith('raw/') && isLinkable(source) && SESSION_NAME.test(baseName(source)))
    .sort(([a], [b]) => (baseName(recordedPath(a)) < baseName(recordedPath(b)) ? 1 : -1))
    .slice(0, RECENT_SESSIONS)
    .map(([source, count]) => {
      const [, day, hour, minute] = SESSION_NAME.exec(baseName(source)) ?? [];
      const taught = language === 'ko' ? `교훈 ${count}개` : `${count} lesson${count === 1 ? '' : 's'}`;
      return `- [[${FOLDER}/${source}|${day} ${hour}:${minute}]]: ${taught}`;
    });
}

function groupBlocks(name: DigestName, entries: Fitted<Lesson>[], language: Language): string[] {
  return (Object.keys(GROUPS) as Kind[]).flatMap((kind) => {
    const group = entries.filter(({ lesson }) => lesson.kind === kind);
    if (group.length === 0) return [];
    const list = group
      .sort((a, b) => Number(b.hasFix) - Number(a.hasFix))
      .map(({ line }) => line)
      .join('\n');
    return name === 'gotchas' ? list : [`${name === 'project' ? '###' : '##'} ${GROUPS[kind][language]}`, list];
  });
}

/** A digest's text below its properties. It depends on nothing but its content, so two machines write the same bytes. */
export function formatDigest({ name, ownText, lessons, entries }: DigestContent): string {
  const korean = entries.filter(({ lesson }) => detectLanguage(lesson.title) === 'ko');
  const language = korean.length * 2 > entries.length ? 'ko' : 'en';
  const sessions = name === 'project' ? sessionLines(lessons, language) : [];
  const hasMore = entries.filter(({ hasFix }) => hasFix).length < lessons.length;
  const list = [
    ...entries.map(({ lesson, line, hasFix }) => ` ${sealOf(line)}${hasFix ? '=' : '~'}${refOf(lesson.id)}`),
    // The seal must also hold for the line as git sync sends it.
    ...sessions.map((line) => ` ${sealOf(withoutSliceWords(line))}`),
  ].join('');
  // The user's text comes first and the list last, so that a file cut short has no list and shows what it lacks.
  const blocks = [
    `${OPENINGS[language]} ${checkOf(list)} -->`,
    ownText,
    HEADINGS[name][language],
    ...groupBlocks(name, entries, language),
    hasMore && MORE[name === 'project' ? 'hub' : 'top'][language],
    ...(sessions.length > 0 ? [SESSIONS[language], sessions.join('\n')] : []),
    `<!-- casebook: ${DIGEST_FORMAT} entries:${list} check: ${checkOf(list)} -->`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
