// Remembering, replacing and retiring a lesson because the user said so in the conversation.
import { isNear } from '../distill/likeness';
import { readActivity } from '../machine/activity';
import { languageFor } from '../machine/machine';
import { titleFrom } from '../notes/create-note';
import { DOUBTS, reasonFor, type Doubt } from '../notes/doubts';
import { logChange } from '../notes/edit';
import { findLesson } from '../notes/find';
import { isRecallable, type Kind, type Lesson } from '../notes/lesson';
import type { NoteStore } from '../notes/note-store';
import { confidentialHome } from '../notes/project/scope';
import { appliesIn } from '../notes/projects';
import { remember } from '../notes/remember';
import { retire } from '../notes/review';
import { nearestLessons } from '../recall/similar';
import { localDay } from '../text/dates';
import { CasebookError } from '../text/errors';
import { quotedTitle } from '../text/shorten';
import { leaveLine } from './lines';
import { findQuote, refersTo, seemsToKeep, statesText, type Quote } from './quote-check';
import { noteLookedUp, noteProposed, proposedFor, recentPrompts } from './recent-prompts';

const NEAREST = 8;
/** "Why was that stopped?" may come between a lesson and "forget it". */
const TURNS_BACK = 2;
const HOUR_MS = 3_600_000;

const UNDO = '/casebook:undo takes it back.';
const REVIEW = 'See /casebook:review.';
const HOW_TO_RETRY: Partial<Record<Doubt, string>> = {
  unasked: 'If the user did ask, call again with their exact words as `quote`.',
  quoted: 'If the user wants it, they can say so in their own words.',
  borrowed: 'If the user did mean this lesson, ask them to name it.',
  saysMore:
    "If the user did ask, call again with `text` in the user's own words and language, adding nothing, and a `quote` that has those words.",
  wider: 'Leave out `global: false` to replace it everywhere, or `replaces` to add a lesson for this project alone.',
};

export interface Chat {
  noteStore: NoteStore;
  session: string;
  /** The key of the session's project. */
  project: string;
}

export interface RememberRequest {
  text: string;
  quote?: string;
  replaces?: string;
  kind?: Kind;
  isGlobal?: boolean;
}

const appliesHere = ({ noteStore, project }: Chat, lesson: Lesson): boolean =>
  isRecallable(lesson) && appliesIn(noteStore.projects, lesson, project);

const lessonsHere = (chat: Chat): Lesson[] => chat.noteStore.lessons.filter((lesson) => appliesHere(chat, lesson));

/** A lesson of another project is as good as absent. */
function lessonNamed(chat: Chat, name: string): Lesson {
  const lesson = findLesson(chat.noteStore, name, (one) => appliesHere(chat, one));
  if (lesson) return lesson;
  throw new CasebookError(
    'not-found',
    `No active lesson called "${name}" applies here, so nothing was changed. Search for its title.`,
  );
}

function justShown({ noteStore, session }: Chat, { prompts }: Quote): Set<string> {
  const until = prompts.at(-1)?.at ?? '';
  const since = prompts.at(-1 - TURNS_BACK)?.at ?? new Date(Date.parse(prompts[0]?.at ?? '') - HOUR_MS).toISOString();
  const events = readActivity(noteStore.vaultFolder.machine, localDay(new Date(since))).filter(
    // A start that gives many lessons singles none of them out.
    (event) => event.session === session && (event.moment !== 'start' || event.lessons.length === 1),
  );
  return new Set([
    ...events.flatMap(({ at, lessons }) => (at >= since && at <= until ? lessons.map(({ id }) => id) : [])),
    ...prompts.slice(-1 - TURNS_BACK, -1).flatMap(({ ids = [] }) => ids),
  ]);
}

async function isAbout(chat: Chat, quote: Quote, lesson: Lesson, text = ''): Promise<boolean> {
  const nearest = await nearestLessons(chat.noteStore, lessonsHere(chat), quote.text, NEAREST);
  // The new lesson may be stored already, and then fits the quote best.
  const others = nearest.filter((other) => other.id !== lesson.id && other.title !== titleFrom(text));
  return refersTo(quote, lesson, { others, justShown: justShown(chat, quote) });
}

/** Why a change must wait for review. `text` is what it adds, and `old` what it takes out of use. */
async function doubtAbout(chat: Chat, words: string, text?: string, old?: Lesson): Promise<Doubt | undefined> {
  const quote = findQuote(recentPrompts(chat.noteStore.vaultFolder.machine, chat.session), words);
  if (typeof quote === 'string') return quote;
  if (text === undefined && old && seemsToKeep(quote, old)) return 'unasked';
  if (text !== undefined && !statesText(quote, text, old)) return quote.passedOn.length > 0 ? 'quoted' : 'saysMore';
  return old && !(await isAbout(chat, quote, old, text)) ? 'borrowed' : undefined;
}

/** Leaves `line` for the user, and returns the answer for Claude. */
function tell({ noteStore, session }: Chat, line: string, ...advice: (string | undefined)[]): string {
  leaveLine(noteStore.vaultFolder.machine, session, line);
  return [line, ...advice].filter(Boolean).join('\n');
}

