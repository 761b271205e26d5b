import type { Lesson } from '../../notes/lesson';
import { summaryOf } from '../../notes/summary';
import { localDay } from '../../text/dates';
import { clip } from '../../text/shorten';
import { safeName } from '../../vault/file-name';
import { baseName } from '../../vault/links';
import type { FileEntry } from '../../vault/listing';
import { commandsToPrecede } from '../actions';
import { phraseKey } from '../own-phrases';
import { splitWords, indexTerms } from '../tokens';
import { commandWords, fileKey, keyOf, termOf, type IndexedLesson } from './format';

const TITLE_LENGTH = 200;
/** A longer note is found by its beginning. */
const MAX_TEXT = 100_000;
const MAX_STORED_TEXT = 8000;
const HEADING_WEIGHT = 2;
/** A reader does not see it, and it would make "docs" and "github" look like words that every note is about. */
const LINK_TARGET = /\]\(https?:[^\s()]{1,500}\)/g;

export interface TermCounts {
  counts: Map<number, number>;
  /** In words, weighted as the counts are. */
  length: number;
}

/** The words of a note's file name that its title lacks. In Obsidian, people know a note by that name. */
function nameBeside(title: string, path: string): string {
  const name = baseName(path).normalize('NFC').replace(/ \d+$/, '');
  if (name === safeName(title)) return '';
  const known = new Set(splitWords(title.toLowerCase()));
  return [...splitWords(name)].filter((word) => !known.has(word.toLowerCase())).join(' ');
}

/** The function that it returns remembers each word that it has stemmed, so use one for a whole batch. */
export function termCounter(): (lesson: Lesson) => TermCounts {
  const known = new Map<string, number[]>();
  return ({ title, path, appliesWhen, entities, text, error = '', topics, files }) => {
    const counts = new Map<number, number>();
    let length = 0;
    function add(fields: string[], weight: number): void {
      for (const written of splitWords(fields.join('\n').slice(0, MAX_TEXT).replace(LINK_TARGET, ']'))) {
        let terms = known.get(written);
        if (!terms) known.set(written, (terms = indexTerms(written).map(termOf)));
        if (terms.length > 0) length += weight;
        for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + weight);
      }
    }
    add([title, nameBeside(title, path), ...appliesWhen, ...entities], HEADING_WEIGHT);
    add([error, ...topics, ...files.map(baseName), text], 1);
    return { counts, length };
  };
}

/** A command that matches a prefix holds all of its words, so any one of them finds it. The longest finds fewest. */
const longestWord = (prefix: string): string | undefined =>
  commandWords(prefix.replace(/\.(exe|cmd|bat)\b/i, '')).sort((a, b) => b.length - a.length)[0];

const prefixKeys = (kind: 'guard' | 'before', prefixes: string[]): number[] =>
  prefixes.length > 0 ? [keyOf(kind), ...prefixes.map((prefix) => keyOf(kind, longestWord(prefix)))] : [];

export function keysOf(lesson: Lesson): number[] {
  const { id, title, path, files, avoid, project, platform, machine, agent, kind, pinned, status } = lesson;
  const names = [id, title, baseName(path)].map((name) => keyOf('name', name));
  const recalledBy = [
    ...names,
    ...files.map(fileKey),
    ...lesson.appliesWhen.flatMap((phrase) => phraseKey(phrase) ?? []),
  ];
  if (status === 'unconfirmed') return recalledBy;
  // A global lesson for one platform, machine or agent is in no digest, because digests are the same everywhere.
  const isStanding = (project ?? platform ?? machine ?? agent) !== undefined || kind === 'feedback' || pinned;
  return [
    ...recalledBy,
    ...prefixKeys('guard', avoid),
    ...prefixKeys('before', commandsToPrecede(lesson)),
    keyOf('start', isStanding ? '' : 'digest'),
  ];
}

export function recordOf(lesson: Lesson, file: FileEntry): IndexedLesson {
  const { id, kind, project, platform, avoid, avoidIn, error, seen, seenAt, pinned, needsCheck } = lesson;
  const properties = { id, kind, project, platform, avoid, avoidIn, error, seen, seenAt, pinned, needsCheck };
  return {
    ...file,
    ...properties,
    unconfirmed: lesson.status === 'unconfirmed' || undefined,
    appliesWhen: lesson.appliesWhen,
    before: commandsToPrecede(lesson),
    title: clip(lesson.title, TITLE_LENGTH),
    summary: summaryOf(lesson),
    date: lesson.lastSeen || localDay(new Date(file.modified)),
  };
}

export const storedTextOf = ({ title, appliesWhen, text }: Lesson): string =>
  clip([title, ...appliesWhen, text].join('\n'), MAX_STORED_TEXT);
