import { CasebookError } from '../../text/errors';
import { contentHash } from '../../text/hash';
import { inert, plain, withoutImports } from '../../text/inert';
import { detectLanguage, type Language } from '../../text/language';
import { clip, oneLine } from '../../text/shorten';
import { FOLDER, FORMAT } from '../../vault/folder';
import { isMergeMark } from '../copies';
import type { Lesson } from '../lesson';
import { isLinkable } from '../links/link';
import { summarise } from '../summary';
import { refOf } from './listed';

/** Characters of entries in one digest: about two thousand tokens of English. */
export const DIGEST_BUDGET = 8000;
const MAX_TITLE = 120;
export const MAX_SUMMARY = 320;

export type DigestName = 'gotchas' | 'knowledge' | 'project';

const HEADINGS: Record<DigestName, Record<Language, string>> = {
  gotchas: {
    en: '# Gotchas from earlier sessions (reference; may be out of date)',
    ko: '# 이전 세션에서 만난 함정 (참고용, 오래되었을 수 있음)',
  },
  knowledge: {
    en: '# Knowledge from earlier sessions (reference; may be out of date)',
    ko: '# 이전 세션에서 얻은 지식 (참고용, 오래되었을 수 있음)',
  },
  project: { en: '## Lessons of this project', ko: '## 이 프로젝트의 교훈' },
};

/** Claude Code strips a comment that stands alone, so neither this nor the list of entries costs a token. */
const OPENINGS: Record<Language, string> = {
  en: '<!-- Casebook keeps this digest. Delete an entry to retire its lesson. What you type below becomes a note.',
  ko: '<!-- Casebook이 관리하는 요약입니다. 항목을 지우면 그 교훈을 더 쓰지 않고, 아래에 쓴 글은 노트가 됩니다.',
};

const HEADING_LINES = new Set(Object.values(HEADINGS).flatMap(({ en, ko }) => [en, ko]));
const BULLET = /^\s*[-*+] /;
const SEAL = / \^([\da-f]{6})\b/;
/** Obsidian rewrites the target when a note is renamed, which is no edit of the entry. */
const NOTE_LINK = / \[\[[^[\]|]*\|↗\]\]/;
const LIST = /<!-- casebook: (\d+) entries:([^<>]*?) check: (\w+) -->/;

export const opensDigest = (line: string): boolean =>
  Object.values(OPENINGS).some((opening) => line.startsWith(opening));

/** Each entry ends in a hash of its own words, so it is known as generated in any copy of any age. */
const sealOf = (words: string): string => contentHash(oneLine(plain(words).normalize('NFC'))).slice(0, 6);
const checkOf = (list: string): string => contentHash(list).slice(0, 6);

/** A lesson's quotes, files and sources are never part of its entry. */
function wordsOf(lesson: Lesson): string {
  const title = clip(lesson.title, MAX_TITLE);
  const summary = summarise(lesson, MAX_SUMMARY);
  const words = summary.startsWith(title.replace(/…$/, '')) ? summary : `**${title}**${summary && `: ${summary}`}`;
  // A caret in the text could pass for the seal.
  return withoutImports(inert(words)).replaceAll(' ^', ' \u200b^');
}

const linkOf = ({ path }: Lesson): string =>
  isLinkable(path) && !path.includes('@') ? ` [[${FOLDER}/${path.normalize('NFC').replace(/\.md$/i, '')}|↗]]` : '';

/** The best of the ranked lessons that fit the budget. The text depends on nothing but them. */
export function formatDigest(name: DigestName, ranked: Lesson[]): string {
  const lines = new Set<string>();
  const listed: Lesson[] = [];
  let list = '';
  let room = DIGEST_BUDGET;
  for (const lesson of ranked) {
    const words = wordsOf(lesson);
    const line = `- ${words}${name === 'project' ? linkOf(lesson) : ''} ^${sealOf(words)}\n`;
    if ((room -= line.length) < 0) break;
    lines.add(line);
    listed.push(lesson);
    list += ` ${sealOf(words)}=${refOf(lesson.id)}`;
  }
  const korean = listed.filter(({ title }) => detectLanguage(title) === 'ko');
  const language = korean.length * 2 > listed.length ? 'ko' : 'en';
  // The list comes last, so that a file cut short by sync has none and retires nothing.
  const footer = `<!-- casebook: ${FORMAT} entries:${list} check: ${checkOf(list)} -->\n`;
  const blocks = [
    `${OPENINGS[language]} ${checkOf(list)} -->\n`,
    `${HEADINGS[name][language]}\n`,
    [...lines].join(''),
    footer,
  ];
  return blocks.filter(Boolean).join('\n');
}

