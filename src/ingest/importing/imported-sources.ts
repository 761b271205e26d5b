// Writes imported conversations and documents to raw/, leaving out what is there already.
import type { Arrival } from '../../capture/arrival';
import { formatSlice } from '../../capture/slice/format';
import { slicePath } from '../../capture/slice/name';
import type { Turn } from '../../capture/turn';
import { contentHash } from '../../text/hash';
import { inert } from '../../text/inert';
import { addTo } from '../../text/tally';
import { withProperties, type Properties } from '../../vault/frontmatter';
import { asText } from '../../vault/values';
import type { WritableVaultFolder } from '../../vault/writer';
import { isZip } from '../export-zip';
import { parseTags } from '../formats/markdown';
import { textPieces } from '../pieces';
import { idByOpening, isDocument, safeTitle, type Prepared } from '../prepare';
import { loadSource } from '../raw/load-source';
import { charactersOf, hashOf, turnKey, type SourceEntry } from '../source';

/** A longer document becomes several sources, so that neither Obsidian nor a later run has to hold all of it. */
const SOURCE_CHARACTERS = 1_000_000;

const paragraphsOf = (text: string): string[] =>
  text.split(/\n[ \t]*\n/).flatMap((paragraph) => (paragraph.trim() ? [...textPieces(paragraph)] : []));

/** A conversation grows by turns and a document by paragraphs. */
const passagesOf = (turns: Turn[]): Turn[] =>
  isDocument(turns) ? turns.flatMap((turn) => paragraphsOf(turn.text).map((text) => ({ ...turn, text }))) : turns;

/** Puts a document's passages together again. */
function* documentsOf(passages: Turn[]): Generator<Turn[]> {
  let [texts, size] = [[] as string[], 0];
  for (const passage of passages) {
    texts.push(passage.text.trimEnd());
    size += passage.text.length;
    if (size < SOURCE_CHARACTERS && passage !== passages.at(-1)) continue;
    yield [{ ...passage, text: texts.join('\n\n').trim() }];
    [texts, size] = [[], 0];
  }
}

const keyOf = (sessionId: string, passage: Turn): string =>
  contentHash(`${sessionId}\n${turnKey({ ...passage, text: passage.text.trim() })}`);

/** The properties by which the user knows a Markdown file. */
function keptProperties(own: Properties, turns: Turn[]): Properties {
  const safe = (text: string): string => inert(safeTitle(text));
  const texts = ['status', 'source', 'topic'].flatMap((name) => {
    const value = asText(own[name]);
    return value ? [[name, safe(value)] as const] : [];
  });
  const tags = parseTags(own.tags).map(safe);
  return { ...Object.fromEntries(texts), ...((tags.length > 0 || isDocument(turns)) && { tags }) };
}

export class ImportedSources {
  private readonly paths = new Map<string, string>();
  /** By session. A source is read only when another of its session arrives, and then once. */
  private readonly unread = new Map<string | undefined, SourceEntry[]>();
  /** By session and passage: how many copies `raw/` has in each project. */
  private readonly copies = new Map<string, Map<string | undefined, number>>();
  /** By date: what earlier imports wrote. */
  private readonly imported = new Map<string, SourceEntry[]>();

  constructor(
    private readonly vaultFolder: WritableVaultFolder,
    present: SourceEntry[],
  ) {
    // A dropped zip's sources only forecast what importing it will write.
    for (const entry of present.filter(({ path }) => !isZip(path))) {
      this.remember(entry);
      if (entry.arrival === 'imported') addTo(this.imported, entry.date, entry);
    }
  }

  /** Writes the part that `raw/` does not have yet, and returns the paths; none if there is none. */
  async addNew(prepared: Prepared, own: Properties = {}): Promise<string[]> {
    const hash = hashOf(prepared.turns, prepared.project);
    if (this.paths.has(hash)) return [];
    const fresh = await this.newPassages(prepared);
    const isWhole = !fresh && (!isDocument(prepared.turns) || charactersOf(prepared.turns) <= SOURCE_CHARACTERS);
    if (isWhole) return [await this.add(prepared, own, 'imported', hash)];
    const passages = fresh ?? passagesOf(prepared.turns);
    const paths: string[] = [];
    for (const turns of isDocument(prepared.turns) ? documentsOf(passages) : [passages]) {
      if (turns.length > 0) paths.push(await this.add({ ...prepared, turns }, own, 'imported'));
    }
    return [...new Set(paths)];
  }

  /** Writes all of it, unless `raw/` has just that. Named after its content, so a second writer makes no duplicate. */
  async add(
    prepared: Prepared,
    own: Properties,
    arrival: Arrival,
    hash = hashOf(prepared.turns, prepared.project),
  ): Promise<string> {
    const { turns, ...about } = prepared;
    const known = this.paths.get(hash);
    if (known) return known;

    const path = slicePath(about.date, about.title, hash.slice(0, 8));
    const slice = formatSlice({ ...prepared, arrival, device: this.vaultFolder.machine.config.device });
    const kept = keptProperties(own, turns);
    const text = Object.keys(kept).length > 0 ? withProperties(slice, kept) : slice;
    await this.vaultFolder.writer.update(path, (present) => present ?? text);
    this.remember({ ...about, path, hash, arrival, characters: charactersOf(turns) });
    return path;
  }

  private remember(entry: SourceEntry): void {
    this.paths.set(entry.hash, entry.path);
    addTo(this.unread, entry.sessionId, entry);
  }

  /** A conversation with no id is known by its opening, which an earlier release may have redacted differently. */
  private async recogniseOpenings(date: string): Promise<void> {
    for (const entry of this.imported.get(date) ?? []) {
      const earlier = await loadSource(this.vaultFolder, entry).catch(() => undefined);
      const id = earlier && idByOpening(earlier.turns);
      if (id && id !== entry.sessionId) addTo(this.unread, id, entry);
    }
    this.imported.delete(date);
  }

  private async readSession(sessionId: string): Promise<void> {
    for (const entry of this.unread.get(sessionId) ?? []) {
      const earlier = await loadSource(this.vaultFolder, entry).catch(() => undefined);
      for (const passage of passagesOf(earlier?.turns ?? [])) {
        const key = keyOf(sessionId, passage);
        const counts = this.copies.get(key) ?? new Map<string | undefined, number>();
        this.copies.set(key, counts.set(entry.project, (counts.get(entry.project) ?? 0) + 1));
      }
    }
    this.unread.set(sessionId, []);
  }

  /** Another project's copy does not count, because each project must learn from it. */
  private countCopies(key: string, project: string | undefined): number {
    const counts = [...(this.copies.get(key) ?? [])];
    return counts.reduce((sum, [other, count]) => (project && other && other !== project ? sum : sum + count), 0);
  }

  /** Undefined if all are new. Repeats are counted, because a second "yes" or a second run of one command is news. */
  private async newPassages({ sessionId, project, turns, date }: Prepared): Promise<Turn[] | undefined> {
    const mayBeRenamed = !this.unread.has(sessionId) && this.imported.has(date) && sessionId === idByOpening(turns);
    if (mayBeRenamed) await this.recogniseOpenings(date);
    if (!this.unread.has(sessionId)) return undefined;
    await this.readSession(sessionId);
    const seen = new Map<string, number>();
    const passages = passagesOf(turns);
    const fresh = passages.filter((passage) => {
      const key = keyOf(sessionId, passage);
      const nth = (seen.get(key) ?? 0) + 1;
      seen.set(key, nth);
      return nth > this.countCopies(key, project);
    });
    return fresh.length === passages.length ? undefined : fresh;
  }
}
