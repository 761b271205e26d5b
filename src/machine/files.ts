import fs from 'node:fs';
import path from 'node:path';
import { CasebookError, codeOf } from '../text/errors';
import { block } from './block';

/** The pauses between attempts on a file that is in use. Together they last about five seconds. */
const RETRY_PAUSES_MS = [5, 10, 20, 40, 80, 150, 200, ...Array<number>(18).fill(250)];

/**
 * Windows refuses a file while an editor, indexer or virus scanner has it open, with one of `codes`. `inUse` is the
 * file to name, where the system would name another.
 */
export function whenFree<T>(use: () => T, codes = ['EBUSY'], inUse?: string): T {
  for (let attempt = 0; ; attempt++) {
    try {
      return use();
    } catch (error) {
      if (!codes.includes(codeOf(error) ?? '')) throw error;
      const file = inUse ?? (error as NodeJS.ErrnoException).path ?? 'A file';
      const message = `${file} is open in another program, or is read-only. Close it or allow writing, and try again.`;
      const pause = RETRY_PAUSES_MS[attempt];
      if (!pause) throw new CasebookError('file-in-use', message, { file });
      block(pause);
    }
  }
}

/** The result of `read`, or undefined when the file or folder is not there. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return whenFree(read);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export const readText = (file: string): string | undefined => ifPresent(() => fs.readFileSync(file, 'utf8'));

/** Reads a file and removes it. Of several processes, the one that removes it gets the text. */
export function takeText(file: string): string | undefined {
  if (!fs.existsSync(file)) return undefined;
  const text = readText(file);
  return ifPresent(() => {
    fs.unlinkSync(file);
    return text;
  });
}

export const namesIn = (folder: string): string[] => ifPresent(() => fs.readdirSync(folder)) ?? [];
export const pathsIn = (folder: string): string[] => namesIn(folder).map((name) => path.join(folder, name));

/** For state that can be rebuilt, where damaged is as good as absent. */
export function parseJson<T>(text: string | undefined): T | undefined {
  try {
    return text === undefined ? undefined : (JSON.parse(text) as T);
  } catch {
    return undefined;
  }
}

export const readJson = <T>(file: string): T | undefined => parseJson<T>(readText(file));

/** Replaces `to` if it exists. A refusal names `inUse`, the one of the two that another program may have open. */
export const moveFile = (from: string, to: string, inUse = to): void =>
  whenFree(() => fs.renameSync(from, to), ['EPERM', 'EBUSY', 'EACCES'], inUse);

export const removeFile = (file: string): void => ifPresent(() => fs.unlinkSync(file));

/** Readers see the old content or the new, never a part. The draft is hidden, and names its process for the sweep. */
export function writeAtomically(file: string, content: string | Uint8Array, mode?: number): void {
  const folder = path.dirname(file);
  const draft = path.join(folder, `.casebook-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  fs.mkdirSync(folder, { recursive: true });
  try {
    fs.writeFileSync(draft, content, { mode });
    moveFile(draft, file);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

/** For another program's settings, which are often a link into a dotfiles repository, and readable by their owner alone. */
export function rewriteInPlace(file: string, text: string): void {
  const real = ifPresent(() => fs.realpathSync.native(file));
  writeAtomically(real ?? file, text, real === undefined ? undefined : fs.statSync(real).mode);
}

export const writeJson = (file: string, value: unknown): void => writeAtomically(file, JSON.stringify(value));

/** The line break comes first, so that a line torn by a crash never swallows the next one. */
export function appendLine(file: string, line: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  whenFree(() => fs.appendFileSync(file, `\n${line}`));
}

/** The whole lines of a log of JSON objects. */
export const readJsonLines = <T>(file: string): T[] =>
  (readText(file) ?? '').split('\n').flatMap((line) => (line.startsWith('{') ? (parseJson<T>(line) ?? []) : []));

/** The line that holds a byte, for a log that is searched without being decoded whole. */
export function lineAround(log: Buffer, at: number): string {
  const end = log.indexOf('\n', at);
  return log.toString('utf8', log.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end);
}
