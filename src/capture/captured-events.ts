import { pacer } from '../machine/pace';
import { DAY_MS } from '../text/dates';
import { stringOf } from '../text/fields';
import { groupBy } from '../text/tally';
import type { Recorded } from '../vault/records';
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
 * The ids of the events that are in some slice. A vault holds millions, so a session's records are unpacked only once
 * an event could be in them: one of that session, or one from before it was last captured, as a fork's copies are.
 */
export class CapturedEvents {
  readonly ids = new Set<string>();
  private readonly packed: Map<string, Captured[]>;

  constructor(private readonly oldestFirst: Recorded<Captured>[]) {
    this.packed = groupBy(oldestFirst, ({ session }) => session);
  }

  /** Await it before looking an event up in `ids`. Like a pacer, it gives no promise when there is nothing to do. */
  cover({ sessionId, at }: Pick<EventPlace, 'sessionId' | 'at'>): Promise<void> | undefined {
    if (this.packed.size === 0) return undefined;
    const since = Date.parse(at) - CLOCK_SLACK_MS;
    const earlier = this.oldestFirst.findLastIndex((record) => Date.parse(record.at) < since);
    const sessions = [sessionId, ...this.oldestFirst.splice(earlier + 1).map(({ session }) => session)];
    return sessions.some((session) => this.packed.has(session)) ? this.unpack(sessions) : undefined;
  }

  private async unpack(sessions: string[]): Promise<void> {
    const pace = pacer();
    for (const session of sessions) {
      for (const { ids } of this.packed.get(session) ?? []) for (const id of stringOf(ids).split(' ')) this.ids.add(id);
      this.packed.delete(session);
      await pace();
    }
  }
}
