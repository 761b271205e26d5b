import type { VaultFolder } from '../vault/folder';
import type { Properties } from '../vault/frontmatter';
import { appendRecord, loadRecords, type Recorded } from '../vault/records';
import type { Lesson } from './lesson';

/** Enough of a lesson to know it again. */
export type Dismissed = Pick<Lesson, 'id' | 'title' | 'text' | 'project' | 'learnedIn' | 'quotes' | 'error'>;

/** The events of the `lessons` records. */
export type LessonEvent =
  /** A source taught a lesson. `wording` is a hash, which refuses the lesson if its note is gone and nobody saw it go. */
  | { event: 'cited'; id: string; wording: string; hash: string; source?: string; session?: string }
  /** A note was deleted. `wordings` are the hashes of its quotes, which are to teach nothing again. */
  | { event: 'quotes-refused'; id: string; project?: string; wordings: string[] }
  /** Only release 0.1 wrote this. */
  | ({ event: 'deleted' } & Dismissed)
  /** These notes went with their project, and nothing of their text is to be kept. */
  | { event: 'forgotten'; ids: string[] }
  /** `before` has the old values of the properties, with null for one that was not there. */
  | { event: 'changed'; change: string; id: string; action: string; automatic: boolean; before: Properties }
  | { event: 'undone'; change: string };

export type LessonRecords = Recorded<LessonEvent>[];

export const readLessonRecords = (vaultFolder: VaultFolder): Promise<LessonRecords> =>
  loadRecords<LessonEvent>(vaultFolder, 'lessons');

export const record = (vaultFolder: VaultFolder, event: LessonEvent): void =>
  void appendRecord(vaultFolder, 'lessons', event);

export const eventsOf = <Name extends LessonEvent['event']>(
  history: LessonRecords,
  name: Name,
): Extract<LessonRecords[number], { event: Name }>[] =>
  history.filter((entry): entry is Extract<LessonRecords[number], { event: Name }> => entry.event === name);

export const forgottenIds = (history: LessonRecords): Set<string> =>
  new Set(eventsOf(history, 'forgotten').flatMap(({ ids }) => ids));
