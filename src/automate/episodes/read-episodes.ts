import { readOptOuts, type OptOuts } from '../../capture/privacy/opt-outs';
import { listTranscripts } from '../../capture/transcript/listing';
import type { Machine } from '../../machine/machine';
import { pacer } from '../../machine/pace';
import { CasebookError, codeOf } from '../../text/errors';
import type { VaultFolder } from '../../vault/folder';
import { isUnchanged } from '../../vault/listing';
import { latestFirst } from '../suggestion';
import { loadCache, saveCache, type CachedEpisodes, type Extent } from './cache';
import type { Episode } from './episode';
import { loggedEpisodes } from './logged';
import { episodePlacer } from './place';
import { readTranscript, type TranscriptEpisodes } from './read-transcript';

export interface EpisodeOptions {
  promptOnly?: boolean;
  /** By default, the whole history. */
  extent?: Extent;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface EpisodeLog {
  /** In order of time. */
  episodes: Episode[];
  transcripts: number;
  /** What this run had to read of them. */
  bytesRead: number;
  /** The transcripts that could not be opened. */
  unreadable: string[];
}

/** The cost of `latest` must not grow with the history. What it has no bytes left for, its next run reads. */
const LIMITS: Record<Extent, { transcripts: number; bytes: number; prompts: number }> = {
  history: { transcripts: Infinity, bytes: Infinity, prompts: Infinity },
  latest: { transcripts: 30, bytes: 8 * 2 ** 20, prompts: 300 },
};

async function readTranscripts(
  machine: Machine,
  optOuts: OptOuts,
  { extent = 'history', signal, onProgress }: EpisodeOptions,
): Promise<{ readings: TranscriptEpisodes[]; bytesRead: number; unreadable: string[] }> {
  const pace = pacer();
  const files = (await listTranscripts(machine)).slice(0, LIMITS[extent].transcripts);
  const cache = await loadCache(machine, extent);
  const isRefused = ({ episodes: [first] }: TranscriptEpisodes): boolean =>
    first !== undefined && optOuts.refusal({ sessionId: first.session, cwd: first.root ?? '' }) !== undefined;
  const current: CachedEpisodes[] = [];
  const unreadable: string[] = [];
  let bytesRead = 0;

  for (const [done, file] of files.entries()) {
    if (signal?.aborted) throw new CasebookError('cancelled', 'The analysis was cancelled. Nothing was changed.');
    const cached = cache.get(file.transcript);
    if (cached && isUnchanged(cached.reading, { ...file, path: file.transcript }) && !isRefused(cached.reading)) {
      current.push(cached);
    } else if (bytesRead + file.size - (cached?.reading.cursor?.offset ?? 0) > LIMITS[extent].bytes) {
      if (cached && !isRefused(cached.reading)) current.push(cached);
    } else {
      try {
        const { reading, bytesRead: bytes } = await readTranscript(file, cached?.reading, optOuts, machine.config);
        current.push({ reading, line: JSON.stringify(reading) });
        bytesRead += bytes;
      } catch (error) {
        if (!codeOf(error)) throw error;
        unreadable.push(file.transcript);
      }
    }
    onProgress?.(done + 1, files.length);
    await pace();
  }
  if (bytesRead > 0 || current.length !== cache.size) saveCache(machine, extent, current);
  return { readings: current.map(({ reading }) => reading), bytesRead, unreadable };
}

/** Every transcript, and from the log the sessions that have none here: swept away, or held on another device. */
export async function readEpisodes(vaultFolder: VaultFolder, options: EpisodeOptions = {}): Promise<EpisodeLog> {
  const pace = pacer();
  const optOuts = await readOptOuts(vaultFolder);
  const place = episodePlacer(vaultFolder, optOuts);
  const { readings, ...counts } = options.promptOnly
    ? { readings: [], bytesRead: 0, unreadable: [] }
    : await readTranscripts(vaultFolder.machine, optOuts, options);

  // A fork repeats its parent's episodes under the same ids.
  const byId = new Map<string, Episode>();
  const transcribed = new Set<string>();
  for (const { transcript, episodes } of readings) {
    for (const stored of episodes) {
      const episode = place(stored, transcript);
      if (episode) byId.set(stored.id, episode);
      transcribed.add(stored.session);
    }
    await pace();
  }
  const logged = (await loggedEpisodes(vaultFolder, place, LIMITS[options.extent ?? 'history'].prompts)).filter(
    ({ session }) => !transcribed.has(session),
  );
  const transcripts = readings.filter(({ episodes }) => episodes.length > 0).length;
  return { ...counts, transcripts, episodes: latestFirst([...byId.values(), ...logged].reverse()).reverse() };
}
