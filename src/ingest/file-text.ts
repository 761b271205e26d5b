import fs from 'node:fs';
import { whenFree } from '../machine/files';
import { CasebookError } from '../text/errors';
import type { ByteRange } from './json-values';
import { LIMITS, tooMany } from './limits';

const START_BYTES = 4096;

const notText = (): Error =>
  new CasebookError('not-text', 'It holds binary data, or text that is not UTF-8. Save it again as UTF-8.');

export function decode(bytes: Buffer): string {
  try {
    // As a stream, so that a last letter that is only half written is left out instead of refused.
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
  } catch {
    throw notText();
  }
}

export function readTextRange(file: string, [start, end]: ByteRange): string {
  const descriptor = whenFree(() => fs.openSync(file, 'r'));
  try {
    const bytes = Buffer.allocUnsafe(end - start);
    return decode(bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, start)));
  } finally {
    fs.closeSync(descriptor);
  }
}

export function readWholeText(file: string): string {
  const text = decode(fs.readFileSync(file));
  if (text.includes('\0')) throw notText();
  const lineBreak = /\r\n?|\n/g;
  for (let lines = 1; lineBreak.test(text); lines++) if (lines > LIMITS.lines) throw tooMany('lines', LIMITS.lines);
  return text;
}

/** Enough to tell formats apart. */
export const readStart = (file: string): string => readTextRange(file, [0, START_BYTES]).trimStart();
