import type { Model } from '../models/model';
import { EXTRACT_SCHEMA, isExtractReply, readCandidates, type Candidate } from './candidate';
import type { Known } from './known';
import { render, split, type Passage } from './passages';
import { EXTRACT_SYSTEM, extractPrompt, promptOverhead, type Setting } from './prompts';

const MOST_KNOWN = 8;
/** With a small context, fewer known lessons are shown: one for every so many characters. */
const CHARACTERS_A_KNOWN = 2500;

/** The candidates of each reply: a long source takes several requests. */
export async function extract(
  passages: Passage[],
  known: Known,
  model: Model,
  setting: Setting,
): Promise<Candidate[][]> {
  const count = Math.min(MOST_KNOWN, Math.floor(model.maxInputCharacters / CHARACTERS_A_KNOWN));
  const replies: Candidate[][] = [];
  for (const part of split(passages, model.maxInputCharacters - promptOverhead(count))) {
    const excerpts = render(part);
    const shown = await known.similarTo(excerpts, count);
    const request = { system: EXTRACT_SYSTEM, prompt: extractPrompt(excerpts, shown, setting), schema: EXTRACT_SCHEMA };
    const reply = await model.ask({ stage: 'extract', ...request, accepts: isExtractReply });
    replies.push(readCandidates(reply, shown));
  }
  return replies;
}
