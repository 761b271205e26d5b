// What distilling has learned, kept until a session of that project can tell the user. Telling reads no note.
import fs from 'node:fs';
import { appendLine, parseJson, readJson, takeText, writeJson } from '../machine/files';
import { cachePath, statePath, type Machine } from '../machine/machine';
import { counted, quotedTitle } from '../text/shorten';
import type { VaultFolder } from '../vault/folder';
import { statFile } from '../vault/listing';
import type { Lesson } from './lesson';
import { quickHash } from './quick-hash';

const NAMED = 3;

/** Without a path, it says that a session which the user saved gave no lesson. */
type Item = Partial<Pick<Lesson, 'path' | 'title' | 'status'>>;

const newsFile = (machine: Machine, project = ''): string => statePath(machine, 'news', `${quickHash(project)}.jsonl`);
const waitingFile = (machine: Machine): string => cachePath(machine, 'waiting.json');

/** `project` is the key of the source's project. */
export function noteLearned(machine: Machine, project: string | undefined, lessons: Lesson[], wasSaved: boolean): void {
  for (const { path, title, status, project: scope } of lessons) {
    appendLine(newsFile(machine, scope && (project ?? scope)), JSON.stringify({ path, title, status }));
  }
  if (wasSaved && lessons.length === 0) appendLine(newsFile(machine, project), '{}');
}

export const waitingCount = (machine: Machine): number => readJson<number>(waitingFile(machine)) ?? 0;

export function noteWaiting(machine: Machine, count: number): void {
  if (count !== waitingCount(machine)) writeJson(waitingFile(machine), count);
}

export const waitingLine = (count: number): string =>
  `${counted(count, 'lesson')} ${count === 1 ? 'waits' : 'wait'} for you in /casebook:review.`;

export const eraseNews = (machine: Machine): void =>
  fs.rmSync(statePath(machine, 'news'), { recursive: true, force: true });

/** One line on this project's new lessons and the new global ones. Of several sessions, one gets it. */
export function takeNews(vaultFolder: VaultFolder, project: string): string | undefined {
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
  const others = (learned.length || lessons.length) - named.length;
  const waiting = waitingCount(machine);
  const titles = `${named.map(quotedTitle).join(', ')}${others > 0 ? ` and ${others} more` : ''}`;
  return `Casebook ${learned.length > 0 ? 'learned' : 'proposed'} ${titles}.${waiting > 0 ? ` ${waitingLine(waiting)}` : ''}`;
}
