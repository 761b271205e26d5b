import { ownWords } from '../../capture/quoted';
import type { Machine } from '../../machine/machine';
import { noteInSession, recallSession, type Listener } from './session-log';

/** A request comes before a paste, and a "remember" deep inside one is not the user's. */
const REQUEST_CHARACTERS = 600;

const ENGLISH =
  /(?:^|[.!?,:;\n]|\b(?:please|pls|and|also|now|(?:can|could|would) you|you to))\s{0,9}(?:remember|memori[sz]e|(?:don['’]?t|do not|never) forget|keep (?:this |that |it )?in mind|(?:make|take) a note|note (?:this|that|down)|(?:save|store|add|record|write)\b[^.!?\n]{0,80}\b(?:memory|casebook|lessons?))\b(?! when\b)/i;
const KOREAN =
  /(?:기억|메모|기록|명심)\s?(?:좀 )?(?:해|하세요|하도록|하자)(?![가-힣]*\?)|잊지\s?(?:마|말)|(?:적어|외워)\s?(?:둬|두|놔|줘)/;

/** Whether the user told Claude to remember something, as opposed to asking whether it does. */
export function asksToRemember(words: string): boolean {
  const request = ownWords(words.slice(0, REQUEST_CHARACTERS)).normalize('NFC');
  return ENGLISH.test(request) || KOREAN.test(request);
}

/** The `remember` tool looks here: a request holds until the next prompt. */
export function noteRequest(machine: Machine, session: Listener, words: string): void {
  const asks = asksToRemember(words);
  if (asks !== recallSession(machine, session).asksToRemember)
    noteInSession(machine, session, { event: 'prompted', asksToRemember: asks });
}
