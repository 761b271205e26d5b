import type { Model } from '../models/model';
import { candidatesIn, EXTRACT_REPLY, type Candidate } from './candidate';
import type { Known } from './known';
import { render, split, type Passage } from './passages';
import {
  agentLines,
  EXTRACT_SYSTEM,
  extractPrompt,
  knownId,
  knownLine,
  PROMPT_OVERHEAD,
  type Setting,
} from './prompts';
import { askFor } from './schema';

/** The room for known lessons, which is about eight whole ones. A small context gives them a share of itself. */
const KNOWN = { characters: 3600, share: 0.15 };
/** The room for the titles from earlier parts, as a share of the context. */
const WRITTEN_SHARE = 0.03;

/** The first items whose lines fit in `room` together. */
export function fitting<Item>(items: Item[], lineOf: (item: Item) => string, room: number): Item[] {
  const end = items.findIndex((item) => (room -= lineOf(item).length + 1) < 0);
  return end < 0 ? items : items.slice(0, end);
}

/** A long source takes several requests. The last also shows `recurring`, which may be all that there is to read. */
export async function extract(
  passages: Passage[],
  known: Known,
  model: Model,
  setting: Setting,
  recurring = '',
): Promise<Candidate[]> {
  const knownRoom = Math.min(KNOWN.characters, model.maxInputCharacters * KNOWN.share);
  const writtenRoom = model.maxInputCharacters * WRITTEN_SHARE;
  let found: Candidate[] = [];
  const overhead = PROMPT_OVERHEAD + agentLines(setting.tool).join('').length;
  const room = model.maxInputCharacters - overhead - knownRoom - writtenRoom - recurring.length;
  const parts = passages.length > 0 ? split(passages, room) : [[]];
  for (const part of parts) {
    const excerpts = [render(part), part === parts.at(-1) ? recurring : ''].filter(Boolean).join('\n\n');
    const lessons = fitting(await known.forExcerpts(excerpts), knownLine, knownRoom);
    const written = fitting(
      found.map((candidate) => `${knownId(candidate)} ${candidate.title}`).reverse(),
      String,
      writtenRoom,
    );
    const prompt = extractPrompt(excerpts, { known: lessons, written }, setting);
    const reply = await askFor(model, EXTRACT_REPLY, { stage: 'extract', system: EXTRACT_SYSTEM, prompt });
    const corrected = new Set(reply.lessons.flatMap(({ refines, replaces }) => [refines, replaces]));
    found = [...found.filter((earlier) => !corrected.has(knownId(earlier))), ...candidatesIn(reply, lessons)];
  }
  return found;
}
