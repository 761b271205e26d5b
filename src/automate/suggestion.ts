import { counted } from '../text/shorten';
import type { Episode } from './episodes';

export const RECOMMENDED_FROM = 5;
/** Once is chance and twice is coincidence. */
export const HABIT_SESSIONS = 3;
const EVIDENCE_SHOWN = 5;

export type Level = 'user' | 'project';

export interface Point {
  points: number;
  reason: string;
  /** Based on what sessions did, which the prompt log alone cannot show. */
  bonus?: true;
}

export interface Occurrence {
  at: string;
  /** A file of Casebook's folder, or the absolute path of a transcript. */
  source: string;
  text: string;
}

/** What a suggestion's files are built from. */
export type Recipe =
  | { kind: 'request'; terms: string[]; request: string; phrases: string[]; commands: string[] }
  | { kind: 'checks'; commands: string[]; extensions: string[] }
  | { kind: 'reminder'; note: string; text: string }
  | { kind: 'guard'; avoid: string; error: string; instead?: string };

export interface Suggestion {
  name: string;
  type: 'skill' | 'agent' | 'hook' | 'guard';
  score: number;
  title: string;
  points: Point[];
  sessions: number;
  /** Where it is installed unless the user says otherwise. */
  level: Level;
  /** The one project that it comes from; undefined when it spans several. */
  project?: { key: string; root: string };
  evidence: Occurrence[];
  recipe: Recipe;
}

export type Proposal = Pick<Suggestion, 'name' | 'type' | 'title' | 'points' | 'recipe'>;

type Sighting = Pick<Episode, 'session' | 'at' | 'source' | 'project'>;

export const countSessions = (seen: Pick<Episode, 'session'>[]): number =>
  new Set(seen.map(({ session }) => session)).size;

export const countProjects = (seen: Pick<Episode, 'project'>[]): number =>
  new Set(seen.map(({ project }) => project.key)).size;

/** What goes into a suggestion for every project must have been seen in two, so that no project's own names leave it. */
export const projectsToShare = (seen: Pick<Episode, 'project'>[]): number => Math.min(countProjects(seen), 2);

export const latestFirst = <Item extends { at: string }>(items: Item[]): Item[] =>
  items.toSorted((a, b) => (a.at > b.at ? -1 : Number(a.at < b.at)));

function frequencyPoints(sessions: number): Point[] {
  if (sessions < 5) return [];
  const [points, threshold] = sessions < 10 ? [1, 5] : [2, 10];
  return [{ points, reason: `frequent: ${counted(threshold, 'session')} or more` }];
}

/** Completes a proposal from the moments at which it was seen. */
export function suggestionOf<Seen extends Sighting>(
  proposal: Proposal,
  seen: Seen[],
  describe: (sighting: Seen) => string,
): Suggestion {
  const oneASession = [...new Map(latestFirst(seen).map((sighting) => [sighting.session, sighting])).values()];
  const points = [...proposal.points, ...frequencyPoints(oneASession.length)];
  const project = countProjects(seen) === 1 ? oneASession[0]?.project : undefined;
  return {
    name: proposal.name,
    type: proposal.type,
    score: points.reduce((sum, point) => sum + point.points, 0),
    title: proposal.title,
    points,
    sessions: oneASession.length,
    level: project ? 'project' : 'user',
    project: project && { key: project.key, root: project.root },
    evidence: oneASession
      .slice(0, EVIDENCE_SHOWN)
      .map((one) => ({ at: one.at, source: one.source, text: describe(one) })),
    recipe: proposal.recipe,
  };
}
