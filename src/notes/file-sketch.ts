import fs from 'node:fs';
import { quickHash } from './quick-hash';

const SAMPLED_LINES = 16;
/** Larger files are data rather than code, and only their presence counts. */
const MAX_BYTES = 500_000;
/** Braces and blank lines survive any rewrite. */
const MIN_LINE = 8;

/** Enough of a file to tell later how much of it is left. */
export interface Sketch {
  size: number;
  modified: number;
  /** The hashes of its lines, ascending. */
  lines: number[];
}

/** Undefined when there is no such file, or it cannot be read. `known` is returned if the file has not been touched. */
export function sketchFile(file: string, known?: Sketch): Sketch | undefined {
  try {
    const stats = fs.statSync(file);
    if (known?.size === stats.size && known.modified === stats.mtimeMs) return known;
    const text = stats.isFile() && stats.size <= MAX_BYTES ? fs.readFileSync(file, 'utf8') : '';
    const lines = new Set(
      text
        .split('\n')
        .map((line) => line.trim())
        .filter((line) => line.length >= MIN_LINE)
        .map(quickHash),
    );
    return { size: stats.size, modified: stats.mtimeMs, lines: [...lines].sort((a, b) => a - b) };
  } catch {
    return undefined;
  }
}

/** What is stored. The lowest hashes are as good as a random sample. */
export const sampleOf = (sketch: Sketch): Sketch => ({ ...sketch, lines: sketch.lines.slice(0, SAMPLED_LINES) });

/** Whether more than half of the sampled lines are gone. A file that has only grown has not changed. */
export const isMuchChanged = (before: Sketch, now: Sketch): boolean =>
  now.size <= MAX_BYTES && before.lines.filter((line) => !now.lines.includes(line)).length * 2 > before.lines.length;
