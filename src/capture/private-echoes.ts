import { REDACTED, secretsIn } from '../text/redact';
import { splitPrivate } from './private';
import { userWords } from './prompt';
import type { TranscriptEvent } from './transcript-events';
import { isInjected, textOf, type Line } from './transcript-lines';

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

  notice(line: Line): 'all private' | undefined {
    if (line.role !== 'user' && line.role !== 'queued') return undefined;
    const text = textOf(line.blocks);
    const { hidden } = splitPrivate(text);
    const secrets = isInjected(line) ? [] : secretsIn(text).filter(isValue);
    const found = [...hidden.flatMap(partsOf), ...secrets].filter(({ length }) => length >= SHORTEST_ECHO);
    if (found.length > 0) this.passages = [...new Set([...found, ...this.passages])].slice(0, MOST_PASSAGES);
    return hidden.length > 0 && userWords(text) === undefined ? 'all private' : undefined;
  }

  hide(event: TranscriptEvent): TranscriptEvent {
    if (this.isEmpty) return event;
    const hideInText = (_: string, value: unknown): unknown =>
      typeof value === 'string' ? this.passages.reduce((rest, part) => rest.replaceAll(part, REDACTED), value) : value;
    const { id, at, cwd, sessionId, type } = event;
    return {
      ...(JSON.parse(JSON.stringify(event, hideInText)) as object),
      id,
      at,
      cwd,
      sessionId,
      type,
    } as TranscriptEvent;
  }
}
