// How one meeting is shown to the extractor.
import type { Turn } from '../../capture/turn';
import { reportingLines, requestKeys, requestSentences } from '../../history/meetings';
import { stableWords } from '../../recall/error-lines';
import { clip, oneLine } from '../../text/shorten';
import { recoveries } from '../recovery';

const LONGEST = { call: 120, error: 170, detail: 85, remark: 140, request: 200 };
/** Without a recovery, what was done next is looked for in so many turns. */
const TURNS_AFTER = 4;
const TURNS_TO_RETRY = 14;

const short = (text: string, limit: number): string => clip(oneLine(text), limit);
const callLine = ({ call }: Turn): string => short(`${call?.tool}: ${call?.input}`, LONGEST.call);
const linesOf = ({ text }: Turn): string[] => text.split(/[\r\n\u2028\u2029]/).filter((line) => line.trim());
const wordsIn = (line: string): number => stableWords(line).length;
const worked = ({ call }: Turn): boolean => call !== undefined && !call.failed && !call.stopped;

const recoveriesByTurns = new WeakMap<Turn[], Map<Turn, Turn>>();

/** The turns after a failure, up to the call that got past it. */
function aftermath(turns: Turn[], at: number): Turn[] {
  const failure = turns[at]!;
  const recovered = recoveriesByTurns.get(turns) ?? recoveries(turns);
  recoveriesByTurns.set(turns, recovered);
  const isRetry = (turn: Turn): boolean =>
    worked(turn) && turn.call?.tool === failure.call?.tool && turn.call?.input === failure.call?.input;
  const recovery = turns.slice(at, at + TURNS_TO_RETRY).find(isRetry) ?? recovered.get(failure);
  return turns.slice(at + 1, 1 + (recovery ? turns.indexOf(recovery, at) : at + TURNS_AFTER));
}

/** A command passed once files had been edited, as a red test does. */
export function wasFixedByEditing(turns: Turn[], at: number): boolean {
  const isEdit = (turn: Turn): boolean => worked(turn) && turn.text.startsWith('before: ');
  return aftermath(turns, at).some((turn) => isEdit(turn) && turn.call?.tool !== turns[at]?.call?.tool);
}

/** Enough to find a failure in the excerpts. */
export const failureHeading = (failure: Turn): string =>
  `[failed] ${callLine(failure)}\n ${clip(reportingLines(failure.text)[0] ?? '', LONGEST.error)}`;

/** The call, its error, what the assistant made of it, and what worked. The line after the error keeps its tabs. */
export function failureText(turns: Turn[], at: number, other?: Turn): string {
  const failure = turns[at]!;
  const lines = linesOf(failure);
  const [first = '', ...rest] = reportingLines(failure.text);
  const next = lines[lines.findIndex((line) => line.startsWith(first)) + 1] ?? '';
  const last = rest.at(-1) ?? '';
  // The line that reports a failure may only count errors. What two outputs have in common often says which.
  const elsewhere = new Set(other && linesOf(other));
  const [common = ''] = lines
    .filter((line) => elsewhere.has(line) && ![first, next, last].includes(line))
    .sort((a, b) => wordsIn(b) - wordsIn(a));
  const details = [
    next === last ? '' : clip(next, LONGEST.detail),
    wordsIn(common) > 2 ? clip(common, LONGEST.detail) : '',
    clip(last, LONGEST.error),
  ].filter(Boolean);

  const after = aftermath(turns, at);
  const remarks = after.filter(({ speaker, call }) => speaker === 'assistant' && !call);
  const calls = [
    after.find((turn) => worked(turn) && turn.call?.tool === failure.call?.tool),
    ...after.filter(worked).slice(-2),
  ];
  const outcome = after.flatMap((turn) => {
    if (turn === remarks[0] || turn === remarks.at(-1)) return `[assistant] ${short(turn.text, LONGEST.remark)}`;
    return calls.includes(turn) ? `[ok] ${callLine(turn)}` : [];
  });
  return [failureHeading(failure), ...details.map((line) => ` ${line}`), ...new Set(outcome)].join('\n');
}

/** Only the sentences that have one of `keys`. */
export function requestText({ text }: Turn, keys: string[]): string {
  const sentences = requestSentences(text).filter((sentence) =>
    requestKeys(sentence).some((key) => keys.includes(key)),
  );
  return `[user] ${short(sentences.join(' … '), LONGEST.request)}`;
}
