import { CasebookError } from '../../text/errors';
import type { VaultFolder } from '../../vault/folder';
import { withSpeaker } from './excerpts';
import { searchedText } from './passages';
import { readTurns, sessionOf, withHistory, type HistoryScope } from './sessions';

const BUDGET = 6000;
/** The share of the budget for what led up to a hit's reference. */
const LEAD_UP = 0.25;

/** A reference is `HASH:TURN`, which is read with what led up to it, or `HASH:TURN+OFFSET`, which is read from there on. */
const REFERENCE = /^([\da-f]{16}):(\d+|end)(?:\+(\d+))?$/;

export interface SessionPage {
  text: string;
  /** The references that go on from here, where the session has more. */
  earlier?: string;
  later?: string;
}

/** The part of a session around the reference of a hit. A session outside the scope is as good as absent. */
export function readOn(vaultFolder: VaultFolder, reference: string, scope: HistoryScope): Promise<SessionPage> {
  const [, hash, number = '', offset] = REFERENCE.exec(reference.trim()) ?? [];
  return withHistory(vaultFolder, scope, async (history) => {
    const meant = history.sources.find(({ source }) => source.hash === hash);
    const sources = meant ? sessionOf(history, meant) : [];
    const at = sources.findIndex((one) => one === meant);
    if (!sources[at])
      throw new CasebookError(
        'not-found',
        `No session here has the reference "${reference}". Search the history again for one.`,
      );
    const turns = await readTurns(vaultFolder, sources[at]);

    const sizeOf = (turn: number): number => withSpeaker(turns[turn]!, searchedText(turns[turn]!)).length;
    function startBefore(turn: number, room: number): number {
      while (turn > 0 && (room -= sizeOf(turn - 1)) >= 0) turn--;
      return turn;
    }
    const asked = number === 'end' ? turns.length : Math.min(Number(number), turns.length);
    const first = offset === undefined ? startBefore(asked, BUDGET * (asked === turns.length ? 1 : LEAD_UP)) : asked;

    const lines: string[] = [];
    let later = sources[at + 1] && `${sources[at + 1]?.source.hash}:0+0`;
    for (let [turn, room] = [first, BUDGET]; turn < turns.length; turn++) {
      const from = turn === first ? Number(offset ?? 0) : 0;
      const rest = searchedText(turns[turn]!).slice(from);
      const shown = rest.slice(0, Math.max(0, room)).replace(/[\ud800-\udbff]$/, '');
      if (shown || !rest) lines.push(withSpeaker(turns[turn]!, shown));
      room -= (lines.at(-1)?.length ?? 0) + 1;
      if (shown.length < rest.length) {
        later = `${hash}:${turn}+${from + shown.length}`;
        break;
      }
    }
    const before = sources[at - 1] && `${sources[at - 1]?.source.hash}:end`;
    const earlier = first > 0 ? `${hash}:${Math.min(first - 1, startBefore(first, BUDGET))}+0` : before;
    return { text: lines.join('\n'), earlier, later };
  });
}
