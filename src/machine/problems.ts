import fs from 'node:fs';
import type { Values } from '../text/errors';
import { namesIn, readJson, writeJson } from './files';
import { statePath, type Machine } from './machine';

/** A failure that happened where nobody was looking, kept until the same work next succeeds. */
export interface Problem {
  area: string;
  /** The code of the failure, where an area has several. It never changes, so it can be translated. */
  code?: string;
  values?: Values;
  /** Names the cause and the next step. Redacted by whoever reports it. */
  message: string;
  at: string;
  since: string;
  count: number;
}

type Home = Pick<Machine, 'home'>;

const problemFile = (machine: Home, area: string): string => statePath(machine, 'problems', `${area}.json`);

export function reportProblem(machine: Home, area: string, message: string, code?: string, values?: Values): void {
  const earlier = readJson<Problem>(problemFile(machine, area));
  const at = new Date().toISOString();
  const problem: Problem = {
    area,
    code,
    values,
    message,
    at,
    since: earlier?.since ?? at,
    count: (earlier?.count ?? 0) + 1,
  };
  writeJson(problemFile(machine, area), problem);
}

/** Every hook calls this, and `rmSync` loads more of Node even when there is nothing to remove. */
export function clearProblem(machine: Home, area: string): void {
  const file = problemFile(machine, area);
  if (fs.existsSync(file)) fs.rmSync(file, { force: true });
}

export const listProblems = (machine: Home): Problem[] =>
  namesIn(statePath(machine, 'problems'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readJson<Problem>(statePath(machine, 'problems', name)) ?? []);
