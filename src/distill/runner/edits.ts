import type { Turn } from '../../capture/turn';
import type { Source, SourceEntry } from '../../ingest/source';
import { pacer } from '../../machine/pace';
import { contentHash } from '../../text/hash';
import { oneLine } from '../../text/shorten';
import type { VaultFolder } from '../../vault/folder';
import { isMarkdown } from '../../vault/listing';
import { appendRecord, loadRecords } from '../../vault/records';

/** The `passages` records: a mark for each paragraph of a source that a model has read. Needed only after an edit. */
interface Read {
  event: 'read';
  hash: string;
  marks: string;
}

/** 32 bits: a mark is only ever compared with those of the same file. */
const MARK_LENGTH = 8;

/** A conversation keeps its id in a newer export under another name. */
export const conversationOf = ({ path, sessionId = path, project }: SourceEntry): string =>
  contentHash(JSON.stringify([project, sessionId]));

/** What stays the same when a source is edited. A Markdown file holds one source, and its title may change. */
export const originOf = (entry: SourceEntry): string =>
  isMarkdown(entry.path) ? contentHash(entry.path.normalize('NFC')) : conversationOf(entry);

/** Tells apart the sessions that have one text. */
export const copyHashOf = ({ hash, sessionId }: SourceEntry): string => contentHash(`${hash}\n${sessionId}`);

/** A blank line, or the start of a list item or a heading. */
const PARAGRAPH_BREAK = /\n[ \t]*\n|\n(?=(?:[-*+]|\d{1,9}[.)]|#{1,6}) )/;

/** A call's output stays with its call. */
const paragraphsOf = ({ text, call }: Turn): string[] => (call ? [text] : text.split(PARAGRAPH_BREAK));

export interface UnreadPart {
  /** The turns cut down to the paragraphs that no earlier version had. */
  unread: Turn[];
  /** Records that a model has seen this version. */
  markRead(): void;
}

export async function readChanges(
  vaultFolder: VaultFolder,
  source: Source,
  versions: ReadonlySet<string>,
): Promise<UnreadPart> {
  const earlier = new Set(
    (versions.size === 0 ? [] : await loadRecords<Read>(vaultFolder, 'passages'))
      .filter(({ hash }) => hash !== source.hash && versions.has(hash))
      .flatMap(({ marks }) => String(marks).split(' ')),
  );
  const pace = pacer();
  const repeats = new Map<string, number>();
  const marks: string[] = [];
  const unread: Turn[] = [];
  for (const turn of source.turns) {
    const fresh: string[] = [];
    for (const paragraph of paragraphsOf(turn)) {
      const content = JSON.stringify([turn.speaker, turn.call, oneLine(paragraph)]);
      // Repeats are counted, so that another run of the same command counts as new text.
      const key = contentHash(content);
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      const mark = contentHash(`${repeats.get(key)}${content}`).slice(0, MARK_LENGTH);
      marks.push(mark);
      if (!earlier.has(mark)) fresh.push(paragraph);
      await pace();
    }
    if (fresh.length > 0) unread.push(earlier.size === 0 ? turn : { ...turn, text: fresh.join('\n\n') });
  }
  return {
    unread,
    markRead: () =>
      void appendRecord<Read>(vaultFolder, 'passages', { event: 'read', hash: source.hash, marks: marks.join(' ') }),
  };
}
