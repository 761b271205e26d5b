import { withoutColours } from '../capture/slice/failure';
import { localDay } from '../text/dates';
import { CasebookError } from '../text/errors';
import { inert, plain } from '../text/inert';
import { redactNote } from '../text/redact';
import { clip, oneLine } from '../text/shorten';
import { packBookkeeping } from '../vault/bookkeeping';
import { FORMAT } from '../vault/folder';
import { freePath } from '../vault/file-name';
import { formatMarkdown, type Properties } from '../vault/frontmatter';
import { statFile } from '../vault/listing';
import type { Draft } from './change';
import { undecidedStatus } from './doubts';
import type { Lesson } from './lesson';
import type { NoteStore } from './note-store';
import { checksumOf, parseBody } from './format/note-body';
import { confidentialHome, projectFor, scopeProperties } from './project/scope';
import { tagsOf } from './format/tags';

const MAX_TITLE = 80;

/** What a note's properties are made from. A draft has all of it, and so has a lesson. */
export type Traits = Pick<Draft, 'kind' | 'title'> & Partial<Omit<Draft, 'sections' | 'language'>>;

export interface NewNote {
  id: string;
  traits: Traits;
  body: string;
  /** The user's own words get no checksum, so that they count as edited from the start. */
  byUser: boolean;
  /** Properties that come from elsewhere than the traits: dates, sources and links. */
  extra?: Properties;
}

/** A title for text that has none: its first sentence. */
export function titleFrom(text: string): string {
  const [line = ''] = plain(text)
    .trim()
    .replace(/^(?:#{1,6}|[-*>])[ \t]+/, '')
    .split('\n', 1);
  const [sentence = ''] = oneLine(line.slice(0, MAX_TITLE * 4)).split(/(?<=\S{4}[.!?])\s|(?<=[다요]\.)\s|(?<=。)/, 1);
  return clip(sentence.replace(/[.。]$/, ''), MAX_TITLE) || 'Untitled';
}

export const datedProperties = (date: Date): Properties => ({ created: localDay(date), last_seen: date.toISOString() });

const inertLine = (text: string | undefined): string | undefined => inert(oneLine(text ?? '')) || undefined;
const inertLines = (items: string[] = []): string[] => [...new Set(items.flatMap((item) => inertLine(item) ?? []))];

/** Writes a whole note in one step, after its project's hub. Call it inside `exclusively`. */
export async function createNote(noteStore: NoteStore, { id, traits, body, byUser, extra }: NewNote): Promise<Lesson> {
  const { kind, learnedIn } = traits;
  const status = undecidedStatus(traits);
  const project = traits.project ? await projectFor(noteStore, traits.project) : confidentialHome(noteStore, learnedIn);
  const avoid = inertLines(traits.avoid);
  const { heading = '', text } = parseBody(withoutColours(body.normalize('NFC')));
  const wording = {
    title: redactNote(heading),
    text: redactNote(text),
    avoid: avoid.map((item) => redactNote(plain(item).normalize('NFC'))),
  };
  // What a person reads comes first, then what brings the lesson back.
  const properties = packBookkeeping({
    kind,
    status,
    review_reason: inertLine(traits.reviewReason),
    ...scopeProperties(noteStore, project, learnedIn),
    platform: traits.platform,
    machine: traits.machine,
    agent: traits.agent,
    tags: tagsOf({ kind, status }),
    topics: inertLines(traits.topics),
    ...extra,
    avoid,
    avoid_in: inertLines(traits.avoidIn),
    before: inertLines(traits.before),
    error: inertLine(traits.error),
    files: inertLines(traits.files),
    applies_when: inertLines(traits.appliesWhen),
    entities: inertLines(traits.entities),
    category: traits.category,
    confidence: traits.confidence,
    learned_in: learnedIn && inert(learnedIn),
    id,
    checksum: byUser ? undefined : checksumOf(wording),
    casebook: FORMAT,
  });
  const path = freePath(
    'notes',
    traits.title,
    (file) => noteStore.has(file) || statFile(noteStore.vaultFolder, file) !== undefined,
  );
  const lesson = await noteStore.write(path, (present) => present ?? formatMarkdown({ properties, body }));
  if (lesson?.id !== id) throw new CasebookError('not-written', `${path} could not be written. Try again.`);
  return lesson;
}
