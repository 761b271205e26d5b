import { loadIfUnchanged } from '../ingest/raw/load-source';
import type { SourceEntry } from '../ingest/source';
import { appendLine, readJsonLines, writeAtomically } from '../machine/files';
import { buildId, cachePath } from '../machine/machine';
import type { VaultFolder } from '../vault/folder';
import { meetingsIn, type Meeting } from './meetings';

interface Line {
  build: string;
  hash: string;
  meetings: Meeting[];
}

/** The meetings of each source, worked out once. Its file holds only hashes, and can be deleted at any time. */
export class MeetingCache {
  private readonly file: string;
  private readonly byHash: Map<string, Meeting[]>;

  /** Drops what is kept for any source that is not among `sources`. */
  constructor(
    private readonly vaultFolder: VaultFolder,
    sources: SourceEntry[],
  ) {
    this.file = cachePath(vaultFolder.machine, 'history', 'meetings.jsonl');
    const present = new Set(sources.map(({ hash }) => hash));
    const lines = readJsonLines<Line>(this.file);
    const kept = lines.filter(({ build, hash }) => build === buildId() && present.has(hash));
    if (kept.length < lines.length) writeAtomically(this.file, kept.map((line) => JSON.stringify(line)).join('\n'));
    this.byHash = new Map(kept.map(({ hash, meetings }) => [hash, meetings]));
  }

  async of(entry: SourceEntry): Promise<Meeting[]> {
    const { hash } = entry;
    const known = this.byHash.get(hash);
    if (known) return known;
    const source = await loadIfUnchanged(this.vaultFolder, entry);
    if (!source) return [];
    const meetings = meetingsIn(source.turns);
    this.byHash.set(hash, meetings);
    appendLine(this.file, JSON.stringify({ build: buildId(), hash, meetings } satisfies Line));
    return meetings;
  }
}
