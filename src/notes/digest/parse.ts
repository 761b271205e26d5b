// Tells what Casebook wrote in a digest from what the user did. docs/notes.md describes the layout.
import { withoutSliceWords } from '../../capture/slice/name';
import { hasConflictMarkers } from '../../ingest/formats/markup';
import { assertKnownFormat } from '../../text/errors';
import { contentHash } from '../../text/hash';
import { plain } from '../../text/inert';
import { oneLine } from '../../text/shorten';
import { GROUPS, HEADINGS, MORE, OPENINGS, SESSIONS } from './fixed-text';

/** The version in a digest's closing list. In 1, each entry ended in its seal, which Claude had to read. */
export const DIGEST_FORMAT = 2;

export const BULLET = /^\s*(?:[-*+]|\d{1,4}[.)])\s+(?:\[ \] )?/;
const OPENING = /^<!-- Casebook(?: keeps th|이 )[^]*?(?:-->|$)/;
const CLOSING = /<!-- casebook: \d[^>]*>?/;
const LIST = /<!-- casebook: (\d+) entries:([^<>]*?) check: (\w+) -->/g;
const ENTRY_START = /^\s*[-*+] (?:\[\[|\*\*)/;
const MERGE_MARK = /^(?:[<>|]{7} |={7}$)/;
const OLD_SEAL = / \^([\da-f]{6})\b/;
const OLD_LINK = / \[\[[^[\]|]*\|↗\]\]/;

/** What is left of a line whatever an editor or a formatter has done to its bullet and spaces. */
export const wordsIn = (line: string): string => oneLine(plain(line).replace(BULLET, '').normalize('NFC'));
export const sealOf = (line: string): string => contentHash(wordsIn(line)).slice(0, 6);
export const checkOf = (list: string): string => contentHash(list).slice(0, 6);

/** An entry in format 1 is known by the seal at its end. */
export const isOldEntry = (line: string): boolean =>
  OLD_SEAL.test(line) && OLD_SEAL.exec(line)?.[1] === sealOf(line.replace(OLD_SEAL, '').replace(OLD_LINK, ''));

/** A linter may change a heading's level and capitals. */
const fixedKey = (line: string): string => oneLine(line.normalize('NFC').replace(/^#+ /, '# ')).toLowerCase();
const keysOf = (texts: Record<string, string>[], mark = ''): string[] =>
  texts.flatMap((text) => Object.values(text)).map((text) => fixedKey(mark + text));
const HEADING_KEYS = keysOf(Object.values(HEADINGS));
const LIST_KEYS = [...keysOf(Object.values(GROUPS), '# '), ...keysOf([SESSIONS, MORE.top, MORE.hub])];
const FIXED_KEYS = [...HEADING_KEYS, ...LIST_KEYS, ...keysOf([OPENINGS]), '<!-- casebook: ', '- [[', '- **'];

export const isDigest = (text: string): boolean => text.split('\n').some((line) => OPENING.test(line));

export interface ParsedDigest {
  /** Everything that Casebook did not write, byte for byte, with a blank line between passages that stood apart. */
  ownText: string;
  /** The lessons that the closing list names, by `refOf`, each with its entry's seal. */
  listed: Map<string, string>;
  /** Those whose entries are there. */
  present: Set<string>;
  /** Entries that the closing list does not know, as `recognise` named them. */
  added: string[];
  /** Names this version of the digest. Undefined unless the file is one whole version: only then is a gap a person's doing. */
  check?: string;
  /** It was cut short, or merged from two versions. */
  isDamaged: boolean;
  /** It stops before its list, so some of the user's own text may be missing. */
  lacksOwnText: boolean;
}

/** Names the lesson, by `refOf`, of which a line is an unchanged entry. */
export type Recognise = (line: string, isInList: boolean) => string | undefined;

function readLists(text: string): { check?: string; seals: [seal: string, ref: string][] }[] {
  return [...text.matchAll(LIST)].map(([, format, list = '', check]) => {
    assertKnownFormat(format, DIGEST_FORMAT);
    return {
      check: check === checkOf(list) ? check : undefined,
      seals: [...list.matchAll(/(\w+)(?:[=~](\w+))?/g)].map(([, seal = '', ref = '']) => [seal, ref]),
    };
  });
}

function joinPassages(passages: string[][]): string {
  return passages
    .map((lines) => {
      const hasText = (line: string): boolean => line.trim() !== '';
      return lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1).join('\n');
    })
    .filter(Boolean)
    .join('\n\n');
}

/** Reads a digest or hub, without its properties. What is missing is judged against its own closing list alone. */
export function parseDigest(body: string, recognise: Recognise = () => undefined): ParsedDigest {
  const lines = body.split('\n');
  const lists = readLists(body);
  const refs = new Map(lists.flatMap(({ seals }) => seals));
  const openings = lines.flatMap((line) => OPENING.exec(line)?.[0] ?? []);
  const isMerged = hasConflictMarkers(body);
  const isCutShort = lists.length === 0 && (openings.length > 0 || /^\s*<[^\n]*$/.test(body));
  const hasHeading = lines.some((line) => line.startsWith('#') && HEADING_KEYS.includes(fixedKey(line)));
  const present = new Set<string>();
  const added: string[] = [];
  const passages: string[][] = [[]];
  let isInList = false;

  /** Without the closing list, an entry is known only by its shape. The last line may be any part of one. */
  function isRemnant(line: string, isLast: boolean): boolean {
    const key = fixedKey(line.replace(/\ufffd+$/, ''));
    if (isLast && FIXED_KEYS.some((fixed) => fixed.startsWith(key))) return true;
    const isOldFormat = !Object.values(OPENINGS).some((opening) => openings[0]?.startsWith(opening));
    return isInList && (isOldFormat ? isLast && BULLET.test(line) : ENTRY_START.test(line));
  }

  function isEntry(line: string, next = ''): boolean {
    const sealed = BULLET.test(line)
      ? (refs.get(OLD_SEAL.exec(line)?.[1] ?? sealOf(line)) ?? refs.get(sealOf(withoutSliceWords(line))))
      : undefined;
    if (sealed) present.add(sealed);
    // A remark that is indented under an entry makes no sense without it, so the two are the user's together.
    if (/^[ \t]+\S/.test(next) && !ENTRY_START.test(next)) return false;
    if (sealed !== undefined) return !OLD_SEAL.test(line) || isOldEntry(line);
    const ref = recognise(line, isInList);
    if (ref) added.push(ref);
    return ref !== undefined || isOldEntry(line);
  }

  for (const [at, whole] of lines.entries()) {
    const line = whole.replace(OPENING, '').replace(CLOSING, '');
    const key = fixedKey(line);
    if (HEADING_KEYS.includes(key)) isInList = true;
    // The user may have reworded or deleted the heading that opens the list.
    else if (!hasHeading && refs.has(sealOf(LIST_KEYS.includes(key) ? (lines[at + 2] ?? '') : line))) isInList = true;
    const isCasebooks =
      key === ''
        ? line !== whole
        : HEADING_KEYS.includes(key) ||
          (isInList && LIST_KEYS.includes(key)) ||
          (isMerged && MERGE_MARK.test(line.trimEnd())) ||
          isEntry(line, lines[at + 1]) ||
          (isCutShort && isRemnant(line, at === lines.length - 1));
    if (isCasebooks) passages.push([]);
    else passages.at(-1)?.push(refs.has(OLD_SEAL.exec(line)?.[1] ?? '') ? line.replace(OLD_SEAL, '') : line);
    if (CLOSING.test(whole)) isInList = false;
  }

  const [list, ...others] = lists;
  const isWhole = !isMerged && others.length === 0 && openings.every((opening) => opening.includes(` ${list?.check} `));
  const check = isWhole ? list?.check : undefined;
  const ownText = joinPassages(passages);
  return {
    ownText,
    listed: new Map(lists.flatMap(({ seals }) => seals.flatMap(([seal, ref]) => (ref ? [[ref, seal] as const] : [])))),
    present,
    added,
    check,
    isDamaged: check === undefined && lists.length + openings.length > 0,
    lacksOwnText:
      isCutShort && openings.length > 0 && !hasHeading && present.size + added.length === 0 && ownText !== '',
  };
}
