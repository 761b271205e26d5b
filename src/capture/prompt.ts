import type { Settings } from '../machine/config';
import { withoutPrivate } from './privacy/private';
import { wrappersIn, type Wrapper } from './wrappers';

/** What the client or an editor adds beside the user's words. Recalled lessons arrive in a `system-reminder`. */
const ADDED_CONTEXT = /<(system-reminder|ide_opened_file|ide_selection|ide_diagnostics|user-prompt-submit-hook)>/g;

const MACHINE_MADE = new RegExp(
  [
    /<(?:task-notification|teammate-message|command-(?:name|message)|local-command-\w+|bash-\w+|tick)[ >]/,
    /\[Request interrupted/,
    /Caveat: The messages below/,
    /This session is being continued from a previous/,
    /Implement the following plan:/,
    /Base directory for this skill:/,
    /\w+ hook feedback:/,
    /(?:Another Claude session|A peer session|The coordinator) sent a message/,
  ]
    .map(({ source }) => `^${source}`)
    .join('|'),
);

/** Room for the punctuation and spaces around a save phrase, and for decomposed letters. */
const PHRASE_SLACK = 40;

export function withoutAddedContext(text: string): string {
  if (!text.includes('<')) return text;
  let kept = '';
  let from = 0;
  for (const { 1: name, index } of text.matchAll(ADDED_CONTEXT)) {
    if (index < from || text[index - 1] === '`') continue;
    const closing = `</${name}>`;
    const end = text.indexOf(closing, index);
    if (end < 0) break;
    kept += text.slice(from, index);
    from = end + closing.length;
  }
  return kept + text.slice(from);
}

/** A message from Telegram or another channel arrives as `<channel source="…">text</channel>`. */
const isFromChannel = (text: string): boolean => /^<channel[\s>]/.test(text);

const PASTE = 'pasted_content';
/** Clients name their wrappers in several words, which HTML and the tags that people type seldom are. */
const CLIENTS_NAME = /[-_]/;

function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `\n${fence}\n${text.trim()}\n${fence}\n`;
}

/** Takes out the client's wrappers, known or not. A paste that the client marked stays, in a fence. */
function withoutWrappers(text: string): string {
  let [kept, from, isFenced] = ['', 0, false];
  // Markup in a fence, or after "like this:", is something that the user is showing.
  function replacement({ name, start, end, content }: Wrapper, before: string): string {
    if (name === PASTE) return fenced(content);
    const isShown = isFenced || before.trimEnd().endsWith(':');
    return CLIENTS_NAME.test(name) && !isShown ? '' : text.slice(start, end);
  }
  for (const wrapper of wrappersIn(text)) {
    const before = text.slice(from, wrapper.start);
    if (before.split('```').length % 2 === 0) isFenced = !isFenced;
    kept += before + replacement(wrapper, before);
    from = wrapper.end;
  }
  return kept + text.slice(from);
}

/** What the user typed or pasted, without `<private>` text. Undefined if nothing is left, or if a machine wrote the prompt. */
export function userWords(prompt: string): string | undefined {
  const text = withoutAddedContext(prompt).trim();
  if (MACHINE_MADE.test(text)) return undefined;
  const message = isFromChannel(text) ? text.replace(/<\/?channel(?:\s[^<>]{0,2000})?>/g, '') : text;
  return withoutWrappers(withoutPrivate(message)).trim() || undefined;
}

/** Node would check a literal with these classes at every start of the hook, which costs more than using it. */
const lettersOf = (text: string): string =>
  text.normalize('NFKC').toLowerCase().replace(new RegExp('[^\\p{L}\\p{N}]', 'gu'), '');

/** True when the whole prompt is a save phrase, whatever its case, spacing and punctuation. */
export function isSavePhrase({ savePhrases }: Pick<Settings, 'savePhrases'>, prompt: string): boolean {
  const words = userWords(prompt);
  if (!words || savePhrases.every(({ length }) => words.length > length + PHRASE_SLACK)) return false;
  const letters = lettersOf(words);
  return savePhrases.some((phrase) => (letters ? lettersOf(phrase) === letters : phrase === words));
}
