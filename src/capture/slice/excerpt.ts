import { redact } from '../../text/redact';
import { clip, oneLine } from '../../text/shorten';
import { withoutPrivate } from '../privacy/private';
import { withoutAddedContext } from '../prompt';
import { findFailure, withoutColours } from './failure';

const GAP = '\n…\n';
const FAILURE_CHARACTERS = 1500;
const FAILURE_EDGE = 400;
const EDIT_CHARACTERS = 100;

/** Linters and test runners draw these across the window. */
const DRAWN_RULE = /([━─═⎯]{3})[━─═⎯]+/g;

// eslint-disable-next-line no-control-regex -- they would make a slice look like a binary file
const CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1f\u200b]/g;

/** Text as it may be stored: without secrets, `<private>` passages, recalled text or terminal codes. */
export const clean = (text: string): string =>
  redact(withoutColours(withoutPrivate(withoutAddedContext(text))).replace(CONTROL, '')).trim();

/** The start of a text, on one line. Only whole lines are left unread, so no secret is cut before it is redacted. */
export function firstWords(text: string, limit: number): string {
  const open = withoutPrivate(withoutAddedContext(text));
  const end = open.indexOf('\n', limit * 2);
  return clip(oneLine(clean(end < 0 ? open : open.slice(0, end)).slice(0, limit * 4)), limit);
}

const lastOf = (text: string, length: number): string => text.slice(-length).replace(/^[\udc00-\udfff]/, '');

/** The start and the end, where a report has its subject and its conclusion. */
export const edges = (text: string, limit: number): string =>
  text.length <= limit ? text : `${clip(text, (limit * 3) >> 2)}\n${lastOf(text, limit >> 2)}`;

/** How an output begins, its first error, and how it ends. */
export function failureExcerpt(output: string): string {
  const lines = clean(output)
    .replace(DRAWN_RULE, '$1')
    .split(/[\r\n]+/)
    .map((line) => line.trimEnd());
  const text = [...new Set(lines)].join('\n');
  if (text.length <= FAILURE_CHARACTERS) return text;
  const [head, tail] = [clip(text, FAILURE_EDGE), lastOf(text, FAILURE_EDGE)];
  const middle = text.slice(FAILURE_EDGE - 1, -FAILURE_EDGE);
  const error = Math.max(0, findFailure(middle));
  const start = Math.max(middle.lastIndexOf('\n', error) + 1, error - FAILURE_EDGE / 2);
  const room = FAILURE_CHARACTERS - 2 * FAILURE_EDGE;
  const lead = start === 0 ? text.slice(0, FAILURE_EDGE - 1) : `${head}\n`;
  return `${lead}${clip(middle.slice(start), room).replace(/…$/, '')}${GAP}${tail}`;
}

/** An edit usually repeats unchanged lines around the change, to say where it goes. */
function changedLines(before: string[], after: string[]): [string, string] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [before.slice(head, before.length - tail).join('\n'), after.slice(head, after.length - tail).join('\n')];
}

export function editExcerpt(before: string, after: string): string {
  if (!before && !after) return '';
  const [removed, added] = changedLines(withoutPrivate(before).split('\n'), withoutPrivate(after).split('\n'));
  const side = (label: string, text: string): string[] =>
    text.trim() ? [`${label}: ${firstWords(text, EDIT_CHARACTERS)}`] : [];
  return [...side('before', removed), ...side('after', added)].join('\n');
}
