import * as z from 'zod/mini';
import type { Model } from '../models/model';
import { renderNumbered, split, type Passage } from './passages';
import { TRIAGE_SYSTEM } from './prompts';
import { askFor } from './schema';

const RANGE = z.object({ first: z.int(), last: z.int() });
const TRIAGE_REPLY = z.object({ ranges: z.array(RANGE) });

type Range = z.output<typeof RANGE>;

/** Passages added on each side of a range, since a small model tends to name the turning point alone. */
const MARGIN = 2;

/** The small model reads every passage, and names the ones that the larger one should read. */
export async function triage(passages: Passage[], model: Model): Promise<Passage[]> {
  const ranges: Range[] = [];
  for (const part of split(passages, model.maxInputCharacters - TRIAGE_SYSTEM.length)) {
    const request = { stage: 'triage', system: TRIAGE_SYSTEM, prompt: renderNumbered(part) } as const;
    ranges.push(...(await askFor(model, TRIAGE_REPLY, request)).ranges);
  }
  const covers = ({ first, last }: Range, at: number): boolean =>
    at >= Math.min(first, last) - MARGIN && at <= Math.max(first, last) + MARGIN;
  const named = passages.filter(({ number }) => ranges.some((range) => covers(range, number)));
  // The model saw something, and only got its place wrong.
  return named.length === 0 && ranges.length > 0 ? passages : named;
}
