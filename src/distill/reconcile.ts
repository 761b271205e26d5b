import type { Source } from '../ingest/source';
import type { Change, Draft, Evidence } from '../notes/change';
import { doubtOf, hasLapsed, isUnsure, reasonFor, type Doubt } from '../notes/doubts';
import { isRecallable, type Lesson } from '../notes/lesson';
import { contentHash } from '../text/hash';
import type { Match } from './candidate';
import type { Known } from './known';
import { echoes, gistOf, hasSameTitle, isAlike } from './likeness';
import { dropped, type Dropped, type Verified } from './verify';

type Outcome = Change[] | Dropped;

/** Doubts about where one source had a lesson from. The same lesson from a better source takes the note's place. */
const FOR_WANT_OF_PROOF: (Doubt | undefined)[] = ['page', 'retold', 'noProject'];

/** Of each list of a refined lesson, so that it does not come to match everything. */
const MOST_CARRIED = 8;

/** One finding for each lesson, the best proven: a reply may repeat itself, and the parts of a long source overlap. */
export function withoutRepeats(findings: Verified[]): Verified[] {
  const isRepeat = ({ match }: Verified): boolean => match?.relation === 'repeats';
  const areOneLesson = (a: Verified, b: Verified): boolean =>
    hasSameTitle(gistOf(a), gistOf(b)) ||
    (a.match !== undefined && a.match.lesson === b.match?.lesson && (isRepeat(a) || isRepeat(b)));
  const worth = (finding: Verified): number =>
    Number(!finding.doubt) + 2 * Number(!!finding.match && !isRepeat(finding));
  const kept: Verified[] = [];
  for (const finding of findings) {
    const at = kept.findIndex((other) => areOneLesson(finding, other));
    if (at < 0) kept.push(finding);
    else if (worth(finding) > worth(kept[at]!)) kept[at] = finding;
  }
  return kept;
}

/** The slices of one session share it, and so do the versions of one file. */
export const sessionHash = ({ sessionId, path }: Pick<Source, 'sessionId' | 'path'>): string =>
  contentHash(sessionId ?? path);

function evidenceOf(source: Source, quote?: string): Evidence {
  const { path, hash, date, project } = source;
  return { quote, source: path, hash, session: sessionHash(source), date, project };
}

const predates = ({ date }: Source, { seenAt = 0 }: Lesson): boolean => Date.parse(date) < seenAt;

const isWaiting = (lesson: Lesson): boolean => lesson.status === 'review' || hasLapsed(lesson);

function add({ draft, quote, doubt, alsoIn }: Verified, source: Source, replaces?: Lesson): Change & { type: 'add' } {
  const reviewReason = doubt && reasonFor(doubt, draft.language);
  const earlier = alsoIn?.map((one) => evidenceOf(one));
  return { type: 'add', draft: { ...draft, reviewReason }, evidence: evidenceOf(source, quote), earlier, replaces };
}

/** A quote that is in doubt is left out, because a note's quotes are served. */
const repeat = ({ quote, doubt }: Verified, source: Source, lesson: Lesson): Change => ({
  type: 'repeat',
  lesson,
  evidence: evidenceOf(source, doubt && doubt !== 'medium' ? undefined : quote),
  doubt,
});

/** A doubt about trust is the one that the user needs to see. */
const doubting = (finding: Verified, doubt: Doubt | undefined): Verified =>
  finding.doubt && !isUnsure(finding.doubt) ? finding : { ...finding, doubt: doubt ?? finding.doubt };

function doubtAboutReplacing(old: Lesson, { draft, doubt }: Verified, known: Known): Doubt | undefined {
  if (old.edited) return 'usersNote';
  if (old.status !== 'active') return undefined;
  if (!known.isOwn(old) || old.platform !== draft.platform) return 'wider';
  return doubt && 'conflict';
}

function replace(old: Lesson, finding: Verified, known: Known): Outcome {
  if (predates(known.source, old)) return dropped(finding.draft.title, 'outdated');
  // Earlier sessions on this subject are evidence for the old lesson, not for the one that contradicts it.
  const alone = { ...finding, alsoIn: undefined };
  return [add(doubting(alone, doubtAboutReplacing(old, finding, known)), known.source, old)];
}

