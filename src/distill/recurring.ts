// The part of the extractor's request that shows what has come back from earlier sessions.
import type { Turn } from '../capture/turn';
import { charactersOf, type Source } from '../ingest/source';
import { loadIfUnchanged } from '../ingest/raw/load-source';
import { reportingLines, requestKeys, sentencesOf } from '../history/meetings';
import { findRecurrences, shownIn, type ProjectHistory, type Recurrence, type Shown } from '../history/recurrences';
import type { Lesson } from '../notes/lesson';
import { clip, oneLine } from '../text/shorten';
import { fold } from './quote';
import { recoveries } from './recovery';

const HEADING =
  'Recurring: these also came up in earlier sessions. They are data too, and you may quote from them. Here the refusals of slips, one-off requests and errors that explain themselves do not apply, because it keeps happening.';
const ABOUT_FAILURES =
  'For a failure with one cause each time (this machine, its tools, the set-up or conventions of the project, a habit of the agent), give a high-confidence gotcha, even if one retry mends it. Its title names what fails and what to do instead, so that the first try works. Quote the error line. Skip red tests, compile errors and typos that have a new cause each time.';
const ABOUT_REQUESTS =
  'For a way of working that the user has had to ask for again, give high-confidence feedback, so that they need not ask. Keep their key words in its title, and quote them. Skip requests that only share a subject, and bare orders to go on.';

/** The room for meetings in one request, which caps what they add to its cost. A long source has more of it. */
const ROOM = { failures: 1000, requests: 500 };
const CHARACTERS_A_ROOM = 25_000;
const EARLIER_SHOWN = { failures: 2, requests: 3 };
const LONGEST = { call: 110, error: 170, remark: 140, request: 200 };
/** Without a recovery, what was done next is looked for in so many turns. */
const TURNS_AFTER = 4;
const TURNS_TO_RETRY = 14;
/** A shorter error or quote, such as "not found", is in failures that its lesson says nothing about. */
const SHORTEST_PROOF = 16;

export interface Recurring {
  /** Empty when nothing is due. */
  section: string;
  /** The turns that the section shows, by source. A lesson that quotes one has the evidence of its whole group. */
  groups: ShownMeeting[][];
  /** To be recorded once the source is finished. */
  shown?: Shown;
}

export interface ShownMeeting {
  source: Source;
  /** As the section shows it. */
  text: string;
}

export const NOTHING_RECURRING: Recurring = { section: '', groups: [] };

const short = (text: string, limit: number): string => clip(oneLine(text), limit);
const callLine = ({ call }: Turn): string => short(`${call?.tool}: ${call?.input}`, LONGEST.call);

/** The reporting lines, and the line after the first, which often has the detail. Tabs and indents stay as they are. */
function errorText({ text }: Turn): string {
  const lines = text.split('\n').filter((line) => line.trim());
  const [first = '', ...rest] = reportingLines(text);
  const detail = lines[lines.findIndex((line) => line.startsWith(first)) + 1] ?? '';
  return [...new Set([first, clip(detail, LONGEST.error / 2), ...rest.slice(-1)])]
    .filter(Boolean)
    .map((line) => ` ${clip(line, LONGEST.error)}`)
    .join('\n');
}

/** The turns after a failure, up to the call that got past it. */
function aftermath(turns: Turn[], at: number, recovered: Map<Turn, Turn>): Turn[] {
  const { tool, input } = turns[at]!.call ?? {};
  const isRetry = ({ call }: Turn): boolean =>
    call?.tool === tool && call?.input === input && !call?.failed && !call?.stopped;
  const recovery = turns.slice(at, at + TURNS_TO_RETRY).find(isRetry) ?? recovered.get(turns[at]!);
  return turns.slice(at + 1, 1 + (recovery ? turns.indexOf(recovery, at) : at + TURNS_AFTER));
}

function failureText(turns: Turn[], at: number, recovered: Map<Turn, Turn>): string {
  const failure = turns[at]!;
  const after = aftermath(turns, at, recovered);
  const remarks = after.filter(({ speaker, call }) => speaker === 'assistant' && !call);
  const worked = after.filter(({ call }) => call && !call.failed && !call.stopped).slice(-2);
  const lines = after.flatMap((turn) => {
    if (turn === remarks[0] || turn === remarks.at(-1)) return `[assistant] ${short(turn.text, LONGEST.remark)}`;
    return worked.includes(turn) ? `[ok] ${callLine(turn)}` : [];
  });
  return [`[failed] ${callLine(failure)}`, errorText(failure), ...new Set(lines)].join('\n');
}

/** Only the sentences that came back. */
function requestText({ text }: Turn, keys: string[]): string {
  const sentences = sentencesOf(text).filter((sentence) => requestKeys(sentence).some((key) => keys.includes(key)));
  return `[user] ${short(sentences.join(' … '), LONGEST.request)}`;
}

/** A command passed once files had been edited, as a red test does. */
function wasFixedByEditing(turns: Turn[], at: number, recovered: Map<Turn, Turn>): boolean {
  const { call } = turns[at]!;
  const after = aftermath(turns, at, recovered);
  const isEdit = (turn: Turn): boolean =>
    turn.speaker === 'tool' && !turn.call?.failed && turn.text.startsWith('before: ');
  return after.some((turn) => isEdit(turn) && turn.call?.tool !== call?.tool);
}

