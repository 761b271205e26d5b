// The part of the extractor's request that shows what has come back from earlier sessions.
import type { Turn } from '../../capture/turn';
import { requestKeys } from '../../history/meetings';
import { findRecurrences, shownIn, type ProjectHistory, type Recurrence, type Shown } from '../../history/recurrences';
import { loadIfUnchanged } from '../../ingest/raw/load-source';
import { charactersOf, type Source } from '../../ingest/source';
import type { Lesson } from '../../notes/lesson';
import { fold } from '../quote';
import { failureHeading, failureText, requestText, wasFixedByEditing } from './meeting-text';

const HEADING =
  'Recurring: these also came up in earlier sessions. They are data too, and you may quote from them. Judge each one; what keeps happening is never too minor. If a known lesson says it, use `met_again`.';
const INSTRUCTIONS = {
  failures:
    "For a failure with the same cause each time that the agent could not know beforehand (this machine, a tool's quirk, the project's set-up or conventions), write a high-confidence gotcha, even if one retry gets past it. Its title names what fails and why, and `how` makes the first try work. Quote the error line. Skip red tests, compile errors, typos and wrong guesses that differ each time.",
  requests:
    'For a way of working that the user has had to ask for again, even in passing, write high-confidence feedback so that they need not ask. Keep their key words in its title, and quote those words. Skip requests that only share words or a subject, and bare orders to do the next step.',
};
type Kind = keyof typeof INSTRUCTIONS;

/** The room for meetings in one request, which caps what they add to its cost. A long source has more of it. */
const ROOM = { failures: 1000, requests: 500 };
const CHARACTERS_A_ROOM = 25_000;
/** The most of a model's context that the section may take. */
const CONTEXT_SHARE = 0.25;
const EARLIER_SHOWN = { failures: 2, requests: 3 };
/** A shorter error or quote, such as "not found", is in failures that its lesson says nothing about. */
const SHORTEST_PROOF = 16;

export interface ShownMeeting {
  source: Source;
  turn: Turn;
  /** As the section shows it. */
  text: string;
}

export interface Recurring {
  /** Empty when nothing is due. */
  section: string;
  /** Each is a meeting of the present source, and then its earlier ones. */
  groups: ShownMeeting[][];
  /** To be recorded once the source is finished. */
  shown?: Shown;
}

export const NOTHING_RECURRING: Recurring = { section: '', groups: [] };

export interface RecurringContext {
  history: ProjectHistory;
  /** Those that need not be learned again in this project. Asked for only if something recurs. */
  lessons: () => Promise<Lesson[]>;
  /** The turns of the source that the request shows anyway. */
  sent: ReadonlySet<Turn>;
  maxInputCharacters: number;
}

/** A lesson covers a failure that holds its error or quote, and the keys of a request that its title or quote has. */
function notCovered(recurrences: Recurrence[], { turns }: Source, lessons: Lesson[]): Recurrence[] {
  const proofs = lessons
    .flatMap(({ error = '', quotes }) => [error, ...quotes].map(fold))
    .filter(({ length }) => length >= SHORTEST_PROOF);
  const rules = lessons.filter(({ kind }) => kind === 'feedback');
  const asked = new Set(rules.flatMap(({ title, quotes }) => [title, ...quotes].flatMap(requestKeys)));
  return recurrences.flatMap((recurrence) => {
    const { call, text } = turns[recurrence.turn]!;
    const output = call ? fold(text) : '';
    const due = recurrence.due.filter((key) => !asked.has(key));
    return due.length === 0 || proofs.some((proof) => output.includes(proof)) ? [] : { ...recurrence, due };
  });
}

/** What the model has seen least comes first, and what looks like a red test waits a turn. */
function ranked(recurrences: Recurrence[], { turns }: Source): Recurrence[] {
  const rankOf = ({ turn, timesShown }: Recurrence): number =>
    timesShown + Number(!!turns[turn]?.call && wasFixedByEditing(turns, turn));
  return recurrences.toSorted((a, b) => rankOf(a) - rankOf(b) || b.likeness - a.likeness);
}

/** Reads each earlier source once. A group is empty if none of its earlier sources can still be read. */
function groupReader(
  source: Source,
  { history, sent }: RecurringContext,
): (recurrence: Recurrence, kind: Kind) => Promise<ShownMeeting[]> {
  const loaded = new Map<string, Source | undefined>();
  return async ({ turn: now, earlier, due }, kind) => {
    function meetingAt(one: Source, at: number): ShownMeeting {
      const turn = one.turns[at]!;
      if (kind === 'requests') return { source: one, turn, text: requestText(turn, due) };
      return {
        source: one,
        turn,
        text: sent.has(turn)
          ? failureHeading(turn)
          : failureText(one.turns, at, one === source ? undefined : source.turns[now]),
      };
    }
    const group: ShownMeeting[] = [];
    for (const { entry, turn } of earlier.slice(0, EARLIER_SHOWN[kind])) {
      if (!loaded.has(entry.hash)) loaded.set(entry.hash, await loadIfUnchanged(history.vaultFolder, entry));
      const other = loaded.get(entry.hash);
      if (other?.turns[turn]) group.push(meetingAt(other, turn));
    }
    return group.length > 0 ? [meetingAt(source, now), ...group] : [];
  };
}

function groupText([now, ...before]: ShownMeeting[], { due, sessions }: Recurrence): string {
  const count = Math.max(...due.map((key) => sessions.get(key) ?? 0));
  return [`In ${count} sessions. Now:`, now?.text, 'Earlier:', ...new Set(before.map(({ text }) => text))].join('\n');
}

/** Chooses what to show of the source's failures and requests that other sessions had too, and no lesson covers. */
export async function recurringIn(source: Source, context: RecurringContext): Promise<Recurring> {
  const found = await findRecurrences(source, context.history);
  if (found.length === 0) return NOTHING_RECURRING;
  const readGroup = groupReader(source, context);
  const scale = 1 + charactersOf(source.turns) / CHARACTERS_A_ROOM;
  const room = { failures: ROOM.failures * scale, requests: ROOM.requests * scale };
  let contextRoom = context.maxInputCharacters * CONTEXT_SHARE;

  const texts: Record<Kind, string[]> = { failures: [], requests: [] };
  const groups: ShownMeeting[][] = [];
  const shown = new Map<string, number>();
  for (const recurrence of ranked(notCovered(found, source, await context.lessons()), source)) {
    const kind = source.turns[recurrence.turn]?.call ? 'failures' : 'requests';
    if (room[kind] <= 0 || recurrence.due.some((key) => shown.has(key))) continue;
    const group = await readGroup(recurrence, kind);
    const text = groupText(group, recurrence);
    if (group.length === 0 || text.length > contextRoom) continue;
    room[kind] -= text.length;
    contextRoom -= text.length;
    texts[kind].push(text);
    groups.push(group);
    for (const key of recurrence.due) shown.set(key, recurrence.sessions.get(key) ?? 0);
  }
  if (groups.length === 0) return NOTHING_RECURRING;
  const part = (kind: Kind): string[] => (texts[kind].length > 0 ? [INSTRUCTIONS[kind], ...texts[kind]] : []);
  return {
    section: [HEADING, ...part('failures'), ...part('requests')].join('\n'),
    groups,
    shown: shownIn(context.history.project, shown),
  };
}
