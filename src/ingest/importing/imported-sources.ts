// Writes imported conversations and documents to raw/, leaving out what is there already.
import type { Arrival } from '../../capture/arrival';
import { formatSlice } from '../../capture/slice/format';
import { slicePath } from '../../capture/slice/name';
import type { Turn } from '../../capture/turn';
import { inert } from '../../text/inert';
import { addTo } from '../../text/tally';
import { withProperties, type Properties } from '../../vault/frontmatter';
import { asText } from '../../vault/values';
import type { WritableVaultFolder } from '../../vault/writer';
import { isZip } from '../export-zip';
import { parseTags } from '../formats/markdown';
import { idByOpening, isDocument, safeTitle, type Prepared } from '../prepare';
import { loadSource } from '../raw/load-source';
import { charactersOf, hashOf, turnKey, type SourceEntry } from '../source';

/** A conversation grows by turns and a document by paragraphs. */
const passagesOf = (turns: Turn[]): Turn[] =>
  isDocument(turns) ? turns.flatMap((turn) => turn.text.split(/\n[ \t]*\n/).map((text) => ({ ...turn, text }))) : turns;

const keyOf = (sessionId: string, passage: Turn): string => `${sessionId}\n${turnKey(passage)}`;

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

  /** Writes the part that `raw/` does not have yet, and returns its path; undefined if there is none. */
  async addNew(prepared: Prepared, own: Properties = {}): Promise<string | undefined> {
    const hash = hashOf(prepared.turns, prepared.project);
    if (this.paths.has(hash)) return undefined;
    const turns = await this.newTurns(prepared);
    if (turns === prepared.turns) return this.add(prepared, own, 'imported', hash);
    return turns.length > 0 ? this.add({ ...prepared, turns }, own, 'imported') : undefined;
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

  /** Repeats are counted, because a second "yes" or a second run of one command is news. */
  private async newTurns({ sessionId, project, turns, date }: Prepared): Promise<Turn[]> {
    const mayBeRenamed = !this.unread.has(sessionId) && this.imported.has(date) && sessionId === idByOpening(turns);
    if (mayBeRenamed) await this.recogniseOpenings(date);
    if (!this.unread.has(sessionId)) return turns;
    await this.readSession(sessionId);
    const seen = new Map<string, number>();
    const passages = passagesOf(turns);
    const fresh = passages.filter((passage) => {
      const key = keyOf(sessionId, passage);
      const nth = (seen.get(key) ?? 0) + 1;
      seen.set(key, nth);
      return nth > this.countCopies(key, project);
    });
    if (fresh.length === passages.length) return turns;
    const [first] = fresh;
    return first && isDocument(turns) ? [{ ...first, text: fresh.map(({ text }) => text).join('\n\n') }] : fresh;
  }
}
