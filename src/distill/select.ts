import type { Turn } from '../capture/turn';
import { REASONING, RETRACTION, RULE, TROUBLE } from './cues';
import type { Passage } from './passages';
import { recoveries } from './recovery';

/** How many of the changes made between a failure and its recovery are shown: the last ones are the fix. */
const CHANGES_SHOWN = 2;

const ANNOUNCEMENT = /^(?:\w+[!.,] )?(?:now|next|first|then|finally|let me|let['’]s|i['’]ll|i will|i['’]m going)\b/i;

const hasCue = (text: string): boolean => [TROUBLE, REASONING, RETRACTION, RULE].some((cue) => cue.test(text));

/** Each failure, the call that got past it, and the last changes made in between. */
function callsAroundFailures(turns: Turn[]): Set<Turn> {
  const recovered = new Set(recoveries(turns).values());
  const kept = new Set<Turn>();
  let changes: Turn[] = [];
  for (const turn of turns) {
    if (turn.call?.failed || recovered.has(turn)) {
      for (const shown of [...(recovered.has(turn) ? changes.slice(-CHANGES_SHOWN) : []), turn]) kept.add(shown);
      changes = [];
    } else if (turn.call && turn.text) changes.push(turn);
  }
  return kept;
}

/** The free stand-in for triage: leaves out the calls that simply worked, and the narration around them. */
export function selectPassages(passages: Passage[]): Passage[] {
  const turns = [...new Set(passages.map(({ turn }) => turn))];
  const calls = callsAroundFailures(turns);
  return passages.filter(({ turn, text }) => {
    if (turn.call) return calls.has(turn);
    return turn.speaker !== 'assistant' || hasCue(text) || !ANNOUNCEMENT.test(text);
  });
}
