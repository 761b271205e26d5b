import fs from 'node:fs';
import { ifPresent } from '../machine/files';
import { pacer } from '../machine/pace';
import { DAY_MS } from '../text/dates';
import { stringOf } from '../text/fields';
import { addTo } from '../text/tally';
import { absolute, type VaultFolder } from '../vault/folder';
import { escapeMarkup, filesOf, loadRecords, mayHoldRecordsSince, type Recorded } from '../vault/records';
import type { EventPlace } from './transcript/events';

/** In the vault, so that slices never overlap even when `~/.casebook` is lost or the slice has been deleted. */
export interface Captured {
  event: 'captured';
  session: string;
  slice: string;
  /** Of the events in the slice, separated by spaces. */
  ids: string;
}

/** How far one machine's clock may be from another's. */
const CLOCK_SLACK_MS = 2 * DAY_MS;

/**
 * The ids of the events that are in some slice. A vault holds millions, so a record is parsed only once an event could
 * be in it: one of its session, or one from before it was written, as a fork's copies are.
 */
export class CapturedEvents {
  readonly ids = new Set<string>();
  /** Each covered session's latest slice, as it is recorded. Writing a slice updates it. */
  readonly lastSlices = new Map<string, string>();
  private readonly unreadFiles: Set<string>;
  private readonly bySession = new Map<string, Recorded<Captured>[]>();
  /** The records whose ids are not in `ids` yet. */
  private readonly packed = new Set<Recorded<Captured>>();
  private readonly coveredSessions = new Set<string>();
  private coveredSince = Infinity;

  constructor(private readonly vaultFolder: VaultFolder) {
    this.unreadFiles = new Set(filesOf(vaultFolder, 'captures'));
  }

  /** Await it before looking an event up in `ids`. Like a pacer, it gives no promise when there is nothing to do. */
  cover({ sessionId, at }: Pick<EventPlace, 'sessionId' | 'at'>): Promise<void> | undefined {
    const time = Date.parse(at) || 0;
    if (time >= this.coveredSince && this.coveredSessions.has(sessionId)) return undefined;
    return this.coverSince(time).then(() => this.coverSession(sessionId));
  }

  async coverSince(time: number): Promise<void> {
    if (time >= this.coveredSince) return;
    this.coveredSince = time;
    const since = new Date(Math.max(0, time - CLOCK_SLACK_MS)).toISOString();
    await this.read((file) => mayHoldRecordsSince(file, since));
    await this.unpack([...this.packed].filter(({ at }) => !(at < since)));
  }

  private async coverSession(sessionId: string): Promise<void> {
    if (this.coveredSessions.has(sessionId)) return;
    this.coveredSessions.add(sessionId);
    const written = escapeMarkup(JSON.stringify(sessionId));
    await this.read((file) => ifPresent(() => fs.readFileSync(absolute(this.vaultFolder, file)))?.includes(written));
    const records = (this.bySession.get(sessionId) ?? []).sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
    const last = records.at(-1);
    if (last) this.lastSlices.set(sessionId, last.slice);
    await this.unpack(records);
  }

  private async read(isNeeded: (file: string) => boolean | undefined): Promise<void> {
    const files = [...this.unreadFiles].filter(isNeeded);
    for (const file of files) this.unreadFiles.delete(file);
    for (const record of await loadRecords<Captured>(this.vaultFolder, 'captures', files)) {
      addTo(this.bySession, record.session, record);
      this.packed.add(record);
    }
  }

  private async unpack(records: Recorded<Captured>[]): Promise<void> {
    const pace = pacer();
    for (const record of records) {
      if (this.packed.delete(record)) for (const id of stringOf(record.ids).split(' ')) this.ids.add(id);
      await pace();
    }
  }
}
