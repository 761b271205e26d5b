import fs from 'node:fs';
import { fileLines } from '../capture/transcript/file-lines';
import { appendLine, parseJson, writeAtomically } from '../machine/files';
import { buildId, cachePath, type Machine } from '../machine/machine';
import { pacer } from '../machine/pace';
import { contentHash } from '../text/hash';

/** What was worked out from each source, a line each. The file can be deleted at any time. */
export interface HistoryCache<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
  /** Takes every other key, and every value that was replaced, out of the file. */
  keepOnly(keys: string[]): void;
}

/** A line that is damaged, or was written by another build or under other `settings`, is as good as absent. */
export async function openCache<Value>(machine: Machine, name: string, settings = ''): Promise<HistoryCache<Value>> {
  const pace = pacer();
  const file = cachePath(machine, 'history', `${name}.jsonl`);
  const stamp = contentHash(buildId() + settings);
  const entries = new Map<string, { value: Value; line: string }>();
  let lines = 0;
  for (const { bytes } of fs.existsSync(file) ? fileLines(file) : []) {
    const line = bytes.toString();
    const stored = parseJson<{ stamp: string; key: string; value: Value }>(line);
    if (stored?.stamp === stamp) entries.set(stored.key, { value: stored.value, line });
    if (line) lines++;
    await pace();
  }
  return {
    get: (key) => entries.get(key)?.value,
    set(key, value) {
      const line = JSON.stringify({ stamp, key, value });
      entries.set(key, { value, line });
      if (lines++ === 0) writeAtomically(file, line, 0o600);
      else appendLine(file, line);
    },
    keepOnly(keys) {
      const kept = [...new Set(keys)].flatMap((key) => entries.get(key)?.line ?? []);
      if (kept.length < lines) writeAtomically(file, kept.join('\n'), 0o600);
      lines = kept.length;
    },
  };
}
