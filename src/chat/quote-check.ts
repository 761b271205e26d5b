// Checks the quote that comes with a change: did the user type it, and can it be about this lesson? Code cannot tell what
// the words mean, so the user is also shown each change, and can undo it.
import { ENGLISH_OR_KOREAN } from '../distill/cues';
import { isTooShort } from '../distill/quote';
import type { Lesson } from '../notes/lesson';
import { wordsOf, type Word } from '../recall/tokens';
import { isEveryday, isNegation } from '../recall/word-lists';
import { sentencesOf } from '../text/sentences';
import { wordHash, type RecentPrompt } from './recent-prompts';

/** The share of each sentence's words that must be in the quote, or else in the prompts around it. */
const SHARE = { quote: 0.5, prompts: 0.8 };
/** A quote that only points, as "forget that one" does, has no more words than this. */
const POINTING_WORDS = 16;
/** A longer quote shares a word with many a title by chance. */
const NAMING_WORDS = 40;
/** Inline code, addresses, paths and numbers, where one added word changes what Claude runs. */
const EXACT = /`[^`]+`|[^\s`]*(?:[/|\\]|\d|\w\.\w\w)[^\s`]*/g;

const ABOUT_MEMORY =
  /\b(?:lessons?|notes?|rules?|advice|guards?|memory|casebook|forget|retire|unlearn|outdated|out of date|stale|obsolete|wrong|incorrect|no longer|any ?more|not true|instead|from now on|now (?:it|we)|(?:drop|remove|delete|scrap|ignore|rid of|replace|update) (?:it|th(?:at|is)(?! (?!one)\w)))\b|교훈|규칙|노트|메모|기억|잊어|지워|삭제|폐기|버려|옛날|예전|이제|이상|틀렸|틀린|낡|바뀌|바꿨|대신|앞으로/i;

/** Words that deny what follows them, and Korean ones that deny what they follow. "No" and "stop" may be a remark of their own. */
const NEGATIONS = wordsOf(
  'not never t avoid 안 못 절대 nicht nie niemals nunca jamás jamais pas não mai не никогда',
).map(wordHash);
const [EVER] = wordsOf('ever').map(wordHash);
const CLOSING_NEGATIONS = wordsOf('마 마라 마세요 말아줘 말고 금지').map(wordHash);

/** Ways to say that something should stay, as runs of word hashes. */
const KEEPING = [
  ...['not', 'never', 't'].flatMap((no) =>
    ['forget', 'retire', 'drop', 'remove', 'delete'].map((verb) => `${no} ${verb}`),
  ),
  ...['잊지', '지우지', '삭제하지', '버리지'].flatMap((verb) =>
    ['마', '마세요', '말고', '말아줘'].map((no) => `${verb} ${no}`),
  ),
].map((phrase) => wordsOf(phrase).map(wordHash));

/** A quote that was found in a prompt. */
export interface Quote {
  text: string;
  /** The words that the user wrote, and those that they put in quotation marks or pasted. */
  own: Word[];
  passedOn: Word[];
  /** The prompt that has it, after those that came before it. */
  prompts: RecentPrompt[];
}

const content = (words: Word[]): Word[] => words.filter(({ isStop }) => !isStop);
const stems = (words: Word[]): Set<string> => new Set(content(words).map(({ stem }) => stem));
const termsIn = (words: Word[]): Set<string> => new Set(content(words).flatMap(({ stem, parts }) => [stem, ...parts]));
const isIn = ({ stem, parts }: Word, terms: Set<string>): boolean =>
  terms.has(stem) || (parts.length > 0 && parts.every((part) => terms.has(part)));
const shareOf = (words: Word[], holds: (word: Word) => boolean): number =>
  words.length > 0 ? words.filter(holds).length / words.length : 0;

/** Case, punctuation and word endings may differ. Of several places, the one with most of the user's own words counts. */
export function findQuote(prompts: RecentPrompt[], text: string): Quote | 'unasked' | 'quoted' {
  const words = wordsOf(text);
  const wanted = words.map(wordHash);
  if (words.length === 0 || isTooShort(text)) return 'unasked';
  let best: Quote | undefined;
  for (const [number, { words: typed }] of prompts.entries()) {
    for (let at = 0; at + wanted.length <= typed.length; at++) {
      if (!wanted.every((hash, offset) => Math.abs(typed[at + offset]!) === hash)) continue;
      // Cut off after its "never", a sentence says the opposite.
      if (NEGATIONS.includes(typed[at - 1] ?? 0)) continue;
      const own = words.filter((_, offset) => typed[at + offset]! > 0);
      const passedOn = words.filter((_, offset) => typed[at + offset]! < 0);
      if (own.length >= (best?.own.length ?? 0)) best = { text, own, passedOn, prompts: prompts.slice(0, number + 1) };
    }
  }
  if (!best) return 'unasked';
  return best.own.length > 0 ? best : 'quoted';
}

const wordsIn = ({ title, text, avoid, error = '' }: Lesson): Word[] =>
  wordsOf([title, text, error, ...avoid].join('\n'));

/** Raises a doubt when the text affirms a pair of words that the user typed only to deny it. */
function dropsNegation({ prompts }: Quote, text: string): boolean {
  const words = wordsOf(text);
  const [typed, said] = [prompts.at(-1)?.words.filter((hash) => hash !== EVER) ?? [], words.map(wordHash)];
  const denies = (hash: number): boolean => NEGATIONS.includes(hash) || CLOSING_NEGATIONS.includes(hash);
  if (words.some(({ stem }) => isNegation(stem)) || said.some(denies)) return false;
  const isDenied = (at: number): boolean =>
    NEGATIONS.includes(typed[at - 1] ?? 0) || CLOSING_NEGATIONS.includes(typed[at + 2] ?? 0);
  return said.slice(1).some((second, to) => {
    const places = typed.flatMap((hash, at) => (hash === said[to] && typed[at + 1] === second ? at : []));
    return places.length > 0 && places.every(isDenied);
  });
}

/** Raises a doubt about retiring when the quote only repeats the lesson's words, or the prompt says "do not forget". */
export function seemsToKeep({ own, prompts }: Quote, lesson: Lesson): boolean {
  const terms = termsIn(wordsIn(lesson));
  if (own.every((word) => isIn(word, terms) || (word.isStop && !isNegation(word.stem)))) return true;
  const typed = prompts.at(-1)?.words ?? [];
  return typed.some((_, at) => KEEPING.some((phrase) => phrase.every((hash, offset) => typed[at + offset] === hash)));
}

/** "Run this before pushing:" makes the code block below it the user's. The sentence around the code must still be theirs. */
function withoutShownCode({ passedOn }: Quote, text: string): string {
  const shown = termsIn(passedOn);
  const rest = text.replace(/`[^`]+`/g, (code) =>
    content(wordsOf(code)).every((word) => isIn(word, shown)) ? '' : code,
  );
  return content(wordsOf(rest)).length > 1 ? rest : text;
}

