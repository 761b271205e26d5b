import { detectLanguage } from '../text/language';
import { oneLine } from '../text/shorten';
import { withProperties, type Properties } from '../vault/frontmatter';
import type { Evidence } from './change';
import type { Lesson } from './lesson';
import type { NoteStore } from './note-store';
import { referenceTo } from './links/link';
import { sourceKey, sourceLinks } from './links/sources';
import { withQuote } from './format/note-body';
import { sameScope } from './projects';

const MAX_QUOTES = 3;

/** When the source took place; now, if it does not say. */
export const dateOf = ({ date }: Evidence): Date => new Date(Date.parse(date) || Date.now());

/** An edited source has a new hash, but does not count twice. */
const isCounted = (lesson: Lesson, { hash, source }: Evidence): boolean =>
  lesson.filing.evidence.includes(hash) ||
  (source !== undefined && sourceLinks(lesson).some((link) => sourceKey(link) === sourceKey(source)));

/** Adds a source to a note, and sets `extra`, in one write. Returns undefined if the note has it already. */
export async function addEvidence(
  noteStore: NoteStore,
  lesson: Lesson,
  evidence: Evidence,
  extra: Properties = {},
): Promise<Lesson | undefined> {
  if (isCounted(lesson, evidence)) return undefined;
  const { filing, quotes } = lesson;
  const home = lesson.learnedIn ?? lesson.project;
  // A note's quotes and sources are served in its home project, where another project's must not appear.
  const isAtHome = sameScope(noteStore.projects, evidence.project, home);
  const link = evidence.source === undefined ? [] : [referenceTo(evidence.source)];
  const date = dateOf(evidence);
  const change = {
    ...(isAtHome ? { sources: [...filing.sources, ...link] } : { other_sources: [...filing.otherSources, ...link] }),
    seen: lesson.seen + 1,
    evidence: [...filing.evidence, evidence.hash],
    ...(date.getTime() > (lesson.seenAt ?? 0) && { last_seen: date.toISOString(), needs_check: undefined }),
    ...extra,
  };
  const quote = evidence.quote ?? '';
  const isNewQuote = quote.trim() !== '' && !quotes.some((known) => oneLine(known) === oneLine(quote));
  const addsQuote = isNewQuote && isAtHome && filing.managed && quotes.length < MAX_QUOTES;
  return noteStore.write(lesson.path, (text) => {
    const counted = text && withProperties(text, change);
    return counted && addsQuote ? withQuote(counted, quote, detectLanguage(lesson.text) ?? 'en') : counted;
  });
}
