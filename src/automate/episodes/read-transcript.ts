import type { OptOuts } from '../../capture/privacy/opt-outs';
import { isSubagent } from '../../capture/slice/condense';
import type { TranscriptFile } from '../../capture/transcript/listing';
import { TranscriptReader, type Cursor } from '../../capture/transcript/reader';
import { inspectSubagent } from '../../capture/transcript/subagent';
import type { Settings } from '../../machine/config';
import { pacer } from '../../machine/pace';
import { keptPrompt } from '../prompt-text';
import type { Step, StoredEpisode } from './episode';
import { stepOf } from './steps';

interface ReadEpisode extends StoredEpisode {
  /** The same in a fork's copy. */
  id: string;
  /** Of the exchange that it belongs to. */
  offset: number;
  steps: Step[];
}

export interface TranscriptEpisodes extends TranscriptFile {
  cursor?: Cursor;
  episodes: ReadEpisode[];
}

/** Reads on from an earlier reading. Its last exchange is read again, because it may have been under way. */
export async function readTranscript(
  file: TranscriptFile,
  earlier: TranscriptEpisodes | undefined,
  optOuts: OptOuts,
  config: Settings,
): Promise<{ reading: TranscriptEpisodes; bytesRead: number }> {
  const pace = pacer();
  const reader = new TranscriptReader(file.transcript, optOuts, earlier?.cursor);
  const episodes: ReadEpisode[] = [];
  const seen = new Set<string>();

  for (const scan = reader.prepare(); !scan.next().done;) await pace();
  for (const event of reader.steps()) {
    const pause = pace();
    if (pause) await pause;
    if (!event) continue;
    const offset = reader.cursor?.offset ?? 0;
    let episode = episodes.at(-1);
    if (!episode || episode.offset !== offset || event.type === 'prompt' || event.type === 'command') {
      const { id, sessionId: session, at, cwd } = event;
      const prompt = event.type === 'prompt' ? keptPrompt(config, event.text) : undefined;
      episodes.push((episode = { id, offset, session, at, cwd, root: reader.root, prompt, steps: [] }));
    }
    if (event.type !== 'call') continue;
    const traps = isSubagent(event.tool) ? inspectSubagent(event, file.transcript, optOuts).traps : [];
    for (const call of [...traps, event]) {
      const step = call.type === 'call' && !seen.has(call.id) && stepOf(call, episode.cwd);
      if (step) episode.steps.push(call.cwd === episode.cwd ? step : { ...step, indirect: true });
      seen.add(call.id);
    }
  }
  // The reader starts over when the cursor no longer fits the file.
  const resumeAt = earlier?.cursor?.offset ?? 0;
  const from = ((episodes[0] ?? reader.cursor)?.offset ?? 0) >= resumeAt ? resumeAt : 0;
  const settled = earlier?.episodes.filter(({ offset }) => offset < from) ?? [];
  const kept = reader.skipped
    ? []
    : [...settled, ...episodes].filter(({ prompt, steps }) => prompt ?? steps.length > 0);
  return {
    reading: { ...file, cursor: reader.skipped ? undefined : reader.cursor, episodes: kept },
    bytesRead: file.size - from,
  };
}
