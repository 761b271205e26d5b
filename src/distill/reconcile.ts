import type { Source } from '../ingest/source';
import type { Change, Draft, Evidence } from '../notes/change';
import type { Lesson } from '../notes/lesson';
import { hasLapsed } from '../notes/supersession';
import type { Known } from './known';
import { compare, echoes, type Gist, type Likeness } from './likeness';
import { awaitsProof, DOUBTS, type Doubt } from './reasons';
import { dropped, type Dropped, type Finding } from './verify';

const gistOf = ({ draft, quote }: Finding): Gist => ({
  title: draft.title,
  text: Object.values(draft.sections).join(' '),
  quotes: [quote],
  error: draft.error,
});

/** One sentence may hold two lessons. If one reply gives both, their sharing a quote does not make them one. */
function areOneLesson(a: Finding, b: Finding, inOneReply: boolean): boolean {
  if (a.repeats !== undefined && a.repeats === b.repeats) return true;
  const { title, text } = gistOf(a);
  return compare(inOneReply ? { title, text } : gistOf(a), gistOf(b)) === 'same';
}

/** One finding for each lesson, the best proven: a reply may repeat itself, and the parts of a long source overlap. */
export function withoutRepeats(replies: Finding[][]): Finding[] {
  const kept: Finding[] = [];
  for (const reply of replies) {
    for (const finding of reply) {
      const at = kept.findIndex((other) => areOneLesson(finding, other, reply.includes(other)));
      if (at < 0) kept.push(finding);
      else if (kept[at]?.doubt && !finding.doubt) kept[at] = finding;
    }
  }
  // The user changed their mind within the source, and the later word stands.
  return kept.map((finding, at) => {
    const isOverruled = kept.slice(at + 1).some((later) => compare(gistOf(finding), gistOf(later)) === 'opposed');
    return isOverruled ? { ...finding, doubt: finding.doubt ?? 'conflict' } : finding;
  });
}

const evidenceOf = ({ path, hash, date, project }: Source, quote?: string): Evidence => ({
  quote,
  source: path,
  hash,
  date,
  project,
});

const predates = ({ date }: Source, { seenAt = 0 }: Lesson): boolean => Date.parse(date) < seenAt;

function add({ draft, quote, doubt }: Finding, source: Source, replaces?: Lesson, furtherDoubt?: Doubt): Change {
  const reason = doubt ?? furtherDoubt;
  const reviewed: Draft = reason ? { ...draft, reviewReason: DOUBTS[reason][draft.language] } : draft;
  return { type: 'add', draft: reviewed, evidence: evidenceOf(source, quote), replaces };
}

/** A doubtful quote is left out, because an active note's quotes are served. */
const repeat = ({ quote, doubt }: Finding, source: Source, lesson: Lesson): Change => ({
  type: 'repeat',
  lesson,
  evidence: evidenceOf(source, doubt ? undefined : quote),
});

function doubtAboutReplacing(old: Lesson, { draft }: Finding, known: Known): Doubt | undefined {
  if (old.edited) return 'usersNote';
  return known.isOwn(old) && old.platform === draft.platform ? undefined : 'wider';
}

function supersede(old: Lesson, finding: Finding, known: Known, doubt?: Doubt): Change[] | Dropped {
  if (predates(known.source, old)) return dropped(finding.draft.title, 'outdated');
  return [add(finding, known.source, old, doubt ?? doubtAboutReplacing(old, finding, known))];
}

/** A note that waits only for want of proof gives way to the same lesson, proven. */
function meetWaiting(waiting: Lesson, finding: Finding, known: Known): Change {
  const isUnproven = awaitsProof(waiting.reviewReason) && !waiting.edited && waiting.replaces.length === 0;
  return isUnproven && !finding.doubt ? add(finding, known.source, waiting) : repeat(finding, known.source, waiting);
}

/** What a finding means for the lessons that there are already. */
export async function reconcile(finding: Finding, known: Known): Promise<Change[] | Dropped> {
  const { source } = known;
  const { draft, repeats, replaces } = finding;
  const gist = gistOf(finding);
  const relatives = (await known.relativesOf(gist)).map((lesson) => ({ lesson, likeness: compare(gist, lesson) }));
  const alike = (wanted: Likeness): Lesson[] =>
    relatives.flatMap(({ lesson, likeness }) => (likeness === wanted ? lesson : []));
  const twins = alike('same').filter((lesson) => known.applies(lesson));
  const opposed = alike('opposed').find((lesson) => lesson.status === 'active' && known.applies(lesson));

  const isEchoed = ({ lesson }: { lesson: Lesson }): boolean =>
    lesson.status === 'active' && known.applies(lesson) && echoes(finding.quote, lesson);
  if (finding.isBareClaim && !replaces && !opposed && relatives.some(isEchoed)) return dropped(draft.title, 'echo');

  const active = [...twins, repeats].find((lesson) => lesson?.status === 'active' && lesson.id !== replaces?.id);
  if (active && active.id !== opposed?.id) return [repeat(finding, source, active)];
  if (await known.wasDismissed(gist, draft.project === undefined)) return dropped(draft.title, 'dismissed');

  const waiting = twins.find((lesson) => lesson.status === 'review' || hasLapsed(lesson));
  const contradicted = replaces ?? opposed;
  if (waiting && (!contradicted || waiting.replaces.includes(contradicted.id))) {
    return [meetWaiting(waiting, finding, known)];
  }
  // Wording alone is too weak to retire a lesson by.
  if (contradicted) return supersede(contradicted, finding, known, replaces ? undefined : 'conflict');

  const superseded = twins.find(({ status }) => status === 'superseded');
  if (superseded) return supersede(known.successorOf(superseded) ?? superseded, finding, known, 'revived');

  // This project gets its own note at once. The repeat proposes a global one, which the user may take days to accept.
  const mayGoGlobal = !finding.doubt && !finding.staysHome && draft.project !== undefined;
  const elsewhere = mayGoGlobal ? alike('same').find((lesson) => known.isShareable(lesson)) : undefined;
  return [add(finding, source), ...(elsewhere ? [repeat(finding, source, elsewhere)] : [])];
}