/** Whether `text` says little that the user did not. What it keeps of the lesson that it replaces needs no quote. */
export function statesText(quote: Quote, proposed: string, replaced?: Lesson): boolean {
  const text = withoutShownCode(quote, proposed);
  if (dropsNegation(quote, text)) return false;
  const { own, prompts } = quote;
  const [quoted, kept] = [termsIn(own), termsIn(replaced ? wordsIn(replaced) : [])];
  // "Remember that" follows the words that it is about.
  const nearby = new Set(prompts.slice(-2).flatMap(({ words }) => words));
  const isQuoted = (word: Word): boolean => isIn(word, quoted);
  const isTyped = (word: Word): boolean => isQuoted(word) || nearby.has(wordHash(word));
  const added = (part: string): Word[] => content(wordsOf(part)).filter((word) => !isIn(word, kept));
  const isStated = (words: Word[]): boolean =>
    shareOf(words, isQuoted) >= SHARE.quote || shareOf(words, isTyped) >= SHARE.prompts;

  const sentences = text.split('\n').flatMap(sentencesOf).map(added);
  if (sentences.flat().length === 0) return isStated(content(wordsOf(text)));
  return (
    sentences.every((words) => words.length === 0 || isStated(words)) &&
    (text.match(EXACT) ?? []).flatMap(added).every(isTyped)
  );
}

/** Raises a doubt where little ties a quote to the lesson. It knows two languages, and says nothing of the others. */
const seemsLikeOtherWork = ({ text }: Quote): boolean =>
  ENGLISH_OR_KOREAN.test(text) && !ABOUT_MEMORY.test(text.normalize('NFC'));

export interface NearbyLessons {
  /** The other lessons that the quote is nearest to. */
  others: Lesson[];
  /** The ids of the lessons that came up just before the quote. */
  justShown: Set<string>;
}

/** Whether the quote names the lesson, or is short and follows it, and fits no other lesson better. */
export function refersTo(quote: Quote, lesson: Lesson, { others, justShown }: NearbyLessons): boolean {
  function namedBy(one: Lesson): string[] {
    const [terms, title] = [termsIn(wordsIn(one)), termsIn(wordsOf(one.title))];
    // A title in quotation marks is a name. Anything else in them is somebody else's words.
    const isTitle = content(quote.passedOn).every((word) => isIn(word, title));
    return [...stems([...quote.own, ...(isTitle ? quote.passedOn : [])].filter((word) => isIn(word, terms)))];
  }
  const distinctive = (named: string[]): string[] => named.filter((stem) => !isEveryday(stem));
  const named = namedBy(lesson);
  const fitsBetter = (other: string[]): boolean =>
    distinctive(named).every((stem) => other.includes(stem)) &&
    (distinctive(other).length > distinctive(named).length || (named.length > 0 && other.length > named.length + 1));
  if (others.map(namedBy).some(fitsBetter)) return false;
  const title = termsIn(wordsOf([lesson.title, ...lesson.avoid].join('\n')));
  const inTitle = named.filter((stem) => title.has(stem));
  if (distinctive(inTitle).length > 0 && quote.own.length <= NAMING_WORDS) return true;
  const points = justShown.has(lesson.id) && quote.own.length <= POINTING_WORDS && quote.passedOn.length === 0;
  return (points || inTitle.length + distinctive(named).length > 0) && !seemsLikeOtherWork(quote);
}
