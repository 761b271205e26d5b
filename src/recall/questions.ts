import { splitWords } from './tokens';
import { isStopWord } from './word-lists';

/** A prompt that is longer is read in pieces, because a paste would drown its question. */
const PIECE_LENGTH = 320;
const SENTENCE_END = /[.?!:](?=\s)|[。？！\n]/;
/** A link is made of the project's own names and words such as "issues", whatever the prompt is about. */
const LINK = /https?:\/\/\S+/g;
const PARAGRAPH_END = /\n\s*\n|```/;

function isProse(line: string): boolean {
  const stopWords = splitWords(line).filter((word) => word.length > 1 && isStopWord(word.toLowerCase()));
  return /[?？]$|[가-힣]/.test(line) || (stopWords.length > 1 && !/^\s|[;{})]$/.test(line));
}

/** The parts of a prompt that may each be the user's question: all of it, or what stands before or after a paste. */
export function questionsIn(prompt: string): string[] {
  const text = prompt.replace(LINK, '').trim();
  if (text.length <= PIECE_LENGTH && !text.includes('\n')) return [text];
  const opening = text.slice(0, 2 * PIECE_LENGTH).split(PARAGRAPH_END, 1)[0] ?? '';
  const lastLine = text.slice(-PIECE_LENGTH).split('\n').pop() ?? '';
  const pieces = [
    opening.slice(0, PIECE_LENGTH).split(SENTENCE_END, 1)[0],
    opening.slice(0, PIECE_LENGTH).split('\n', 1)[0],
    text.length <= PIECE_LENGTH ? text : opening.slice(0, PIECE_LENGTH),
    ...[opening.slice(PIECE_LENGTH), lastLine].filter(isProse),
  ];
  return [...new Set(pieces.flatMap((piece) => piece || []))];
}
