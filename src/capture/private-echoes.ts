import { splitPrivate } from './private';
import { userWords } from './prompt';
import type { TranscriptEvent } from './transcript-events';
import { textOf, type Line } from './transcript-lines';

/** Anything shorter would also match innocent text. */
const SHORTEST_ECHO = 6;
const MOST_PASSAGES = 100;

/** Claude has read what the user marked `<private>`, and may repeat it in a reply or a command. */
export class PrivateEchoes {
  private passages: string[] = [];

  get isEmpty(): boolean {
    return this.passages.length === 0;
  }

  notice(line: Line): 'all private' | undefined {
    if (line.role !== 'user' && line.role !== 'queued') return undefined;
    const text = textOf(line.blocks);
    const { hidden } = splitPrivate(text);
    if (hidden.length === 0) return undefined;
    const parts = hidden.flatMap((passage) => passage.split('\n')).map((part) => part.trim());
    // Names, numbers and addresses are also repeated without the words around them.
    const values = parts.flatMap((part) => part.match(/[\w@.+/-]+/g) ?? []).filter((word) => /[\d@_]/.test(word));
    const passages = [...parts, ...values.map((value) => value.replace(/\.$/, ''))];
    this.passages = [...passages.filter(({ length }) => length >= SHORTEST_ECHO), ...this.passages].slice(
      0,
      MOST_PASSAGES,
    );
    return userWords(text) === undefined ? 'all private' : undefined;
  }

  hide(event: TranscriptEvent): TranscriptEvent {
    if (this.isEmpty || event.type === 'prompt') return event;
    const hidden = (text: string): string =>
      this.passages.reduce((rest, part) => rest.replaceAll(part, '[private]'), text);
    if (event.type !== 'call') return { ...event, text: hidden(event.text) };
    const input = JSON.parse(JSON.stringify(event.input), (_, value: unknown) =>
      typeof value === 'string' ? hidden(value) : value,
    ) as typeof event.input;
    return { ...event, input, output: hidden(event.output) };
  }
}
