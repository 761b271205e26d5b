import { BY_LOOK, BY_LOOK_IN_LESSON, BY_LOOK_WHEN_TYPED } from './secrets/by-look';
import { BY_NAME } from './secrets/by-name';
import { BY_SHAPE } from './secrets/by-shape';
import { IN_COMMANDS } from './secrets/in-commands';
import { longWordsOf } from './secrets/long-words';
import type { Rule, RuleGroup } from './secrets/rule';

export const REDACTED = '[REDACTED]';

/** In order: a secret with a shape or a name is taken whole, before a random part of it is. */
const RECOGNISED = [...BY_SHAPE, ...IN_COMMANDS, ...BY_NAME];
const WITH_GUESSES = [...RECOGNISED, ...BY_LOOK];
const WHEN_TYPED = [...WITH_GUESSES, BY_LOOK_WHEN_TYPED];

/** A value that was passed over may itself hold a name and a value, as a query string does. This much is read again. */
const REREAD_CHARACTERS = 200;
const NEARBY_CHARACTERS = 40;

function applyRule(text: string, { pattern, accepts }: Rule, secrets?: string[]): string {
  let result = '';
  let copied = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, lead = '', found = ''] = match;
    const quote = /^\\?["'`“]/.exec(found)?.[0] ?? '';
    const value = found.slice(quote.length, quote && found.endsWith(quote.replace('“', '”')) ? -1 : undefined);
    const start = match.index + lead.length + quote.length;
    const end = start + value.length;
    const before = text.slice(Math.max(0, start - NEARBY_CHARACTERS), start);
    if (
      value &&
      accepts(value, { lead, quoted: quote !== '', before, after: text.slice(end, end + NEARBY_CHARACTERS) })
    ) {
      result += text.slice(copied, start) + REDACTED;
      copied = end;
      secrets?.push(value);
    } else {
      pattern.lastIndex = Math.max(match.index + 1, start, pattern.lastIndex - REREAD_CHARACTERS);
    }
  }
  return result + text.slice(copied);
}

function applyRules(text: string, groups: RuleGroup[], secrets?: string[]): string {
  let rest = text;
  let longWords: string | undefined;
  for (const { hint, inLongWord, rules } of groups) {
    const searched = inLongWord ? (longWords ??= longWordsOf(rest)) : rest;
    if (!hint.test(searched)) continue;
    for (const rule of rules) {
      if (inLongWord && searched.search(rule.pattern) < 0) continue;
      const redacted = applyRule(rest, rule, secrets);
      if (redacted !== rest) [rest, longWords] = [redacted, undefined];
    }
  }
  return rest;
}

/** Replaces keys, tokens and passwords, and keeps their names. Call it before clipping: half a secret has no shape. */
export const redact = (text: string): string => applyRules(text, WITH_GUESSES);

/** For text given to `remember`, which becomes a file name, enters a digest and is pushed. */
export const redactRemembered = (text: string): string => applyRules(text, [...WHEN_TYPED, BY_LOOK_IN_LESSON]);

/** For a note or a prompt, where a long hexadecimal word counts too. */
export const redactNote = (text: string): string => applyRules(text, WHEN_TYPED);

export function secretsIn(prompt: string): string[] {
  const secrets: string[] = [];
  applyRules(prompt, WHEN_TYPED, secrets);
  return secrets;
}

export const holdsSecret = (text: string): boolean => redact(text) !== text;

export const noteHoldsSecret = (text: string): boolean => redactNote(text) !== text;

/** Makes no guess from a word's look, because an image or a PDF is full of random words. */
export const attachmentHoldsSecret = (text: string): boolean => applyRules(text, RECOGNISED) !== text;
