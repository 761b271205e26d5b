// Learns from the sessions that Claude Code has kept, before it deletes them.
import { captureTranscripts } from '../capture/capture';
import { openSliceContext } from '../capture/captured';
import { listPending } from '../capture/pending';
import { cutSlices, type Cut, type SliceContext } from '../capture/slice/slicer';
import { listTranscripts } from '../capture/transcript/listing';
import { TranscriptReader } from '../capture/transcript/reader';
import { loadIfUnchanged } from '../ingest/raw/load-source';
import { scanRaw, type SourceEntry } from '../ingest/scan';
import { codeOf } from '../text/errors';
import type { WritableVaultFolder } from '../vault/writer';
import { forecastCost } from './forecast';
import { readSourceRecords } from './queue/history';
import { isWaiting, planQueue, type Queued } from './queue/plan';
import { writeSetAside } from './queue/set-aside';
import { asBackfill } from './runner/lock';
import { runQueue, type RunOptions, type RunReport } from './runner/run';

export interface PastProject {
  /** Empty for sessions that do not say where they ran. */
  key: string;
  sessions: number;
  /** Dollars, if triage turns nothing away. */
  cost: number;
}

export interface PastSessions {
  /** The most costly first. */
  projects: PastProject[];
  sessions: number;
  cost: number;
  /** Slices that an earlier backfill copied and did not get to. They are included above. */
  unfinished: number;
  /** The keys of the projects that it was working on, without those that the user has switched off since. */
  begun: string[];
}

type Progress = Pick<RunOptions, 'signal' | 'onProgress'>;

export interface BackfillOptions extends Progress, Pick<RunOptions, 'abandon' | 'apiKey' | 'fetch' | 'noteStore'> {
  /** Dollars for this run alone, apart from the daily cap. */
  budget: number;
  /** Keys as `listPastSessions` gives them; by default, all. */
  projects?: string[];
}

/** Each call reserves its worst case first, so a budget of just the estimate would stop short of the last sessions. */
export const budgetFor = (estimate: number): number => Math.ceil(estimate * 1.25 + 0.5);

type Forecast = Pick<SourceEntry, 'project' | 'sessionId'> & { cost: number };

async function* cutsOf(transcript: string, context: SliceContext): AsyncGenerator<Cut> {
  try {
    yield* cutSlices(new TranscriptReader(transcript, context.optOuts), context);
  } catch (error) {
    // Claude Code may delete a transcript at any moment, and one that is gone must not hide the others.
    if (!codeOf(error)) throw error;
  }
}

/** Oldest first. A session that is still pending is left to live capture. */
async function pastTranscripts({ machine }: WritableVaultFolder): Promise<string[]> {
  const pending = new Set(listPending(machine).map(({ transcript }) => transcript));
  return (await listTranscripts(machine)).flatMap(({ path }) => (pending.has(path) ? [] : path)).reverse();
}

async function unfinishedSlices(vaultFolder: WritableVaultFolder): Promise<Queued[]> {
  const { sources } = await scanRaw(vaultFolder);
  return planQueue(vaultFolder, sources, await readSourceRecords(vaultFolder)).filter(
    ({ entry, obstacle }) => entry.arrival === 'backfill' && obstacle !== 'other-device',
  );
}

/** What a backfill would read and cost, by project. It calls no model and writes no slice. */
export async function listPastSessions(
  vaultFolder: WritableVaultFolder,
  { signal, onProgress }: Progress = {},
): Promise<PastSessions> {
  const unfinished = await unfinishedSlices(vaultFolder);
  const slices: Forecast[] = [];
  async function add({ project, sessionId }: Omit<Forecast, 'cost'>, turns: Cut['turns'] = []): Promise<void> {
    signal?.throwIfAborted();
    slices.push({ project, sessionId, cost: await forecastCost(vaultFolder.machine.config, turns) });
  }
  for (const { entry } of unfinished) await add(entry, (await loadIfUnchanged(vaultFolder, entry))?.turns);
  const context = await openSliceContext(vaultFolder);
  const transcripts = await pastTranscripts(vaultFolder);
  for (const [done, transcript] of transcripts.entries()) {
    signal?.throwIfAborted();
    for await (const cut of cutsOf(transcript, context)) await add(cut, cut.turns);
    onProgress?.(done + 1, transcripts.length);
  }

  const totalOf = (some: Forecast[]): Omit<PastProject, 'key'> => ({
    sessions: new Set(some.map(({ sessionId }) => sessionId)).size,
    cost: some.reduce((sum, { cost }) => sum + cost, 0),
  });
  const projects = [...new Set(slices.map(({ project = '' }) => project))]
    .map((key) => ({ key, ...totalOf(slices.filter(({ project = '' }) => project === key)) }))
    .sort((a, b) => b.cost - a.cost);
  const waiting = unfinished.filter(isWaiting);
  const begun = [...new Set(waiting.map(({ entry }) => entry.project ?? ''))];
  return { projects, ...totalOf(slices), unfinished: waiting.length, begun };
}

/** The copied slices of every other project stop waiting, until a later backfill chooses them. Returns the chosen ones. */
export async function keepOnly(
  vaultFolder: WritableVaultFolder,
  isChosen: (entry: SourceEntry) => boolean,
): Promise<SourceEntry[]> {
  const unfinished = (await unfinishedSlices(vaultFolder)).map(({ entry }) => entry);
  const declined = unfinished.filter((entry) => !isChosen(entry)).map(({ hash }) => hash);
  writeSetAside(vaultFolder.machine, 'declined', declined);
  return unfinished.filter(isChosen);
}

async function copyAndDistil(
  vaultFolder: WritableVaultFolder,
  { budget, projects, ...options }: BackfillOptions,
): Promise<RunReport> {
  const isChosen = ({ project = '' }: Pick<Forecast, 'project'>): boolean => projects?.includes(project) ?? true;
  let transcripts = await pastTranscripts(vaultFolder);
  if (projects) {
    const context = await openSliceContext(vaultFolder);
    const chosen = new Set<string>();
    for (const transcript of transcripts) {
      if (options.signal?.aborted) break;
      for await (const cut of cutsOf(transcript, context)) if (isChosen(cut)) chosen.add(transcript);
    }
    transcripts = [...chosen];
  }
  await captureTranscripts(vaultFolder, transcripts, { arrival: 'backfill', signal: options.signal });
  const only = (await keepOnly(vaultFolder, isChosen)).map(({ path }) => path);
  return runQueue(vaultFolder, { ...options, backfillBudget: budget, only });
}

/**
 * Copies past sessions to `raw/`, which is free and saves them from Claude Code's clean-up, and then distils them,
 * oldest first. Stopped at any point, it goes on from there the next time.
 */
export const backfill = (vaultFolder: WritableVaultFolder, options: BackfillOptions): Promise<RunReport> =>
  asBackfill(vaultFolder.machine, () => copyAndDistil(vaultFolder, options));
