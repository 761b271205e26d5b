// Codex keeps `sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl`. It moves a file when archiving, and compresses old ones.
import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, namesIn } from '../../machine/files';
import { DAY_MS, localDay } from '../../text/dates';

const ARCHIVE = 'archived_sessions';
const ROLLOUT_NAME = /^rollout-.*\.jsonl(?:\.zst)?$/;
const DATED_FOLDER = /[\\/](?:sessions[\\/]\d{4}[\\/]\d\d[\\/]\d\d|archived_sessions)$/;

/** Such an id begins with the time at which it was made, so two of them can be put in order. */
export const TIMED_ID = /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/;

export const threadIdOf = (file: string): string =>
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.exec(path.basename(file))?.[0] ?? path.basename(file, '.jsonl');

export const listRollouts = (codexDir: string): string[] =>
  ['sessions', ARCHIVE].flatMap((name) => {
    const folder = path.join(codexDir, name);
    return (ifPresent(() => fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [])
      .filter((file) => ROLLOUT_NAME.test(path.basename(file)))
      .map((file) => path.join(folder, file));
  });

/** The folders that may hold a thread: that of `near`, the archive, and those of the days around the time in its id. */
function foldersFor(id: string, near: string): string[] {
  const folder = path.dirname(near);
  if (!DATED_FOLDER.test(folder)) return [folder];
  const codexDir = folder.replace(DATED_FOLDER, '');
  const made = parseInt(id.replace('-', '').slice(0, 12), 16);
  const days = TIMED_ID.test(id) ? [0, -DAY_MS, DAY_MS].map((shift) => localDay(new Date(made + shift))) : [];
  const dated = days.map((day) => path.join(codexDir, 'sessions', ...day.split('-')));
  return [folder, ...dated, path.join(codexDir, ARCHIVE)];
}

/** The rollout of a thread, in the same Codex folder as `near`. */
export function findRollout(id: string, near: string): string | undefined {
  for (const folder of id ? foldersFor(id, near) : []) {
    const name = namesIn(folder).find((one) => ROLLOUT_NAME.test(one) && threadIdOf(one) === id);
    if (name) return path.join(folder, name);
  }
  return undefined;
}

/** The same transcript, if it has been archived or compressed since its path was noted. */
export function whereNow(file: string): string {
  const isMoved = ROLLOUT_NAME.test(path.basename(file)) && !fs.existsSync(file);
  return (isMoved && findRollout(threadIdOf(file), file)) || file;
}