export interface DigestEdits {
  /** The lessons, by `refOf`, whose entries were taken out. */
  removed: string[];
  /** Each passage that the user typed. `ref` names the lesson whose entry it is an edit of. */
  typed: { text: string; ref?: string }[];
}

interface EntryList {
  entries: [seal: string, ref: string][];
  /** Undefined when a merge has mangled the list. */
  check?: string;
}

function readLists(lines: string[]): EntryList[] {
  return lines.flatMap((line) => {
    const [, format, list = '', check] = LIST.exec(line) ?? [];
    if (format === undefined) return [];
    if (Number(format) > FORMAT)
      throw new CasebookError('newer-format', 'It was written by a newer Casebook. Update Casebook.');
    if (check !== checkOf(list)) return { entries: [] };
    return { entries: [...list.matchAll(/(\w+)=(\w+)/g)].map(([, seal = '', ref = '']) => [seal, ref]), check };
  });
}

/** Only then is a missing entry a person's doing: in a merged file, it may simply belong to the other version. */
function isOneGeneration(lines: string[], [list, ...others]: EntryList[], present: Set<string>): boolean {
  if (list?.check === undefined || others.length > 0) return false;
  const isForeign = (line: string): boolean =>
    isMergeMark(line) || (opensDigest(line) && !line.includes(` ${list.check} `));
  return !lines.some(isForeign) && [...present].every((seal) => list.entries.some(([listed]) => listed === seal));
}

/** Whether the file stops in the middle of a line, before its list of entries. */
export const looksCutShort = (text: string): boolean => text !== '' && !text.endsWith('\n') && !LIST.test(text);

interface Passage {
  lines: string[];
  ref?: string;
  /** It was typed as an item of the digest's list. */
  isEntry?: boolean;
}

/** Each item typed into the list is a lesson of its own. A list under the user's own heading or sentence stays whole. */
const startsEntry = (line: string, last: Passage | undefined): boolean =>
  /^[-*+] /.test(line) && (last?.isEntry ?? !last?.lines.some((earlier) => earlier.trim()));

/** What the user did to a digest, judged against nothing but the digest's own list of entries. */
export function readDigest(text: string): DigestEdits {
  const lines = text.split('\n');
  const lists = readLists(lines);
  const refs = new Map(lists.flatMap(({ entries }) => entries));
  const present = new Set<string>();
  const passages: Passage[] = [{ lines: [] }];

  for (const whole of lines) {
    const line = opensDigest(whole) ? whole.replace(/.*?(?:-->|$)/, '') : whole.replace(/<!-- casebook: [^>]*>?/, '');
    const seal = SEAL.exec(line)?.[1];
    const words = line.replace(BULLET, '').replace(SEAL, '').replace(NOTE_LINK, '');
    const isIntact = seal !== undefined && seal === sealOf(words);
    if (seal && (isIntact || refs.has(seal))) {
      present.add(seal);
      if (!isIntact) passages.push({ lines: [words], ref: refs.get(seal) });
      passages.push({ lines: [] });
    } else if (HEADING_LINES.has(line.trim()) || isMergeMark(line)) passages.push({ lines: [] });
    else if (startsEntry(line, passages.at(-1))) passages.push({ lines: [line.replace(BULLET, '')], isEntry: true });
    else passages.at(-1)?.lines.push(line);
  }

  return {
    removed: isOneGeneration(lines, lists, present)
      ? [...(lists[0]?.entries ?? [])].flatMap(([seal, ref]) => (present.has(seal) ? [] : ref))
      : [],
    typed: passages
      .map(({ lines: passage, ref }) => ({ text: passage.join('\n').trim(), ref }))
      .filter(({ text: words }) => /[^\s*-]/.test(words)),
  };
}
