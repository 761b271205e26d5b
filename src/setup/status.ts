import { lastCapture } from '../capture/last-capture';
import { isPaused } from '../capture/privacy/consent';
import { listPending } from '../capture/pending';
import { queueStatus, type QueueStatus } from '../distill/queue/status';
import { countActivity, type ActivityCounts } from '../machine/activity';
import { listProblems, type Problem } from '../machine/problems';
import { spendByDay, spentToday } from '../models/ledger';
import { describePayer } from '../models/payer';
import type { Withheld } from '../notes/conflict-copies';
import { STATUSES, type Lesson } from '../notes/lesson';
import type { NoteStore } from '../notes/note-store';
import { embeddingsStatus } from '../recall/embeddings/status';
import { captureGap } from './capture-gap';

export interface StatusReport {
  vault: string;
  payer: string;
  paused: boolean;
  lastCapture?: string;
  /** Sessions that are still going on, or have not been cut yet. */
  pendingSessions: number;
  /** Set when Claude Code has been used and Casebook has not heard of it. */
  captureGap?: string;
  queue: QueueStatus;
  lessons: Record<Lesson['status'], number>;
  /** How prompts are matched now. */
  matching: string;
  withheld: Withheld[];
  /** On this machine, since it was connected. */
  counts: ActivityCounts;
  spend: { today: number; cap: number; total: number };
  problems: Problem[];
}

function lessonCounts({ lessons }: NoteStore): StatusReport['lessons'] {
  const counts = Object.fromEntries(STATUSES.map((status) => [status, 0])) as StatusReport['lessons'];
  for (const { status } of lessons) counts[status]++;
  return counts;
}

/** `apiKey` is the key that the host would pay with, if it is not in the environment. */
export async function readStatus(noteStore: NoteStore, { apiKey }: { apiKey?: string } = {}): Promise<StatusReport> {
  const { vaultFolder } = noteStore;
  const { machine } = vaultFolder;
  return {
    vault: machine.config.vault,
    payer: describePayer(machine.config),
    paused: isPaused(machine),
    lastCapture: lastCapture(machine),
    pendingSessions: listPending(machine).length,
    captureGap: await captureGap(machine),
    queue: await queueStatus(vaultFolder, { noteStore, apiKey }),
    lessons: lessonCounts(noteStore),
    matching: embeddingsStatus(machine).text,
    withheld: noteStore.withheld,
    counts: await countActivity(machine),
    spend: {
      today: spentToday(machine),
      cap: machine.config.dailyBudget,
      total: spendByDay(machine).reduce((sum, { cost }) => sum + cost, 0),
    },
    problems: listProblems(machine),
  };
}