const whyItWaits = (doubt: Doubt): string =>
  `Not in use until the user accepts it in review, where the reason reads: "${DOUBTS[doubt].en}" ${HOW_TO_RETRY[doubt] ?? ''}`;

/** The lesson stays in use. The proposal is a note of its own, so that it waits wherever lessons are reviewed. */
async function proposeRetiring(chat: Chat, lesson: Lesson, doubt: Doubt): Promise<string> {
  const language = languageFor(chat.noteStore.vaultFolder.machine, lesson.title);
  const proposal = await remember(chat.noteStore, {
    text: `${{ en: 'No longer holds', ko: '더 이상 맞지 않음' }[language]}: ${lesson.title}`,
    project: lesson.project,
    learnedIn: chat.project,
    reviewReason: reasonFor('retirement', language),
    replaces: [lesson],
  });
  if (proposal.status !== 'review') return 'The user has already decided on that, so nothing was changed.';
  const line = `Casebook kept ${quotedTitle(lesson)}. Claude asked to retire it, which waits for you. ${REVIEW}`;
  return tell(chat, line, `The quote does not show that the user asked for this. ${HOW_TO_RETRY[doubt] ?? ''}`);
}

async function retireIfAsked(chat: Chat, lesson: Lesson, doubt: Doubt | undefined): Promise<string> {
  if (doubt) return proposeRetiring(chat, lesson, doubt);
  await retire(chat.noteStore, lesson);
  return tell(chat, `Casebook retired ${quotedTitle(lesson)}. ${UNDO}`, 'Do not follow it any more.');
}

/** Call `refresh` afterwards. Returns the answer for Claude. */
export async function retireFromChat(chat: Chat, name: string, quote = ''): Promise<string> {
  const lesson = lessonNamed(chat, name);
  return retireIfAsked(chat, lesson, await doubtAbout(chat, quote, undefined, lesson));
}

async function resemblance(chat: Chat, lesson: Lesson): Promise<string | undefined> {
  const others = lessonsHere(chat).filter(({ id }) => id !== lesson.id);
  const near = (await nearestLessons(chat.noteStore, others, lesson.text, 3)).filter((other) => isNear(lesson, other));
  if (near.length === 0) return undefined;
  const advice = 'If it takes the place of one, call `remember` again with the same text and that title as `replaces`.';
  return [`It resembles these lessons, which are still in use. ${advice}`, ...near.map(({ title }) => title)].join(
    '\n- ',
  );
}

/** What Claude proposed for this quote before it found a wording that passes. It should not stay in the inbox. */
const firstAttempts = ({ noteStore, session }: Chat, quote: string): Lesson[] =>
  proposedFor(noteStore.vaultFolder.machine, session, quote)
    .flatMap((id) => noteStore.byId(id) ?? [])
    .filter(({ status }) => status === 'review');

/** Call `refresh` afterwards. Returns the answer for Claude. */
export async function rememberFromChat(chat: Chat, request: RememberRequest): Promise<string> {
  const { noteStore, project } = chat;
  const { text, quote = '', replaces } = request;
  const old = replaces ? lessonNamed(chat, replaces) : undefined;
  const isGlobal = (request.isGlobal ?? (old && !old.project)) && !confidentialHome(noteStore, project);
  const doubt = (await doubtAbout(chat, quote, text, old)) ?? (old && !old.project && !isGlobal ? 'wider' : undefined);
  const wasInUse = new Set(noteStore.served.map(({ id }) => id));
  const lesson = await remember(noteStore, {
    text,
    kind: request.kind ?? old?.kind,
    project: isGlobal ? undefined : project,
    learnedIn: project,
    reviewReason: doubt && reasonFor(doubt, languageFor(noteStore.vaultFolder.machine, quote)),
    replaces: [...(old ? [old] : []), ...(doubt ? [] : firstAttempts(chat, quote))],
  });

  if (wasInUse.has(lesson.id)) {
    if (old && old.id !== lesson.id) return retireIfAsked(chat, old, doubt);
    return `Casebook already has ${quotedTitle(lesson)}.`;
  }
  const what = `${quotedTitle(lesson)} for ${lesson.project ? 'this project' : 'every project'}${old ? `, in place of ${quotedTitle(old)}` : ''}`;
  if (doubt) {
    if (lesson.status !== 'review') return 'The user has turned this lesson down. It is stored again only if they ask.';
    noteProposed(noteStore.vaultFolder.machine, chat.session, quote, lesson.id);
    return tell(chat, `Claude proposed ${what}. It waits for you. ${REVIEW}`, whyItWaits(doubt));
  }
  noteLookedUp(noteStore.vaultFolder.machine, chat.session, [lesson.id]);
  // Undoing it turns it down, which also brings back what it replaced.
  logChange(noteStore.vaultFolder, lesson, { action: 'remembered', automatic: false }, { status: 'rejected' });
  return tell(chat, `Casebook remembered ${what}. ${UNDO}`, await resemblance(chat, lesson));
}
