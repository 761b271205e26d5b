// What was read of each transcript, a line each. It can be deleted at any time.
import fs from 'node:fs';
import { fileLines } from '../../capture/transcript/file-lines';
import { parseJson, writeAtomically } from '../../machine/files';
import { buildId, cachePath, type Machine } from '../../machine/machine';
import { pacer } from '../../machine/pace';
import type { TranscriptEpisodes } from './read-transcript';

/** The latest sessions have a small cache of their own, because they are analysed every few prompts. */
const EXTENTS = ['history', 'latest'] as const;
export type Extent = (typeof EXTENTS)[number];

export interface CachedEpisodes {
  reading: TranscriptEpisodes;
  /** As it is stored, so that an unchanged transcript is not serialised again. */
  line: string;
}

const cacheFile = (machine: Machine, extent: Extent): string => cachePath(machine, 'transcripts', `${extent}.jsonl`);

/** Other settings let other parts of a transcript be read. */
const headerOf = ({ config: { exclude, allow, savePhrases } }: Machine): string =>
  JSON.stringify({ build: buildId(), exclude, allow, savePhrases });

export function dropCache(machine: Machine): void {
  for (const extent of EXTENTS) fs.rmSync(cacheFile(machine, extent), { force: true });
}

/** By the transcript's path. A damaged line is as good as absent. */
export async function loadCache(machine: Machine, extent: Extent): Promise<Map<string, CachedEpisodes>> {
  const pace = pacer();
  const file = cacheFile(machine, extent);
  const cache = new Map<string, CachedEpisodes>();
  for (const { bytes, offset } of fs.existsSync(file) ? fileLines(file) : []) {
    const line = bytes.toString();
    if (offset === 0 && line !== headerOf(machine)) break;
    const reading = parseJson<TranscriptEpisodes>(line);
    if (Array.isArray(reading?.episodes)) cache.set(reading.transcript, { reading, line });
    await pace();
  }
  if (cache.size === 0) fs.rmSync(file, { force: true });
  return cache;
}

export const saveCache = (machine: Machine, extent: Extent, readings: CachedEpisodes[]): void =>
  writeAtomically(
    cacheFile(machine, extent),
    [headerOf(machine), ...readings.map(({ line }) => line)].join('\n'),
    0o600,
  );
