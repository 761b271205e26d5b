import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { fileLines } from '../capture/transcript/file-lines';
import { appendLine, namesIn, parseJson } from '../machine/files';
import { statePath, type Machine } from '../machine/machine';
import { localDay } from '../text/dates';
import { assertKnownFormat } from '../text/errors';
import type { Stage } from './model';

const LEDGER_FORMAT = 1;

/** A call is written twice: when its cost is reserved, and when it has ended. The later line counts. */
export interface LedgerEntry {
  id: string;
  at: string;
  stage: Stage;
  model: string;
  /** The hash of the source that it was made for. */
  source?: string;
  /** Paid from a backfill's own budget, and not from the day's. */
  backfill?: boolean;
  /** `reserved` until the call ends, then `ok` or the kind of failure. */
  outcome: string;
  /** US dollars at list prices. A call whose end was never seen keeps what was reserved for it. */
  cost: number;
  inputTokens?: number;
  outputTokens?: number;
}

export interface DaySpend {
  day: string;
  calls: number;
  cost: number;
}

const dayFile = (machine: Machine, day: string): string => statePath(machine, 'ledger', `${day}.jsonl`);
const total = (calls: LedgerEntry[]): number => calls.reduce((sum, { cost }) => sum + cost, 0);

/** A damaged line is passed over, which leaves its call at the reserved cost. */
function callOf(line: string, file: string): LedgerEntry | undefined {
  const call = parseJson<(LedgerEntry & { format: number }) | null>(line || undefined);
  assertKnownFormat(call?.format, LEDGER_FORMAT, file);
  return call && Number.isFinite(call.cost) && call.cost >= 0 ? call : undefined;
}

/** One day's file, of which each `update` reads only what has been appended. */
class Day {
  readonly calls = new Map<string, LedgerEntry>();
  /** What counts against the day's cap. */
  capped = 0;
  private offset = 0;

  constructor(readonly file: string) {}

  update(): this {
    const size = fs.statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
    // If the file is deleted during a run, the calls after that must still count.
    if (size < this.offset) this.offset = 0;
    if (size === 0) return this;
    for (const { bytes, offset } of fileLines(this.file, this.offset)) {
      // The last line is read again, because another process may have been in the middle of it.
      this.offset = offset;
      const call = callOf(bytes.toString(), this.file);
      if (!call) continue;
      if (!call.backfill) this.capped = this.capped - (this.calls.get(call.id)?.cost ?? 0) + call.cost;
      this.calls.set(call.id, call);
    }
    return this;
  }
}

export const callsOn = (machine: Machine, day: string): LedgerEntry[] => [
  ...new Day(dayFile(machine, day)).update().calls.values(),
];

/** For asking again and again what counts against today's cap. */
export function todayMeter(machine: Machine): () => number {
  let today: Day | undefined;
  return () => {
    const file = dayFile(machine, localDay());
    if (today?.file !== file) today = new Day(file);
    return today.update().capped;
  };
}

export const spentToday = (machine: Machine): number => todayMeter(machine)();

/** All spending, backfills included, oldest first, from the local day `since` on. */
export const spendByDay = (machine: Machine, since = ''): DaySpend[] =>
  namesIn(statePath(machine, 'ledger'))
    .flatMap((name) => /^\d{4}-\d\d-\d\d(?=\.jsonl$)/.exec(name) ?? [])
    .filter((day) => day >= since)
    .sort()
    .map((day) => {
      const calls = callsOn(machine, day);
      return { day, calls: calls.length, cost: total(calls) };
    });

export type Settle = (
  end: Pick<LedgerEntry, 'outcome' | 'cost' | 'inputTokens' | 'outputTokens'> & { model?: string },
) => void;

/** A call that runs past midnight is settled on the day that reserved it. */
export function reserve(machine: Machine, call: Omit<LedgerEntry, 'id' | 'at' | 'outcome'>): Settle {
  const now = new Date();
  const reserved = { format: LEDGER_FORMAT, id: randomUUID(), at: now.toISOString(), ...call, outcome: 'reserved' };
  const file = dayFile(machine, localDay(now));
  appendLine(file, JSON.stringify(reserved));
  return (end) => appendLine(file, JSON.stringify({ ...reserved, ...end }));
}
