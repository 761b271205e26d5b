import type { Model } from '../models/model';
import { badReply } from './candidate';
import { renderNumbered, split, type Passage } from './passages';
import { TRIAGE_SYSTEM } from './prompts';
import { listOf, objectOf } from './schema';

const TRIAGE_SCHEMA = objectOf({
  ranges: listOf(objectOf({ first: { type: 'integer' }, last: { type: 'integer' } })),
});

/** Passages added on each side of a range, since a small model tends to name the turning point alone. */
const MARGIN = 2;

interface Range {
  first: number;
  last: number;
}

function isTriageReply(reply: unknown): reply is { ranges: Range[] } {
  const ranges = (reply as { ranges?: (Partial<Range> | null)[] } | null | undefined)?.ranges;
  return Array.isArray(ranges) && ranges.every((range) => [range?.first, range?.last].every(Number.isInteger));
}

/** The small model reads every passage, and names the ones that the larger one should read. */
export async function triage(passages: Passage[], model: Model): Promise<Passage[]> {
  const ranges: Range[] = [];
  for (const part of split(passages, model.maxInputCharacters - TRIAGE_SYSTEM.length)) {
    const request = { system: TRIAGE_SYSTEM, prompt: renderNumbered(part), schema: TRIAGE_SCHEMA };
    const reply = await model.ask({ stage: 'triage', ...request, accepts: isTriageReply });
    if (!isTriageReply(reply)) throw badReply('names no ranges of passages');
    ranges.push(...reply.ranges);
  }
  const covers = ({ first, last }: Range, at: number): boolean =>
    at >= Math.min(first, last) - MARGIN && at <= Math.max(first, last) + MARGIN;
  const named = passages.filter(({ number }) => ranges.some((range) => covers(range, number)));
  // The model saw something, and only got its place wrong.
  return named.length === 0 && ranges.length > 0 ? passages : named;
}
