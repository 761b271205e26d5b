import type { Turn } from '../capture/turn';
import type { ProjectHistory, Shown } from '../history/recurrences';
import type { Source } from '../ingest/source';
import { languageFor } from '../machine/machine';
import type { Model } from '../models/model';
import type { Change } from '../notes/change';
import type { NoteStore } from '../notes/note-store';
import { LANGUAGES, type Language } from '../text/language';
import type { VaultFolder } from '../vault/folder';
import { compareWithUnseen } from './compare';
import { extract } from './extract';
import { isRoutine } from './heuristic';
import { Known } from './known';
import { toPassages, type Passage } from './passages';
import type { Skip } from './reasons';
import { reconcile, withoutRepeats } from './reconcile';
import { NOTHING_RECURRING, recurringIn, type Recurring } from './recurring/section';
import { recurringVerifier } from './recurring/verify';
import { selectPassages } from './select';
import { triage } from './triage';
import { verifier, type Dropped, type Verified } from './verify';

export interface DistillContext {
  model: Model;
  /** Not called for a source that a gate turns away. */
  noteStore: () => Promise<NoteStore>;
  vaultFolder: VaultFolder;
  /** Skips the heuristic and triage, as saving does. */
  force?: boolean;
  /** The other sessions of a source's project, in which to look for what recurs. */
  earlier?: (source: Source) => Promise<ProjectHistory | undefined>;
}

export interface Distilled {
  changes: Change[];
  /** Why the extractor read none of it, beyond what recurs. */
  skipped?: Skip;
  dropped: Dropped[];
  /** What it was shown as recurring. */
  shown?: Shown;
}

const TYPED_CHARACTERS = 200;
/** Enough of a document to tell its language. */
const SAMPLE_CHARACTERS = 100_000;

/** People type before or after what they paste, and pasted logs and code are English in any conversation. */
function typedPart({ text }: Turn): string {
  const lines = text.trim().split('\n');
  return `${lines[0]?.slice(0, TYPED_CHARACTERS)} ${lines.at(-1)?.slice(-TYPED_CHARACTERS)}`;
}

/** The language of a note's labels. */
function languageOf({ turns }: Source, { machine }: VaultFolder): Language {
  const typed = turns.filter(({ speaker }) => speaker === 'user').map(typedPart);
  return languageFor(
    machine,
    (typed.length > 0 ? typed : turns.map(({ text }) => text.slice(0, SAMPLE_CHARACTERS))).join('\n'),
  );
}

/** English is also what any unknown language is taken for, so it is asked for only if the user chose it. */
function languageToAskFor(language: Language, { machine: { config, env } }: VaultFolder): Language | undefined {
  const isChosen = LANGUAGES.some((one) => one === config.language || one === env.CASEBOOK_LANG);
  return isChosen || language !== 'en' ? language : undefined;
}

/** The selection without a model also trims what triage names. All that the user said stays: a rule may be anywhere in it. */
async function worthReading(passages: Passage[], { vaultFolder, model }: DistillContext): Promise<Passage[]> {
  const selected = await selectPassages(passages);
  if (!vaultFolder.machine.config.triage) return selected;
  const named = new Set((await triage(passages, model)).map(({ number }) => number));
  return named.size === 0 ? [] : selected.filter(({ number, turn }) => named.has(number) || turn.speaker === 'user');
}

/** The passages for the extractor, or why it is to read none. */
async function admit(source: Source, context: DistillContext): Promise<{ passages: Passage[]; skipped?: Skip }> {
  const all = await toPassages(source.turns);
  if (all.length === 0) return { passages: [], skipped: 'empty' };
  if (context.force || source.arrival === 'saved') return { passages: all };
  if (isRoutine(source.turns)) return { passages: [], skipped: 'routine' };
  const passages = await worthReading(all, context);
  return { passages, skipped: passages.length === 0 ? 'triage' : undefined };
}

async function recurringOf(
  source: Source,
  passages: Passage[],
  { earlier, noteStore, model }: DistillContext,
): Promise<Recurring> {
  const history = await earlier?.(source);
  if (!history) return NOTHING_RECURRING;
  return recurringIn(source, {
    history,
    lessons: async () => new Known(source, await noteStore()).settled(),
    sent: new Set(passages.map(({ turn }) => turn)),
    maxInputCharacters: model.maxInputCharacters,
  });
}

/** Decides what a source teaches. It writes nothing, so a failure at any step leaves the source to be tried again. */
export async function distillSource(source: Source, context: DistillContext): Promise<Distilled> {
  const { model, vaultFolder } = context;
  const { passages, skipped } = await admit(source, context);
  const recurring = await recurringOf(source, passages, context);
  const result: Distilled = { changes: [], skipped, dropped: [], shown: recurring.shown };
  if (skipped && !recurring.section) return result;

  const language = languageOf(source, vaultFolder);
  const noteStore = await context.noteStore();
  const known = new Known(source, noteStore);
  const setting = { language: languageToAskFor(language, vaultFolder), os: source.os, tool: source.source };
  const extracted = await extract(passages, known, model, setting, recurring.section);
  if (extracted.length === 0) return result;

  const project = source.project === undefined ? undefined : noteStore.projects.find(source.project);
  const verify = recurringVerifier(source, recurring, (one) =>
    verifier({ source: one, project, language, device: known.device }),
  );
  const findings: Verified[] = [];
  for (const outcome of extracted.map(verify)) {
    if ('draft' in outcome) findings.push(outcome);
    else result.dropped.push(outcome);
  }
  for (const finding of withoutRepeats(await compareWithUnseen(findings, known, model))) {
    const outcome = await reconcile(finding, known);
    if (Array.isArray(outcome)) result.changes.push(...outcome);
    else result.dropped.push(outcome);
  }
  return result;
}
