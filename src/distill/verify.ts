import type { Source } from '../ingest/source';
import type { Draft } from '../notes/change';
import { isUnsure, type Doubt } from '../notes/doubts';
import { AGENTS } from '../machine/agents';
import type { Project } from '../notes/projects';
import type { Language } from '../text/language';
import { holdsSecret, noteHoldsSecret, redactNote } from '../text/redact';
import { clip } from '../text/shorten';
import { asChoice } from '../vault/values';
import { candidateText, type Candidate } from './candidate';
import { isBareClaim, factsOf, checkQuote } from './check-quote';
import { guardFolders } from './guard-folders';
import { saying, unwrapped } from './quote';
import type { Refusal } from './reasons';
import { alwaysFailed } from './recovery';
import { isProjectOnly, platformInTitle, projectDetails } from './scope';

const LONGEST = { title: 140, section: 800, quote: 400, phrase: 200 };
const MOST = { avoid: 3, before: 3, appliesWhen: 3, entities: 8, files: 6, topics: 3 };

/** A candidate that the source supports, at least well enough to be reviewed. */
export interface Verified extends Pick<Candidate, 'match' | 'shown'> {
  draft: Draft;
  quote: string;
  doubt?: Doubt;
  /** Sources of earlier sessions that met it too. */
  alsoIn?: Source[];
  /** It names the project's paths, hosts or people, or the project is confidential: it may never become global. */
  projectOnly: boolean;
  /** It rests on the assistant's word alone. */
  isBareClaim: boolean;
  /** Nobody but the assistant said the quote. */
  isAssistants: boolean;
}

export interface Dropped {
  title: string;
  reason: Refusal;
}

export const dropped = (title: string, reason: Refusal): Dropped => ({ title, reason });

function sectionsOf({ kind, symptom, fact, why, how }: Candidate): Draft['sections'] {
  const sections: Record<string, string> =
    kind === 'gotcha' ? { symptom, trap: fact, cause: why, workaround: how } : { fact, why, how };
  return Object.fromEntries(
    Object.entries(sections).flatMap(([name, text]) => (text ? [[name, clip(text, LONGEST.section)]] : [])),
  );
}

function hasSecret(candidate: Candidate): boolean {
  const { quote, error, avoid, before, appliesWhen, entities, files, topics } = candidate;
  return (
    noteHoldsSecret(candidateText(candidate)) ||
    [quote, error ?? '', ...avoid, ...before, ...appliesWhen, ...entities, ...files, ...topics].some(holdsSecret)
  );
}

/** Relative to the project's root; undefined for a path that leaves it. */
function insideProject(file: string, { project }: Source): string | undefined {
  const path = file.replaceAll('\\', '/').replace(`${project}/`, '').replace(/^\.\//, '');
  return /^[/~]|^[a-z]:|(?:^|\/)\.\.\//i.test(path) ? undefined : path;
}

export interface VerifyContext {
  source: Source;
  project: Project | undefined;
  language: Language;
  /** The machine on which the source took place. */
  device: string;
}

/** A doubt about trust comes first, because a repeat in another session does not remove it. */
function mainDoubt(aboutQuote: Doubt | undefined, { confidence }: Candidate, { project }: Source): Doubt | undefined {
  if (aboutQuote && !isUnsure(aboutQuote)) return aboutQuote;
  if (!project) return 'noProject';
  return aboutQuote ?? (confidence === 'medium' ? 'medium' : undefined);
}

/** Checks each candidate against its source. Whatever the source does not show is dropped, or doubted. */
export function verifier({
  source,
  project,
  language,
  device,
}: VerifyContext): (candidate: Candidate) => Verified | Dropped {
  const facts = factsOf(source.turns);
  const isShown = (words: string): boolean => saying(facts.said, words).length > 0;
  const namesProject = projectDetails(source, project);

  return (proposed) => {
    const candidate = { ...proposed, quote: unwrapped(facts.said, proposed.quote) };
    if (hasSecret(candidate)) return dropped('(withheld)', 'secret');
    const title = clip(candidate.title, LONGEST.title);
    if (!title) return dropped('(untitled)', 'untitled');
    if (candidate.confidence === 'low') return dropped(title, 'low');
    const { refusal, doubt } = checkQuote(candidate, facts);
    if (refusal) return dropped(title, refusal);

    const projectOnly = isProjectOnly(source, project) || namesProject(candidateText(candidate));
    const { match, shown, scope } = candidate;
    const refinesGlobal = match?.relation === 'refines' && match.lesson.project === undefined;
    const isGlobal = (scope !== 'project' || refinesGlobal) && !projectOnly;
    const isSafe = (phrase: string): boolean =>
      phrase.length <= LONGEST.phrase && !noteHoldsSecret(phrase) && !(isGlobal && namesProject(phrase));
    const { error } = candidate;
    const files = candidate.files.flatMap((file) => insideProject(file, source) ?? []);
    const avoid = candidate.avoid
      .filter((start) => isSafe(start) && alwaysFailed(start, source.turns))
      .slice(0, MOST.avoid);
    const draft: Draft = {
      kind: candidate.kind,
      title,
      language,
      confidence: candidate.confidence,
      category: candidate.category ?? undefined,
      sections: sectionsOf(candidate),
      project: isGlobal ? undefined : source.project,
      learnedIn: source.project,
      platform: candidate.platform ?? platformInTitle(title, source),
      machine: scope === 'machine' ? device : undefined,
      agent: candidate.aboutAgent ? asChoice(source.source, AGENTS) : undefined,
      before: candidate.before.filter(isSafe).slice(0, MOST.before),
      avoid,
      avoidIn: isGlobal ? [] : guardFolders(avoid, source),
      error: error && isSafe(error) && isShown(error) ? error : undefined,
      appliesWhen: candidate.appliesWhen.filter(isSafe).slice(0, MOST.appliesWhen),
      entities: candidate.entities.filter(isSafe).slice(0, MOST.entities),
      files: files.filter((file) => isShown(file) || isShown(file.replaceAll('/', '\\'))).slice(0, MOST.files),
      topics: candidate.topics.filter(isSafe).slice(0, MOST.topics),
    };
    return {
      draft,
      // A long hexadecimal word in output may be a key or a hash. The lesson is kept without it.
      quote: clip(redactNote(candidate.quote), LONGEST.quote),
      doubt: mainDoubt(doubt, candidate, source),
      projectOnly,
      isBareClaim: isBareClaim(candidate.quote, facts),
      isAssistants: saying(facts.said, candidate.quote).every(({ turn }) => turn.speaker === 'assistant'),
      match,
      shown,
    };
  };
}