/** The fuller lesson applies where the old one did, and is still found and guarded as that one was. */
function refined(old: Lesson, { draft }: Verified): Draft {
  const { project, platform, machine, agent } = old;
  const both = (name: 'appliesWhen' | 'entities' | 'files' | 'before'): string[] =>
    [...new Set([...old[name], ...(draft[name] ?? [])])].slice(0, MOST_CARRIED);
  return {
    ...draft,
    ...{ project, platform, machine, agent },
    ...(draft.avoid.length === 0 && { avoid: old.avoid, avoidIn: old.avoidIn }),
    ...{ appliesWhen: both('appliesWhen'), entities: both('entities'), files: both('files'), before: both('before') },
    error: old.error ?? draft.error,
  };
}

function refine(old: Lesson, finding: Verified, known: Known): Outcome {
  const { source } = known;
  // What is not proven, or is older than the note, does not change a lesson that is in use.
  if (predates(source, old) || (finding.doubt && old.status === 'active')) return [repeat(finding, source, old)];
  if (old.edited) return [add(doubting(finding, 'usersNote'), source, old)];
  const isTaughtHere = known.isOwn({ project: old.learnedIn }) && old.filing.otherSources.length === 0;
  const mayTakeOver = known.isOwn(old) || (isTaughtHere && finding.draft.project === undefined);
  if (!mayTakeOver) return [add(doubting(finding, 'wider'), source, old)];
  return [{ ...add({ ...finding, draft: refined(old, finding) }, source, old), refines: true }];
}

/** Undefined when the match changes nothing, so that the finding is a new lesson. */
function follow({ relation, lesson }: Match, finding: Verified, known: Known): Outcome | undefined {
  const { source } = known;
  const { title } = finding.draft;
  if (relation === 'replaces')
    return isRecallable(lesson) || isWaiting(lesson) ? replace(lesson, finding, known) : undefined;
  if (isRecallable(lesson)) {
    if (relation === 'refines') return refine(lesson, finding, known);
    return finding.isBareClaim ? dropped(title, 'echo') : [repeat(finding, source, lesson)];
  }
  if (isWaiting(lesson)) {
    const isUnproven = FOR_WANT_OF_PROOF.includes(doubtOf(lesson)) && !lesson.edited && lesson.replaces.length === 0;
    return [isUnproven && !finding.doubt ? add(finding, source, lesson) : repeat(finding, source, lesson)];
  }
  if (lesson.status !== 'superseded') return dropped(title, 'dismissed');
  return replace(known.successorOf(lesson) ?? lesson, doubting(finding, 'revived'), known);
}

/** A note with the finding's very title is the same lesson, unless the model says that the finding takes its place. */
function matchOf({ match }: Verified, sameTitle: Lesson[]): Match | undefined {
  const others = sameTitle.filter((lesson) => lesson !== match?.lesson);
  const waitsForSame = (lesson: Lesson): boolean =>
    isWaiting(lesson) && (!match || lesson.replaces.includes(match.lesson.id));
  const superseded = match ? undefined : others.find(({ status }) => status === 'superseded');
  const lesson = others.find(isRecallable) ?? others.find(waitsForSame) ?? superseded;
  return lesson ? { relation: 'repeats', lesson } : match;
}

/** What a finding means for the lessons that there are already. */
export async function reconcile(finding: Verified, known: Known): Promise<Outcome> {
  const { draft, quote } = finding;
  const gist = gistOf(finding);
  const relatives = await known.relativesOf(gist);
  const applying = relatives.filter((lesson) => known.applies(lesson));
  const match = matchOf(
    finding,
    applying.filter((lesson) => hasSameTitle(gist, lesson)),
  );

  const isEcho = finding.isAssistants && applying.some((lesson) => isRecallable(lesson) && echoes(quote, lesson));
  if (isEcho && match?.relation !== 'replaces') return dropped(draft.title, 'echo');
  const isRepeat = match?.relation === 'repeats' && isRecallable(match.lesson);
  if (!isRepeat && (await known.wasDismissed(gist, !draft.project))) return dropped(draft.title, 'dismissed');
  const outcome = match && follow(match, finding, known);
  if (outcome) return outcome;

  // This project gets its own note at once. The repeat proposes a global one, which the user may take days to accept.
  const mayGoGlobal = !finding.doubt && !finding.projectOnly && draft.project !== undefined;
  const elsewhere = mayGoGlobal && relatives.find((lesson) => known.isShareable(lesson) && isAlike(gist, lesson));
  return [add(finding, known.source), ...(elsewhere ? [repeat(finding, known.source, elsewhere)] : [])];
}
