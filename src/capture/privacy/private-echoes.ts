import { fieldsOf, stringOf, type Fields } from '../../text/fields';
import { REDACTED, secretsIn } from '../../text/redact';
import { asksForSecret, secretInAnswer } from '../../text/secrets/answers';
import { userWords } from '../prompt';
import type { TranscriptEvent } from '../transcript/events';
import { isInjected, textOf, type Line } from '../transcript/lines';
import { splitPrivate, withoutPrivate } from './private';

/** Anything shorter would also match unrelated text. */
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

  private isSecretAskedFor = false;

  /** Whether a reading that began here would hide as much. */
  get isEmpty(): boolean {
    return this.passages.length === 0 && !this.isSecretAskedFor;
  }

  /** Takes note of what Claude or the user said last, because a bare password is known only as an answer. */
  follow(speaker: 'assistant' | 'user', text: string): void {
    const secret = speaker === 'user' && this.isSecretAskedFor && secretInAnswer(userWords(text) ?? '');
    if (secret) this.passages = [secret, ...this.passages].slice(0, MOST_PASSAGES);
    this.isSecretAskedFor = speaker === 'assistant' && asksForSecret(text);
  }

  /** Takes note of what is private or secret in something that the user wrote. */
  learn(userText: string): void {
    const found = [
      ...splitPrivate(userText).hidden.flatMap(partsOf),
      ...secretsIn(userText).filter((secret) => isValue(secret) || secret.includes(' ')),
    ];
    const long = found.filter(({ length }) => length >= SHORTEST_ECHO);
    if (long.length > 0) this.passages = [...new Set([...long, ...this.passages])].slice(0, MOST_PASSAGES);
  }

  hideIn(text: string): string {
    return this.passages.reduce((rest, passage) => rest.replaceAll(passage, REDACTED), text);
  }

  notice(line: Line): 'all private' | undefined {
    const text = textOf(line.blocks);
    if (text && !isInjected(line)) this.follow(line.role === 'assistant' ? 'assistant' : 'user', text);
    for (const [question, answer] of Object.entries(fieldsOf(fieldsOf(line.fields.toolUseResult).answers))) {
      this.follow('assistant', question);
      this.follow('user', stringOf(answer));
    }
    if (line.role !== 'user' && line.role !== 'queued') return undefined;
    const hasPrivate = withoutPrivate(text) !== text;
    if (hasPrivate || !isInjected(line)) this.learn(text);
    return hasPrivate && userWords(text) === undefined ? 'all private' : undefined;
  }

  hide(event: TranscriptEvent): TranscriptEvent {
    if (this.passages.length === 0) return event;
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
