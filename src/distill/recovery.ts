import { type ToolCall, type Turn } from '../capture/turn';
import { matchesAvoid } from '../recall/guard/match';
import { isShell, shellOf, simpleCommands } from '../recall/guard/shell-words';

/** A fix that takes more calls than this can no longer be told from other work. */
const CALLS_TO_RECOVER = 60;

/** A changed command is looked for among so many calls after its failure. */
const CALLS_TO_RETRY = 8;

/** These prepare or trim another command, and say nothing of what it was meant to do. */
const SCAFFOLDING = new Set(['cd', 'echo', 'export', 'set', 'sleep', 'true', 'head', 'tail', 'tee', 'wc']);
/** Looking at what failed is not getting past it. */
const LOOKING = /^(?:Read|Grep|Glob|LS|Web\w+|cat|ls|grep|rg|find|which|stat|file|less)$/;

interface Aim {
  words: Set<string>;
  onlyLooks: boolean;
}

function aimOf(call: ToolCall): Aim {
  const commands = isShell(call)
    ? simpleCommands(call.input, shellOf(call)).filter(([program = '']) => !SCAFFOLDING.has(program))
    : [[call.tool, call.input]];
  const names = commands.flat().map((word) => word.slice(word.lastIndexOf('/') + 1));
  return {
    words: new Set(names.flatMap((name) => name.toLowerCase().match(/\p{L}[\p{L}_]+/gu) ?? [])),
    onlyLooks: commands.every(([program = '']) => LOOKING.test(program)),
  };
}

/** For each failed call, the first later call that did the same job and worked. Failures that stood are left out. */
export function recoveries(turns: Turn[]): Map<Turn, Turn> {
  const found = new Map<Turn, Turn>();
  let open: { turn: Turn; call: ToolCall; aim: Aim; at: number }[] = [];
  let calls = 0;
  for (const turn of turns) {
    const { call } = turn;
    if (!call || call.stopped) continue;
    calls++;
    if (!call.failed && open.length === 0) continue;
    const aim = aimOf(call);
    open = open.filter((failure) => {
      // An edit may be the fix of a failed command, but only running something shows that it is.
      const isComparable = (isShell(call) || !isShell(failure.call)) && (failure.aim.onlyLooks || !aim.onlyLooks);
      const getsPast = !call.failed && isComparable && [...aim.words].some((word) => failure.aim.words.has(word));
      if (getsPast) found.set(failure.turn, turn);
      return !getsPast && calls - failure.at < CALLS_TO_RECOVER;
    });
    if (call.failed) open.push({ turn, call, aim, at: calls });
  }
  return found;
}

const isWithin = (a: Aim, b: Aim): boolean => [...a.words].every((word) => b.words.has(word));

/** The failures that were got past by doing something else, unlike a red test, a plain retry or a search that found nothing. */
export function trapsIn(turns: Turn[]): Turn[] {
  return [...recoveries(turns)].flatMap(([failure, recovery]) => {
    const [failed, worked] = [failure.call!, recovery.call!];
    const [aim, nextAim] = [aimOf(failed), aimOf(worked)];
    const between = turns
      .slice(turns.indexOf(failure), turns.indexOf(recovery))
      .filter(({ call }) => call && !call.failed);
    const wasEdited = between.some(({ call, text }) => !isShell(call!) && text !== '');
    const isRedTest = wasEdited && (isWithin(aim, nextAim) || isWithin(nextAim, aim));
    const isSameCall = failed.input === worked.input && failed.folder === worked.folder;
    const isPlainRetry = isSameCall && !between.some(({ call }) => isShell(call!) && !aimOf(call!).onlyLooks);
    return isRedTest || isPlainRetry || aim.onlyLooks ? [] : failure;
  });
}

/**
 * For each failed command, the later one that worked and is most like it. The first call that `recoveries` finds is often
 * only a step of the diagnosis, and a lesson needs the command itself.
 */
export function closestRetries(turns: Turn[]): Turn[] {
  const calls = turns.filter(({ call }) => call && !call.stopped);
  return calls.flatMap(({ call: failure }, at) => {
    if (!failure?.failed || !isShell(failure)) return [];
    const wanted = aimOf(failure);
    const retries = calls.slice(at + 1, at + 1 + CALLS_TO_RETRY).flatMap((turn) => {
      if (!turn.call || turn.call.failed || !isShell(turn.call)) return [];
      const { words, onlyLooks } = aimOf(turn.call);
      const shared = [...words].filter((word) => wanted.words.has(word)).length;
      return onlyLooks && !wanted.onlyLooks ? [] : { turn, likeness: shared / (words.size + wanted.words.size + 1) };
    });
    // With no word in common, as when one program stands in for another, the first one stays ahead.
    return retries.sort((a, b) => b.likeness - a.likeness)[0]?.turn ?? [];
  });
}

/** A command prefix may become a guard only if the source shows it failing, and nothing that it matches succeeding. */
export function alwaysFailed(prefix: string, turns: Turn[]): boolean {
  const matching = turns.filter(
    ({ call }) => call && isShell(call) && !call.stopped && matchesAvoid(call.input, prefix, shellOf(call)),
  );
  return matching.length > 0 && matching.every(({ call }) => call?.failed);
}
