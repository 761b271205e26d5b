import type { Language } from '../text/language';
import type { Doubt } from './doubts';
import type { Confidence, Lesson } from './lesson';

type Carried =
  | 'kind'
  | 'title'
  | 'category'
  | 'learnedIn'
  | 'platform'
  | 'avoid'
  | 'error'
  | 'appliesWhen'
  | 'entities'
  | 'files'
  | 'topics';

/** A lesson that has no note yet. All text is plain and redacted; writing makes it inert. */
export interface Draft
  extends Pick<Lesson, Carried>, Partial<Pick<Lesson, 'machine' | 'agent' | 'avoidIn' | 'before'>> {
  language: Language;
  confidence: Confidence;
  /** A gotcha has the first four and the other kinds the last three. `text` is a ready body, without labels. */
  sections: Partial<Record<'symptom' | 'trap' | 'cause' | 'workaround' | 'fact' | 'why' | 'how' | 'text', string>>;
  /** A project's key or name. Undefined means every project. */
  project?: string;
  /** When set, the note is unconfirmed or waits in the inbox, for this reason. */
  reviewReason?: string;
}

export interface Evidence {
  quote?: string;
  /** The source's path, when there is one. */
  source?: string;
  /** The source's hash. The same evidence is never counted twice, also when a crash replays it. */
  hash: string;
  /** A hash that the sources of one session share. */
  session?: string;
  /** When the source took place, in ISO 8601. */
  date: string;
  /** The source's project, by key or name. */
  project?: string;
}

/** What distilling decides and the note store carries out. Applying a change twice is the same as applying it once. */
export type Change =
  /**
   * An active draft supersedes `replaces` at once; one that waits for review does so when it is accepted.
   * One that `refines` it also takes over its sources. `earlier` are other sessions that met it.
   */
  | { type: 'add'; draft: Draft; evidence: Evidence; earlier?: Evidence[]; replaces?: Lesson; refines?: boolean }
  /** A repeat from a second project leaves the note as it is, and proposes a global lesson in the inbox. */
  | { type: 'repeat'; lesson: Lesson; evidence: Evidence; doubt?: Doubt };
