// The selection that needs no model call, with or without triage. Prose stays unless it is plainly routine, because many lessons show nowhere else.
import type { Turn } from '../capture/turn';
import { pacer } from '../machine/pace';
import { isShell } from '../recall/guard/shell-words';
import { CAUSE, ENGLISH_OR_KOREAN, hasCue, REAL_CAUSE, RETRACTION } from './cues';
import type { Passage } from './passages';
import { closestRetries, recoveries } from './recovery';

/** How many of the changes made between a failure and its recovery are shown: the last ones are the fix. */
const CHANGES_SHOWN = 2;
/** A longer plan or subagent's report is mostly a tour of the code, which the code itself can give. */
const SHORT_REPORT = 1500;
const PLAN_OPENING = 900;
/** A tool other than the shell gives its error first, and then echoes what it was sent. */
const TOOL_LINES = 8;

const ANNOUNCEMENT =
  /^(?:(?:good|great|perfect|excellent|ok|okay|sure|done)[!.,] )?(?:(?:now|next|first|finally),? )?(?:let me|let['’]s|i['’]ll|i will) (?:[^.!?—]|[.!?](?! )){1,160}$/i;
/** One short sentence or a heading that leads into a call. */
const LEAD_IN = /^(?:[^.!?—:]|[.:](?! )){1,120}:$|^#{1,6} /;
/** A closing sentence that only says where the assistant will look next. */
const NEXT_LOOK =
  /(?<=[.!]) (?:Now )?let me (?:also |now |first )?(?:check|read|look|see|verify|run|search|find|examine|explore)\b(?:[^.!?—]|\.(?! )){0,100}$/i;
const RECAP =
  /\b(?:done|summary|complete[d]?|committed|pushed|implemented|successfully|created|updated|added|tests pass)\b|완료|요약/i;
const RECAP_OPENING = 200;
const LIST_ITEM = /^(?:[-*•|✅]|\d+\. |#{1,6} )/;
const FENCE = /^```/;
/** Stack frames, the source lines that a compiler quotes, and lines without a word. */
const SCENERY = /^(?:at \S+ \(.*:\d+\)$|at \S+:\d+$|[>\d ]{1,14}[│|])|^[^\p{L}\p{N}]*$/u;

/** Each failure, the calls that got past it, and the last changes made in between. */
function callsAroundFailures(turns: Turn[]): Set<Turn> {
  const recovered = new Set(recoveries(turns).values());
  const kept = new Set(closestRetries(turns));
  let changes: Turn[] = [];
  for (const turn of turns) {
    if (turn.call?.failed || turn.call?.stopped || recovered.has(turn)) {
      for (const shown of [...(recovered.has(turn) ? changes.slice(-CHANGES_SHOWN) : []), turn]) kept.add(shown);
      changes = [];
    } else if (turn.speaker === 'tool' && turn.text) changes.push(turn);
  }
  return kept;
}

const explains = (text: string): boolean => [CAUSE, REAL_CAUSE, RETRACTION].some((cue) => cue.test(text));

const withoutNextLook = (text: string): string => text.replace(NEXT_LOOK, (look) => (hasCue(look) ? look : ''));

type LineFilter = (line: string) => boolean;

/** Leaves out code, bare announcements, and the lists in which the assistant recounts its work. */
function proseFilter(text: string, knowsLanguage: boolean): LineFilter {
  const isRecap = RECAP.test(text.slice(0, RECAP_OPENING));
  let isCode = false;
  return (line) => {
    if (FENCE.test(line)) isCode = !isCode;
    if (isCode || FENCE.test(line)) return explains(line);
    const isRoutine =
      ANNOUNCEMENT.test(line) || (line === text && LEAD_IN.test(line)) || (isRecap && LIST_ITEM.test(line));
    return !isRoutine || !knowsLanguage || hasCue(line);
  };
}

/** Of a long report it keeps what explains something, and of a long plan also the opening, which states the problem. */
function reportFilter({ text, call }: Turn): LineFilter {
  if (text.length <= SHORT_REPORT) return () => text !== '';
  let room = call?.tool === 'ExitPlanMode' ? PLAN_OPENING : 0;
  return (line) => (room -= line.length) > 0 || explains(line);
}

function lineFilter(turn: Turn, calls: Set<Turn>, knowsLanguage: boolean): LineFilter {
  const { speaker, call, text } = turn;
  if (speaker === 'tool') {
    let room = call && isShell(call) ? Infinity : TOOL_LINES;
    return (line) => calls.has(turn) && !SCENERY.test(line) && room-- > 0;
  }
  if (call) return reportFilter(turn);
  return speaker === 'assistant' ? proseFilter(text, knowsLanguage) : () => true;
}

export async function selectPassages(passages: Passage[]): Promise<Passage[]> {
  const turns = [...new Set(passages.map(({ turn }) => turn))];
  // A discussion or a document has no routine work to leave out.
  if (!turns.some(({ call }) => call)) return passages;
  const calls = callsAroundFailures(turns);
  // In another language, a short remark that leads into a call may take back a diagnosis, and no cue would show it.
  const remarks = turns.filter(({ speaker, call }) => speaker === 'assistant' && !call);
  const knowsLanguage = remarks.filter(({ text }) => ENGLISH_OR_KOREAN.test(text)).length >= remarks.length / 2;
  const filters = new Map(turns.map((turn) => [turn, lineFilter(turn, calls, knowsLanguage)]));
  const printed = new Set<string>();
  function isNewOutput(line: string): boolean {
    const isNew = !printed.has(line);
    printed.add(line);
    return isNew;
  }

  const pace = pacer();
  const selected: Passage[] = [];
  for (const passage of passages) {
    const { turn, text } = passage;
    const wanted = text.split('\n ').filter((line) => filters.get(turn)?.(line));
    // A call that fails again prints the same again. The call itself stays, to show that it did.
    const lines = wanted.filter((line, at) => turn.speaker !== 'tool' || at === 0 || isNewOutput(line));
    const kept = lines.join('\n ');
    if (kept) selected.push({ ...passage, text: turn.speaker === 'assistant' ? withoutNextLook(kept) : kept });
    await pace();
  }
  return selected;
}
