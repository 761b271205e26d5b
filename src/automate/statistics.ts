import { signatureOf } from '../history/meetings';
import { pacer } from '../machine/pace';
import { workingCommands } from './find/usual-commands';
import { jobOf } from './command-kinds';
import type { Episode } from './episodes';

export interface Count {
  label: string;
  times: number;
  sessions: number;
}

export type Statistics = Record<'tools' | 'errors' | 'toolSequences' | 'commandSequences', Count[]>;

const ROWS = 10;
const SEQUENCE_LENGTH = 3;

/** Runs of three, in which doing one thing several times over counts as once. */
function sequencesIn(items: string[]): string[] {
  const changes = items.filter((item, at) => item !== items[at - 1]);
  return changes.slice(SEQUENCE_LENGTH - 1).map((_, at) => changes.slice(at, at + SEQUENCE_LENGTH).join(' → '));
}

/** Labels with one key count as the first of them. */
async function count(
  episodes: Episode[],
  labelsOf: (episode: Episode) => string[],
  keyOf = (label: string) => label,
): Promise<Count[]> {
  const pace = pacer();
  const counts = new Map<string, { label: string; times: number; sessions: Set<string> }>();
  for (const episode of episodes) {
    for (const label of labelsOf(episode)) {
      const key = keyOf(label);
      const seen = counts.get(key) ?? { label, times: 0, sessions: new Set() };
      seen.times++;
      seen.sessions.add(episode.session);
      counts.set(key, seen);
    }
    await pace();
  }
  return [...counts.values()].map(({ label, times, sessions }) => ({ label, times, sessions: sessions.size }));
}

const recurring = (counts: Count[]): Count[] =>
  counts
    .filter(({ sessions }) => sessions > 1)
    .sort((a, b) => b.sessions - a.sessions || b.times - a.times)
    .slice(0, ROWS);

/** The tables of the report. */
export async function statisticsOf(episodes: Episode[]): Promise<Statistics> {
  const tools = ({ steps = [] }: Episode): string[] => steps.map(({ tool }) => tool);
  const errors = ({ steps = [] }: Episode): string[] => steps.flatMap(({ error }) => error || []);
  return {
    tools: (await count(episodes, tools)).sort((a, b) => b.times - a.times).slice(0, ROWS),
    errors: recurring(await count(episodes, errors, signatureOf)),
    toolSequences: recurring(await count(episodes, (episode) => sequencesIn(tools(episode)))),
    commandSequences: recurring(await count(episodes, (episode) => sequencesIn(workingCommands(episode).map(jobOf)))),
  };
}
