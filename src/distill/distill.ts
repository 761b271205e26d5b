import type { Turn } from '../capture/turn';
import type { Source } from '../ingest/source';
import { languageFor } from '../machine/machine';
import type { Model } from '../models/model';
import type { Change } from '../notes/change';
import type { NoteStore } from '../notes/note-store';
import type { Language } from '../text/language';
import type { VaultFolder } from '../vault/folder';
import { extract } from './extract';
import { isRoutine } from './heuristic';
import { Known } from './known';
import { toPassages, type Passage } from './passages';
import { SKIPS } from './reasons';
import { reconcile, withoutRepeats } from './reconcile';
import { selectPassages } from './select';
import { Shortlist } from './shortlist';
import { triage } from './triage';
import { verifier, type Dropped } from './verify';

export interface DistillContext {
  model: Model;
  /** Not called for a source that a gate turns away. */
  noteStore: () => Promise<NoteStore>;
  vaultFolder: VaultFolder;
  /** Skips the heuristic and triage, as saving does. */
  force?: boolean;
  /** One for a whole run analyses each note once. */
  shortlist?: Shortlist;
}

export interface Distilled {
  changes: Change[];
  /** Why the extractor was not called. */
  skipped?: string;
  dropped: Dropped[];
}

const TYPED_CHARACTERS = 200;

/** People type before or after what they paste, and pasted logs and code are English in any conversation. */
function typedPart({ text }: Turn): string {
  const lines = text.trim().split('\n');
  return `${lines[0]?.slice(0, TYPED_CHARACTERS)} ${lines.at(-1)?.slice(-TYPED_CHARACTERS)}`;
}

function languageOf({ turns }: Source, { machine }: VaultFolder): Language {
  const typed = turns.filter(({ speaker }) => speaker === 'user').map(typedPart);
  return languageFor(machine, (typed.length > 0 ? typed : turns.map(({ text }) => text)).join('\n'));
}

/** Triage names whole ranges, with the routine work inside them, so the free selection applies to it as well. */
async function worthReading(passages: Passage[], { vaultFolder, model }: DistillContext): Promise<Passage[]> {
  const selected = await selectPassages(passages);
  if (!vaultFolder.machine.config.triage) return selected;
  const named = new Set((await triage(passages, model)).map(({ number }) => number));
  return selected.filter(({ number }) => named.has(number));
}

const skip = (skipped: string): Distilled => ({ changes: [], skipped, dropped: [] });

/** Decides what a source teaches. It writes nothing, so a failure at any step leaves the source to be tried again. */
export async function distillSource(source: Source, context: DistillContext): Promise<Distilled> {
  const { model, vaultFolder, force, shortlist = new Shortlist() } = context;
  let passages = await toPassages(source.turns);
  if (passages.length === 0) return skip(SKIPS.empty);
  if (!force && source.arrival !== 'saved') {
    if (isRoutine(source.turns)) return skip(SKIPS.routine);
    passages = await worthReading(passages, context);
    if (passages.length === 0) return skip(SKIPS.triage);
  }

  const language = languageOf(source, vaultFolder);
  const noteStore = await context.noteStore();
  const known = new Known(source, noteStore, shortlist);
  const replies = await extract(passages, known, model, { language, os: source.os });
  if (replies.flat().length === 0) return { changes: [], dropped: [] };

  const project = source.project === undefined ? undefined : noteStore.projects.find(source.project);
  const verify = verifier({ source, project, language });
  const verified = replies.map((candidates) => candidates.map(verify));
  const findings = verified.map((outcomes) => outcomes.filter((outcome) => 'draft' in outcome));
  const result: Distilled = { changes: [], dropped: verified.flat().filter((outcome) => 'reason' in outcome) };
  for (const finding of withoutRepeats(findings)) {
    const outcome = await reconcile(finding, known);
    if (Array.isArray(outcome)) result.changes.push(...outcome);
    else result.dropped.push(outcome);
  }
  return result;
}
