import { CATEGORIES, CONFIDENCES, KINDS, PLATFORMS } from '../notes/lesson';
import type { Category, Confidence, Kind, Lesson, Platform } from '../notes/lesson';
import { CasebookError } from '../text/errors';
import { plain } from '../text/inert';
import { oneLine } from '../text/shorten';
import { asChoice, asList, asText } from '../vault/values';
import { knownId } from './prompts';
import { choice, listOf, objectOf, orNull, text } from './schema';

const SCOPES = ['project', 'global'] as const;

/** What the model proposes. None of it is trusted yet. */
export interface Candidate {
  quote: string;
  kind: Kind;
  title: string;
  symptom?: string;
  fact?: string;
  why?: string;
  how?: string;
  confidence: Confidence;
  restsOnPage: boolean;
  scope: (typeof SCOPES)[number];
  category?: Category;
  platform?: Platform;
  error?: string;
  avoid: string[];
  triggers: string[];
  entities: string[];
  files: string[];
  topics: string[];
  repeats?: Lesson;
  replaces?: Lesson;
}

const words = (description: string): object => listOf({ type: 'string' }, description);

// The quote comes first and the confidence after the lesson, so that each is written with its grounds in sight.
export const EXTRACT_SCHEMA = objectOf({
  lessons: listOf(
    objectOf({
      quote: text(
        "The proof: one unbroken span of up to 200 characters, copied exactly from one passage. For feedback, the user's words; for a trap, the error line or the confirmed diagnosis.",
      ),
      kind: choice(KINDS, 'gotcha: a trap and its fix. feedback: what the user wants. procedure: steps that worked.'),
      title: text('The lesson itself as one plain statement, under 80 characters.'),
      symptom: text('For a gotcha, what is seen. Otherwise empty.'),
      fact: text('The fact or rule; for a gotcha, the tempting wrong move. One or two sentences, like each field.'),
      why: text('The cause or reason, only as far as the excerpts show it.'),
      how: text('What to do, with exact commands and names.'),
      confidence: choice(
        CONFIDENCES,
        'high: the user stated it as a lasting rule or policy, a fix worked, or output or source code showed the cause; a lesson that would save a long hunt, a leak or lost data needs no more proof than that. medium: it is plausible but was not shown, is too minor to matter again, or is only the option that the user picked for this task.',
      ),
      rests_on_page: { type: 'boolean', description: 'Only a web page supports it; nothing in the session did.' },
      scope: choice(
        SCOPES,
        "global only if true in any project and naming no project's paths, hosts, people or business.",
      ),
      category: choice(CATEGORIES),
      platform: orNull(choice(PLATFORMS, 'Only if it holds just when working on this OS or shell.')),
      error: orNull(text('The distinctive line of the error, copied exactly, without paths.')),
      avoid: words('Leading words of a shell command that failed here and always will, such as "tool subcommand".'),
      applies_when: words(
        'Two or three requests, as this user would type them, that need the lesson without naming it.',
      ),
      entities: words('Tools, libraries and identifiers involved.'),
      files: words('Files that it is tied to, relative to the project root.'),
      topics: words('One or two broad lower-case subjects, such as "git" or "testing".'),
      repeats: orNull(text('The id of the known lesson that says the same.')),
      replaces: orNull(text('The id of the known lesson that this one proves wrong or outdated.')),
    }),
  ),
});

export const badReply = (fault: string): Error =>
  new CasebookError('bad-reply', `The model's reply ${fault}. The source stays queued and will be tried again.`);

const prose = (value: unknown): string | undefined => oneLine(plain(asText(value) ?? '')) || undefined;
const phrases = (value: unknown): string[] => [...new Set(asList(value).flatMap((item) => prose(item) ?? []))];

function readCandidate(item: unknown, known: Lesson[]): Candidate | undefined {
  const fields = (item ?? {}) as Record<string, unknown>;
  const kind = asChoice(fields.kind, KINDS);
  const confidence = asChoice(fields.confidence, CONFIDENCES);
  const scope = asChoice(fields.scope, SCOPES);
  if (!kind || !confidence || !scope) return undefined;
  const named = (id: unknown): Lesson | undefined => known.find((lesson) => knownId(lesson) === asText(id));
  return {
    quote: prose(fields.quote) ?? '',
    kind,
    title: prose(fields.title) ?? '',
    symptom: prose(fields.symptom),
    fact: prose(fields.fact),
    why: prose(fields.why),
    how: prose(fields.how),
    confidence,
    restsOnPage: fields.rests_on_page === true,
    scope,
    category: asChoice(fields.category, CATEGORIES),
    platform: asChoice(fields.platform, PLATFORMS),
    error: prose(fields.error),
    avoid: phrases(fields.avoid),
    triggers: phrases(fields.applies_when),
    entities: phrases(fields.entities),
    files: phrases(fields.files),
    topics: phrases(fields.topics),
    repeats: named(fields.repeats),
    replaces: named(fields.replaces),
  };
}

export function isExtractReply(reply: unknown): reply is { lessons: unknown[] } {
  const lessons = (reply as { lessons?: unknown } | null | undefined)?.lessons;
  return Array.isArray(lessons) && lessons.every((item) => readCandidate(item, []));
}

/** `known` are the lessons that the request showed, and so the only ones that a reply can name. */
export function readCandidates(reply: unknown, known: Lesson[]): Candidate[] {
  if (!isExtractReply(reply)) throw badReply('is not a list of lessons');
  return reply.lessons.flatMap((item) => readCandidate(item, known) ?? []);
}

/** Everything that a candidate would put in front of Claude. */
export const wordingOf = ({ title, symptom, fact, why, how }: Candidate): string =>
  [title, symptom, fact, why, how].filter(Boolean).join('\n');
