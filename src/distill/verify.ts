import type { Source } from '../ingest/source';
import type { Draft } from '../notes/change';
import type { Lesson } from '../notes/lesson';
import type { Project } from '../notes/projects';
import type { Language } from '../text/language';
import { holdsSecret } from '../text/redact';
import { clip } from '../text/shorten';
import { wordingOf, type Candidate } from './candidate';
import { isBareClaim, proceedingsOf, ruleOnGrounds } from './grounds';
import { saying, unwrapped } from './quote';
import { REFUSALS, type Doubt, type Refusal } from './reasons';
import { alwaysFailed } from './recovery';
import { isProjectOnly, platformInTitle, projectDetails } from './scope';

const LONGEST = { title: 140, section: 800, quote: 400, phrase: 200 };
const MOST = { avoid: 3, triggers: 3, entities: 8, files: 6, topics: 3 };

/** A candidate that the source bears out, at least well enough to be reviewed. */
export interface Finding {
  draft: Draft;
  quote: string;
  doubt?: Doubt;
  /** It names the project's paths, hosts or people, or the project is confidential: it may never become global. */
  staysHome: boolean;
  /** It rests on the assistant's word alone. */
  isBareClaim: boolean;
  repeats?: Lesson;
  replaces?: Lesson;
}

export interface Dropped {
  title: string;
  reason: string;
}

export const dropped = (title: string, refusal: Refusal): Dropped => ({ title, reason: REFUSALS[refusal] });

function sectionsOf({ kind, symptom, fact, why, how }: Candidate): Draft['sections'] {
  const sections = kind === 'gotcha' ? { symptom, trap: fact, cause: why, workaround: how } : { fact, why, how };
  return Object.fromEntries(
    Object.entries(sections).flatMap(([name, text]) => (text ? [[name, clip(text, LONGEST.section)]] : [])),
  );
}

function hasSecret(candidate: Candidate): boolean {
  const { quote, error = '', avoid, triggers, entities, files, topics } = candidate;
  return [wordingOf(candidate), quote, error, ...avoid, ...triggers, ...entities, ...files, ...topics].some(
    holdsSecret,
  );
}

/** Relative to the project's root; undefined for a path that leaves it. */
function insideProject(file: string, { project }: Source): string | undefined {
  const path = file.replaceAll('\\', '/').replace(`${project}/`, '').replace(/^\.\//, '');
  return /^[/~]|^[a-z]:|(?:^|\/)\.\.\//i.test(path) ? undefined : path;
}

export interface Origin {
  source: Source;
  project: Project | undefined;
  language: Language;
}

/** Checks each candidate against its source. Whatever the source does not show is dropped, or waits for review. */
export function verifier({ source, project, language }: Origin): (candidate: Candidate) => Finding | Dropped {
  const proceedings = proceedingsOf(source.turns);
  const isShown = (words: string): boolean => saying(proceedings.said, words).length > 0;
  const namesProject = projectDetails(source, project);

  return (proposed) => {
    const candidate = { ...proposed, quote: unwrapped(proceedings.said, proposed.quote) };
    if (hasSecret(candidate)) return dropped('(withheld)', 'secret');
    const title = clip(candidate.title, LONGEST.title);
    if (!title) return dropped('(untitled)', 'untitled');
    if (candidate.confidence === 'low') return dropped(title, 'low');
    const { refusal, doubt } = ruleOnGrounds(candidate, proceedings);
    if (refusal) return dropped(title, refusal);

    const staysHome = isProjectOnly(source, project) || namesProject(wordingOf(candidate));
    const isGlobal = candidate.scope === 'global' && !staysHome;
    const mayTravel = (phrase: string): boolean =>
      phrase.length <= LONGEST.phrase && !(isGlobal && namesProject(phrase));
    const { error } = candidate;
    const files = candidate.files.flatMap((file) => insideProject(file, source) ?? []);
    const draft: Draft = {
      kind: candidate.kind,
      title,
      language,
      confidence: candidate.confidence,
      category: candidate.category,
      sections: sectionsOf(candidate),
      project: isGlobal ? undefined : source.project,
      learnedIn: source.project,
      platform: candidate.platform ?? platformInTitle(title, source),
      avoid: candidate.avoid
        .filter((start) => mayTravel(start) && alwaysFailed(start, source.turns))
        .slice(0, MOST.avoid),
      error: error && mayTravel(error) && isShown(error) ? error : undefined,
      triggers: candidate.triggers.filter(mayTravel).slice(0, MOST.triggers),
      entities: candidate.entities.filter(mayTravel).slice(0, MOST.entities),
      files: files.filter((file) => isShown(file) || isShown(file.replaceAll('/', '\\'))).slice(0, MOST.files),
      topics: candidate.topics.filter(mayTravel).slice(0, MOST.topics),
    };
    const unsure = candidate.confidence === 'medium' ? 'medium' : undefined;
    return {
      draft,
      quote: clip(candidate.quote, LONGEST.quote),
      doubt: doubt ?? (source.project ? unsure : 'noProject'),
      staysHome,
      isBareClaim: isBareClaim(candidate.quote, proceedings),
      repeats: candidate.repeats,
      replaces: candidate.replaces,
    };
  };
}
