import { maskQuoted, QUOTED } from '../capture/quoted';
import type { Turn } from '../capture/turn';
import { plain } from '../text/inert';

/** "yes" or "ok" is somewhere in every conversation, so any lesson could quote it as the user's words. */
const SHORTEST_QUOTE_BYTES = 7;

/** Removes what copying may change besides the words: wrapping, emphasis and the shape of quotation marks. */
export const fold = (text: string): string =>
  plain(text)
    .normalize('NFC')
    .replace(/[*`]/g, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();

/** A turn, ready to be searched. */
export interface Said {
  turn: Turn;
  text: string;
  /** In a turn of the user's: `text` at the same length, with what they only quoted blanked out. */
  own?: string;
}

/** Masking needs the line breaks and fences that folding removes, so the mask is carried over word by word. */
function ownPart(prompt: string): string {
  const text = plain(prompt).normalize('NFC');
  const masked = maskQuoted(text);
  if (masked === text) return fold(text);
  return fold(text.replace(/[^\s*`]/g, (character, at: number) => masked[at] ?? character));
}

export const toSaid = (turns: Turn[]): Said[] =>
  turns.map((turn) => ({
    turn,
    text: fold(turn.call ? `${turn.call.tool}: ${turn.call.input} ${turn.text}` : turn.text),
    own: turn.speaker === 'user' ? ownPart(turn.text) : undefined,
  }));

/** What the user wrote themselves of a turn, or of the words that it has from `quote`. */
export function ownWordsIn({ text, own = text }: Said, quote = text): string {
  const wanted = fold(quote);
  let most = '';
  for (let at = text.indexOf(wanted); wanted && at >= 0; at = text.indexOf(wanted, at + wanted.length)) {
    const words = own
      .slice(at, at + wanted.length)
      .replaceAll(QUOTED, '')
      .trim();
    if (words.length > most.length) most = words;
  }
  return most;
}

export function saying(said: Said[], words: string): Said[] {
  const wanted = fold(words);
  return wanted ? said.filter(({ text }) => text.includes(wanted)) : [];
}

/** What a model puts around the words that it copies: the speaker's label, quotation marks and a full stop. */
const WRAPPING =
  /^(?:\[(?:user|assistant|failed|stopped|ok|page|document)\] )?["'“‘]?(?:\.{3}|…)?|(?:\.{1,3}|…)?["'”’]?$/g;

/** The quote as it was given if the source has it, and otherwise without its wrapping. */
export const unwrapped = (said: Said[], quote: string): string =>
  saying(said, quote).length > 0 ? quote : quote.replace(WRAPPING, '').trim();

export const isTooShort = (quote: string): boolean => Buffer.byteLength(fold(quote)) < SHORTEST_QUOTE_BYTES;

/** A document is a file that the user chose to put in `raw/`. */
export const isUsers = ({ turn }: Said): boolean => turn.speaker === 'user' || turn.speaker === 'document';

/** Text that anyone could have written. */
export const isForeign = ({ turn }: Said): boolean => turn.speaker === 'page' || turn.speaker === 'tool';
