import { stem } from 'porter2';
import {
  ACKNOWLEDGEMENTS,
  ACTION_TERMS,
  FILLERS,
  KOREAN_FILLERS,
  TERM_BY_KOREAN,
  TERM_BY_STEM,
  TERM_BY_TYPO,
  VAGUE_TERMS,
  VERBS,
} from './lexicon';

/** What a prompt asks for, in a form that its paraphrases share. */
export interface Intent {
  /** Distinct, in the order typed. */
  terms: string[];
  mood: 'order' | 'question' | 'statement';
}

/** A request says what it wants at its start. */
const OPENING_CHARACTERS = 400;
/** Just what "deploy to staging" and "deploy to production" reach, and they must stay apart. */
export const SAME_REQUEST = 0.6;

const KOREAN_TERM = new RegExp([...TERM_BY_KOREAN.keys()].join('|'), 'g');
const KOREAN_ENDING =
  /(?:해|하|시켜)?(?:줘요?|주세요|주라|줄래요?|봐줘|봐요?|주고)$|(?:해요?|해라|하자|하고|하세요|합시다|해서|할게요?|드려요|드립니다|합니다)$|(?<=..)(?:에서|으로|[을를은는이가도만에로])$/;
const KOREAN_ORDER =
  /(?:줘요?|주세요|주라|줄래요?|해요?|해라|하자|하세요|합시다|봐요?|부탁\S{0,4}|돌려|올려|고쳐)(?![가-힣])/;
const BEFORE_THE_VERB =
  /^(?:(?:can|could|would|will) (?:you|we)|id? (?:want|need|would like|like)(?: you)? to|git|npm) /;
const PREDICATE = /^(?:is|are|was|were|has|have|still|fail(?:s|ed|ing)?|passe[sd]|broke|works)$/;
const QUESTION = /^(?:what|why|how|which|who|where|when|is|are|was|were|did|does|has|have|should|do (?:you|we|i))s?\b/;

const wordsOf = (text: string): string[] =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/\b(pull|merge|type)[ -](request|check)/g, '$1$2')
    .replace(/https?:\S+|['’]/g, '')
    .match(/[가-힣]+|[^\P{L}가-힣ㄱ-ㅣ]+/gu) ?? [];

function koreanTerms(word: string): string[] {
  const known = word.match(KOREAN_TERM);
  if (known) return known.flatMap((spelling) => TERM_BY_KOREAN.get(spelling) ?? []);
  const root = word.replace(KOREAN_ENDING, '');
  return root.length < 2 || KOREAN_FILLERS.has(root) || ACKNOWLEDGEMENTS.has(root) ? [] : [root];
}

function termsOfWord(word: string): string[] {
  if (word.length < 2 || ACKNOWLEDGEMENTS.has(word)) return [];
  if (/^[가-힣]/.test(word)) return koreanTerms(word);
  const root = stem(word);
  return FILLERS.has(root) ? [] : [TERM_BY_STEM.get(root) ?? TERM_BY_TYPO.get(word) ?? root];
}

export function intentTerms(text: string): string[] {
  const terms = new Set(wordsOf(text).flatMap(termsOfWord));
  // A pull request cannot be opened without these, so saying them adds nothing.
  if (terms.has('pr')) for (const implied of ['commit', 'push']) terms.delete(implied);
  return [...terms];
}

/** The word as it was typed, where a term is a stem that no person would read. */
export const spellingOf = (term: string, text: string): string =>
  TERM_BY_STEM.get(stem(term)) === term ? term : (wordsOf(text).find((word) => stem(word) === term) ?? term);

/** "Yes, commit it" without the part that answered Claude. */
export function withoutAcknowledgement(prompt: string): string {
  const words = [...prompt.slice(0, OPENING_CHARACTERS).matchAll(/[^\s,.!]+/g)];
  return prompt.slice(words.find(([word]) => !ACKNOWLEDGEMENTS.has(word.toLowerCase().replace(/['’]/, '')))?.index);
}

function moodOf(text: string): Intent['mood'] {
  if (KOREAN_ORDER.test(text.normalize('NFC'))) return 'order';
  const withoutPreamble = (words: string[]): string[] =>
    words.slice(words.findIndex((word) => !ACKNOWLEDGEMENTS.has(word)));
  const opening = withoutPreamble(wordsOf(text)).join(' ');
  if (QUESTION.test(opening)) return 'question';
  const [verb = '', next = ''] = withoutPreamble(opening.replace(BEFORE_THE_VERB, '').split(' '));
  // "Merged" and "lint is failing" begin with an action, and only report.
  const isAction = ACTION_TERMS.has(termsOfWord(verb)[0] ?? '') && !/(ed|ing|[^s]s|[됐했][가-힣]*)$/.test(verb);
  if ((isAction || VERBS.has(verb)) && !PREDICATE.test(next)) return 'order';
  return text.trimEnd().endsWith('?') ? 'question' : 'statement';
}

/** Undefined for an acknowledgement, and for anything else that has a meaning only inside its conversation. */
export function intentOf(prompt: string): Intent | undefined {
  const opening = prompt.trimStart().slice(0, OPENING_CHARACTERS);
  // The first line is preferred, because what follows it is often a paste that differs each time.
  for (const text of new Set([opening.split('\n', 1)[0] ?? '', opening])) {
    const terms = intentTerms(text);
    if (terms.some((term) => !VAGUE_TERMS.has(term))) return { terms, mood: moodOf(text) };
  }
  return undefined;
}

/** The action, and a "not" before it, decide what is asked far more than any other word. */
export const isDecisive = (term: string): boolean => ACTION_TERMS.has(term) || term === 'not';

export const weightOf = (terms: string[]): number => terms.reduce((sum, term) => sum + (isDecisive(term) ? 3 : 1), 0);

/** Weighted Jaccard similarity, from 0 to 1. */
export function similarity(a: string[], b: string[]): number {
  const shared = weightOf(a.filter((term) => b.includes(term)));
  return shared && shared / (weightOf(a) + weightOf(b) - shared);
}

export const isSameRequest = (a: string[], b: string[]): boolean => similarity(a, b) > SAME_REQUEST;
