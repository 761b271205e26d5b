import type { Fields } from '../../text/fields';
import { REDACTED, secretsIn } from '../../text/redact';
import { userWords } from '../prompt';
import type { TranscriptEvent } from '../transcript/events';
import { isInjected, textOf, type Line } from '../transcript/lines';
import { splitPrivate, withoutPrivate } from './private';

/** Anything shorter would also match innocent text. */
const SHORTEST_ECHO = 6;
const MOST_PASSAGES = 100;

const isValue = (word: string): boolean => /[\d@_!#$%]/.test(word);

/** Names, numbers and addresses are also repeated without the words around them. */
function partsOf(passage: string): string[] {
  const values = (passage.match(/[\w@.+/-]+/g) ?? []).filter(isValue).map((value) => value.replace(/\.$/, ''));
  return [...passage.split('\n').map((line) => line.trim()), ...values];
}

/** Claude has read the user's `<private>` text and passwords, and may repeat them where nothing marks them as such. */
export class PrivateEchoes {
  private passages: string[] = [];

  get isEmpty(): boolean {
    return this.passages.length === 0;
  }

  /** Takes note of what is private or secret in something that the user wrote. */
  learn(userText: string): void {
    const found = [...splitPrivate(userText).hidden.flatMap(partsOf), ...secretsIn(userText).filter(isValue)];
    const long = found.filter(({ length }) => length >= SHORTEST_ECHO);
    if (long.length > 0) this.passages = [...new Set([...long, ...this.passages])].slice(0, MOST_PASSAGES);
  }

  hideIn(text: string): string {
    return this.passages.reduce((rest, passage) => rest.replaceAll(passage, REDACTED), text);
  }

  notice(line: Line): 'all private' | undefined {
    if (line.role !== 'user' && line.role !== 'queued') return undefined;
    const text = textOf(line.blocks);
    const hasPrivate = withoutPrivate(text) !== text;
    if (hasPrivate || !isInjected(line)) this.learn(text);
    return hasPrivate && userWords(text) === undefined ? 'all private' : undefined;
  }

  hide(event: TranscriptEvent): TranscriptEvent {
    if (this.isEmpty) return event;
    if (event.type !== 'call') return { ...event, text: this.hideIn(event.text) };
    const [input, details] = [this.hideInFields(event.input), this.hideInFields(event.details ?? {})];
    return { ...event, input, details, output: this.hideIn(event.output) };
  }

  /** In names too: an answer is filed under Claude's question. */
  private hideInFields(fields: Fields): Fields {
    const hidden = (value: unknown): unknown => {
      if (typeof value === 'string') return this.hideIn(value);
      if (Array.isArray(value)) return value.map(hidden);
      return typeof value === 'object' && value ? this.hideInFields(value as Fields) : value;
    };
    return Object.fromEntries(
      Object.entries(fields).map(([name, value]) => [name.includes(' ') ? this.hideIn(name) : name, hidden(value)]),
    );
  }
}