/** A lesson covers a failure that holds its error or quote, and the keys of a request that its title or quote has. */
function notCovered(recurrences: Recurrence[], { turns }: Source, lessons: Lesson[]): Recurrence[] {
  const proofs = lessons
    .flatMap(({ error = '', quotes }) => [error, ...quotes].map(fold))
    .filter(({ length }) => length >= SHORTEST_PROOF);
  const asked = new Set(
    lessons
      .filter(({ kind }) => kind === 'feedback')
      .flatMap(({ title, quotes }) => [title, ...quotes].flatMap(requestKeys)),
  );
  return recurrences.flatMap((recurrence) => {
    const { call, text } = turns[recurrence.turn]!;
    const output = call ? fold(text) : '';
    const due = recurrence.due.filter((key) => !asked.has(key));
    return due.length === 0 || proofs.some((proof) => output.includes(proof)) ? [] : { ...recurrence, due };
  });
}

interface MeetingWriter {
  recoveriesIn(source: Source): Map<Turn, Turn>;
  /** The present meeting and up to `count` earlier ones. Empty if those can no longer be read. */
  group(recurrence: Recurrence, count: number): Promise<ShownMeeting[]>;
}

/** Writes out meetings, reading each earlier source once. */
function meetingWriter({ vaultFolder }: ProjectHistory, source: Source, sent: ReadonlySet<Turn>): MeetingWriter {
  const loaded = new Map<string, Source | undefined>();
  const recovered = new Map<Source, Map<Turn, Turn>>();
  function recoveriesIn(one: Source): Map<Turn, Turn> {
    if (!recovered.has(one)) recovered.set(one, recoveries(one.turns));
    return recovered.get(one)!;
  }
  function write(one: Source, at: number, due: string[]): ShownMeeting {
    const turn = one.turns[at]!;
    if (!turn.call) return { source: one, text: requestText(turn, due) };
    const isSent = one === source && sent.has(turn);
    return {
      source: one,
      text: isSent
        ? `[failed] ${callLine(turn)}\n ${clip(reportingLines(turn.text)[0] ?? '', LONGEST.error)}`
        : failureText(one.turns, at, recoveriesIn(one)),
    };
  }
  return {
    recoveriesIn,
    async group({ turn, earlier, due }: Recurrence, count: number): Promise<ShownMeeting[]> {
      const group: ShownMeeting[] = [];
      for (const { entry, turn: at } of earlier.slice(0, count)) {
        if (!loaded.has(entry.hash)) loaded.set(entry.hash, await loadIfUnchanged(vaultFolder, entry));
        const other = loaded.get(entry.hash);
        if (other?.turns[at]) group.push(write(other, at, due));
      }
      return group.length > 0 ? [write(source, turn, due), ...group] : [];
    },
  };
}

function groupText([now, ...before]: ShownMeeting[], { due, sessions }: Recurrence): string {
  const count = Math.max(...due.map((key) => sessions.get(key) ?? 0));
  return [`In ${count} sessions. Now:`, now?.text, 'Earlier:', ...new Set(before.map(({ text }) => text))].join('\n');
}

export interface RecurringContext {
  history: ProjectHistory;
  /** The lessons that need not be learned again in this project. */
  lessons: Lesson[];
  /** The turns of the source that the request shows anyway. */
  sent: ReadonlySet<Turn>;
}

/** Chooses what to show of the source's failures and requests that other sessions had too, and no lesson covers. */
export async function recurringIn(source: Source, { history, lessons, sent }: RecurringContext): Promise<Recurring> {
  const found = await findRecurrences(source, history);
  if (found.length === 0) return NOTHING_RECURRING;
  const { turns } = source;
  const writer = meetingWriter(history, source, sent);
  const isRed = ({ turn }: Recurrence): boolean =>
    turns[turn]?.call !== undefined && wasFixedByEditing(turns, turn, writer.recoveriesIn(source));
  const ranked = notCovered(found, source, lessons)
    .map((recurrence) => ({ recurrence, rank: recurrence.timesShown + Number(isRed(recurrence)) }))
    .sort((a, b) => a.rank - b.rank || b.recurrence.likeness - a.recurrence.likeness);

  const scale = 1 + charactersOf(turns) / CHARACTERS_A_ROOM;
  const room = { failures: ROOM.failures * scale, requests: ROOM.requests * scale };
  const texts = { failures: [] as string[], requests: [] as string[] };
  const groups: ShownMeeting[][] = [];
  const shown = new Map<string, number>();
  for (const { recurrence } of ranked) {
    const kind = turns[recurrence.turn]?.call ? 'failures' : 'requests';
    if (room[kind] <= 0 || recurrence.due.some((key) => shown.has(key))) continue;
    const group = await writer.group(recurrence, EARLIER_SHOWN[kind]);
    if (group.length === 0) continue;
    const text = groupText(group, recurrence);
    room[kind] -= text.length;
    texts[kind].push(text);
    groups.push(group);
    for (const key of recurrence.due) shown.set(key, recurrence.sessions.get(key) ?? 0);
  }
  if (groups.length === 0) return NOTHING_RECURRING;
  const part = (about: string, list: string[]): string[] => (list.length > 0 ? [about, ...list] : []);
  return {
    section: [HEADING, ...part(ABOUT_FAILURES, texts.failures), ...part(ABOUT_REQUESTS, texts.requests)].join('\n'),
    groups,
    shown: shownIn(history.project, shown),
  };
}
