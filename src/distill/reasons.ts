// Records and reports hold the codes. The sentences are for status and the command line.

/** Why a candidate becomes no note. */
const REFUSALS = {
  secret: 'it looks as if it holds a secret',
  untitled: 'it has no title',
  low: 'the model had low confidence in it',
  noQuote: 'its quote is not in the source',
  shortQuote: 'its quote is too short to prove anything',
  notUsers: "a user's rule needs the user's own words",
  toolOutput: 'its quote is tool output that is not part of a failure',
  echo: 'the assistant only repeated a known lesson',
  dismissed: 'it was rejected, retired or deleted before',
  outdated: 'a newer lesson says otherwise',
  gone: 'its note has since been deleted or withheld',
} as const;

export type Refusal = keyof typeof REFUSALS;

/** Why the extractor was not called. */
const SKIPS = {
  routine: 'Routine: no failure, correction, decision or discussion.',
  triage: 'Triage found no passage worth extracting.',
  empty: 'It holds no text.',
  ownRun: 'It is a memory tool’s own run.',
  unchanged: 'No passage is new since it was last read.',
  excluded: 'Its project is excluded.',
  duplicate: 'It has the same text as another source.',
} as const;

export type Skip = keyof typeof SKIPS;

export type Reason = Refusal | Skip;

const SENTENCES: Record<string, string> = { ...REFUSALS, ...SKIPS };

/** A code that a later release recorded is shown as it is. */
export const explainReason = (code: string): string => SENTENCES[code] ?? code;

const RELEASED = new Map(Object.entries(SENTENCES).map(([code, sentence]) => [sentence, code]));

/** Release 0.1 recorded the sentence. Records are never rewritten, so it becomes a code when it is read. */
export const asReason = <Code extends Reason>(recorded: Code): Code => (RELEASED.get(recorded) ?? recorded) as Code;
