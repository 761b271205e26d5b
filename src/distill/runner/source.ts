import { isMemoryToolFolder, OWN_PROMPT } from '../../capture/privacy/memory-run';
import { recordShown } from '../../history/recurrences';
import { loadSource, type SourceEntry } from '../../ingest/scan';
import type { Source } from '../../ingest/source';
import type { Machine } from '../../machine/machine';
import { applyChanges } from '../../notes/apply';
import { parseMarkdown, withProperties } from '../../vault/frontmatter';
import type { WritableVaultFolder } from '../../vault/writer';
import { noteLearned } from '../../notes/news';
import { distillSource, type DistillContext, type Distilled } from '../distill';
import type { SourceRecords } from '../queue/history';
import { briefly } from '../queue/outcomes';
import type { Refusal, Skip } from '../reasons';
import { conversationOf, originOf, readChanges, copyHashOf } from './edits';
import { openJournal } from './journal';

export interface Outcome {
  path: string;
  title: string;
  /** Why the extractor was not called. */
  skipped?: Skip;
  /** The lessons that it added or added to. */
  lessons: { title: string; path: string; status: string }[];
  /** Why candidates became no lesson. */
  dropped: Refusal[];
}

export interface SourceContext extends Required<DistillContext> {
  vaultFolder: WritableVaultFolder;
  history: SourceRecords;
}

/** The last of the recursion guards, for a transcript that got past the child's flags, its environment and capture. */
const isOwnRun = (machine: Machine, { project = '', turns }: Source): boolean =>
  isMemoryToolFolder(machine, project) || (turns[0]?.text.startsWith(OWN_PROMPT) ?? false);

/** Only for the reader: the records decide what is finished, so a slice that cannot be written is left as it is. */
async function markFinished({ writer }: WritableVaultFolder, file: string): Promise<void> {
  const mark = (text?: string): string | undefined =>
    text && parseMarkdown(text).properties.status === 'reviewing'
      ? withProperties(text, { status: 'done' })
      : undefined;
  await writer.update(file, mark).catch(() => undefined);
}

/**
 * Takes one source from the queue to its notes. The order of the writes makes a crash harmless: what was paid for is
 * journalled first, applying it again changes nothing, and only then is the source recorded as finished.
 */
export async function finishSource(entry: SourceEntry, context: SourceContext): Promise<Outcome> {
  const { vaultFolder, noteStore, history, model, force } = context;
  const { hash, path, title } = entry;
  const origin = originOf(entry);
  const source = await loadSource(vaultFolder, entry);
  const reading = await readChanges(vaultFolder, source, history.versions(origin));
  const journal = openJournal(vaultFolder.machine, hash);

  const { changes, skipped, dropped, shown } = await journal.decided(async (): Promise<Distilled> => {
    if (isOwnRun(vaultFolder.machine, source)) return { changes: [], dropped: [], skipped: 'ownRun' };
    if (source.turns.length > 0 && reading.unread.length === 0) {
      return { changes: [], dropped: [], skipped: 'unchanged' };
    }
    const unread = { ...source, turns: reading.unread };
    return distillSource(unread, { ...context, model: journal.remembering(model) });
  });
  const lessons = changes.length > 0 ? await applyChanges(await noteStore(), changes) : [];
  const reasons = dropped.map(({ reason }) => reason);

  if (!skipped || skipped === 'triage') reading.markRead();
  if (shown) recordShown(vaultFolder, shown);
  if (entry.arrival !== 'dropped') await markFinished(vaultFolder, path);
  history.record({
    event: 'finished',
    hash,
    origins: entry.arrival === 'imported' ? [origin, conversationOf(entry)] : [origin],
    skipped,
    final: !skipped || force || entry.arrival === 'saved',
    ...(lessons.length > 0 && { lessons: lessons.map(({ id }) => id), witness: copyHashOf(entry) }),
    ...(reasons.length > 0 && { dropped: reasons }),
  });
  journal.close();
  // A repeat of a known lesson is reported only if the user asked for the save.
  const wasSaved = entry.arrival === 'saved';
  const isRepeat = (id: string): boolean => changes.some((one) => one.type === 'repeat' && one.lesson.id === id);
  const news = lessons.filter(({ id }) => wasSaved || !isRepeat(id));
  noteLearned(vaultFolder.machine, source.project, news, wasSaved);
  return { path, title, skipped, dropped: reasons, lessons: lessons.map(briefly) };
}
