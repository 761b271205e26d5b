// What distilling has learned, kept until a session of that project can tell the user. Telling reads no note.
import fs from 'node:fs';
import { appendLine, parseJson, readJson, takeText, writeJson } from '../machine/files';
import { cachePath, statePath, type Machine } from '../machine/machine';
import { counted, quotedTitle } from '../text/shorten';
import type { VaultFolder } from '../vault/folder';
import { statFile } from '../vault/listing';
import type { Lesson } from './lesson';
import type { Projects } from './projects';
import { quickHash } from './quick-hash';

const NAMED = 3;

/** Without a path, it says that a session which the user saved gave no lesson. */
type Item = Partial<Pick<Lesson, 'id' | 'path' | 'title' | 'status'>>;

const newsFile = (machine: Machine, project = ''): string => statePath(machine, 'news', `${quickHash(project)}.jsonl`);
const waitingFile = (machine: Machine): string => cachePath(machine, 'waiting.json');

/** `project` is the key of the source's project. */
export function noteLearned(machine: Machine, project: string | undefined, lessons: Lesson[], wasSaved: boolean): void {
  for (const { id, path, title, status, project: scope } of lessons) {
    appendLine(newsFile(machine, scope && (project ?? scope)), JSON.stringify({ id, path, title, status }));
  }
  if (wasSaved && lessons.length === 0) appendLine(newsFile(machine, project), '{}');
}

/** As many as a review in that project lists: its own, and the global ones. */
export function waitingCount(machine: Machine, project: string): number {
  const counts = readJson<Record<string, number>>(waitingFile(machine));
  return (counts?.[project] ?? 0) + (counts?.[''] ?? 0);
}

export function noteWaiting(machine: Machine, { lessons, projects }: { lessons: Lesson[]; projects: Projects }): void {
  const counts: Record<string, number> = {};
  for (const { status, project = '' } of lessons) {
    if (status !== 'review') continue;
    for (const key of new Set([project, ...(projects.find(project)?.keys ?? [])])) counts[key] = (counts[key] ?? 0) + 1;
  }
  if (JSON.stringify(counts) !== JSON.stringify(readJson(waitingFile(machine)) ?? {}))
    writeJson(waitingFile(machine), counts);
}

export const waitingLine = (count: number): string =>
  `${counted(count, 'lesson')} ${count === 1 ? 'waits' : 'wait'} for you in /casebook:review.`;

export const eraseNews = (machine: Machine): void =>
  fs.rmSync(statePath(machine, 'news'), { recursive: true, force: true });

/** One line on this project's new lessons and the new global ones. Of several sessions, one gets it. `onNamed` gets their ids. */
export function takeNews(
  vaultFolder: VaultFolder,
  project: string,
  onNamed?: (ids: string[]) => void,
): string | undefined {
  const { machine } = vaultFolder;
  const items = [project, undefined]
    .flatMap((scope) => takeText(newsFile(machine, scope))?.split('\n') ?? [])
    .flatMap((line) => parseJson<Item>(line) ?? []);
  const lessons = [...new Map(items.map((item) => [item.path, item])).values()]
    .filter((item): item is Required<Item> => !!item.path && !!statFile(vaultFolder, item.path))
    .reverse();
  if (lessons.length === 0) {
    return items.some(({ path }) => !path) ? 'Casebook found no new lesson in what you saved.' : undefined;
  }
  const learned = lessons.filter(({ status }) => status !== 'review');
  const named = (learned.length > 0 ? learned : lessons).slice(0, NAMED);
  onNamed?.(named.map(({ id }) => id));
  const others = (learned.length || lessons.length) - named.length;
  const waiting = waitingCount(machine, project);
  const titles = `${named.map(quotedTitle).join(', ')}${others > 0 ? ` and ${others} more` : ''}`;
  return `Casebook ${learned.length > 0 ? 'learned' : 'proposed'} ${titles}.${waiting > 0 ? ` ${waitingLine(waiting)}` : ''}`;
}
