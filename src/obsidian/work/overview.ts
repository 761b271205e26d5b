import { setImmediate as nextTask } from 'node:timers/promises';
import claudePlugin from 'casebook:claude-plugin';
import { Events } from 'obsidian';
import { readActivity, type Activity } from '../../machine/activity';
import { oneAtATime } from '../../machine/one-at-a-time';
import { spendByDay, type DaySpend } from '../../models/ledger';
import type { NoteStore } from '../../notes/note-store';
import { isClaudePluginCurrent } from '../../agents/claude-code/plugin';
import { readStatus, type StatusReport } from '../../setup/status';
import { localDay } from '../../text/dates';
import { codeOf } from '../../text/errors';
import { causeOf, explain } from '../strings';
import type { Cause } from '../strings/wording';
import type { Connection } from './connection';
import { tallyLessons, type LessonTally } from './lesson-tally';
import { readWeek, type Week } from './week';

const DAYS_SHOWN = 14;
const WEEK = 7;

export interface Ready {
  state: 'ready';
  noteStore: NoteStore;
  status: StatusReport;
  tally: LessonTally;
  week: Week;
  /** Failures that nobody was looking at, by area. */
  problems: Map<string, Cause>;
  isClaudePluginCurrent: boolean;
  /** Oldest first, like the two lists that cover them. */
  days: string[];
  activity: Activity[];
  spend: DaySpend[];
}

export type Snapshot =
  { state: 'loading' } | { state: 'unconnected' | 'elsewhere' | 'broken'; message: string } | Ready;

function recentDays(): string[] {
  const today = new Date();
  return Array.from({ length: DAYS_SHOWN }, (_, at) =>
    localDay(new Date(today.getFullYear(), today.getMonth(), today.getDate() + at + 1 - DAYS_SHOWN)),
  );
}

/** What the views show. Triggers `change` with each new snapshot. */
export class Overview extends Events {
  snapshot: Snapshot = { state: 'loading' };
  private readonly failures = new Map<string, Cause>();
  private closed = false;

  constructor(private readonly connection: Connection) {
    super();
  }

  /** Never fails: what goes wrong becomes the snapshot. */
  readonly refresh = oneAtATime(async () => {
    if (this.closed) return;
    this.snapshot = await this.read().catch((error: unknown) => {
      const code = codeOf(error);
      return { state: code === 'unconnected' || code === 'elsewhere' ? code : 'broken', message: explain(error) };
    });
    // Reading and drawing are a task each.
    await nextTask();
    this.trigger('change');
  });

  /** Runs background work and shows what came of it. A failure stays in view until work of that area succeeds. */
  async after(area: string, work: () => Promise<unknown>): Promise<void> {
    if (this.closed) return;
    try {
      this.connection.vaultFolder();
      await work().then(
        () => this.failures.delete(area),
        (error: unknown) => this.failures.set(area, causeOf(error)),
      );
    } catch {
      // This vault is not connected, which the snapshot says.
    }
    await this.refresh();
  }

  close(): void {
    this.closed = true;
  }

  private async read(): Promise<Ready> {
    const noteStore = await this.connection.noteStore();
    const { machine } = noteStore.vaultFolder;
    // Mostly asked for at the end of other work, whose task this must not lengthen.
    await nextTask();
    const status = await readStatus(noteStore, this.connection.credentials());
    await nextTask();
    const days = recentDays();
    const activity = readActivity(machine, days[0]);
    return {
      ...{ state: 'ready', noteStore, status, days, activity },
      // What the core has recorded for an area names the cause more exactly than what it then threw.
      problems: new Map([...this.failures, ...status.problems.map((problem) => [problem.area, problem] as const)]),
      week: await readWeek(noteStore, activity, days.at(-WEEK) ?? ''),
      tally: await tallyLessons(noteStore),
      isClaudePluginCurrent: await isClaudePluginCurrent(machine, claudePlugin),
      spend: spendByDay(machine, days[0]),
    };
  }
}
