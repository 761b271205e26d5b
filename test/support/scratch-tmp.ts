// One temporary folder for the whole run. A detached runner can outlive its test and write to its sandbox again.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export default function setup() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cb-'));
  Object.assign(process.env, { TMPDIR: folder, TEMP: folder });
  return () => removeWhenIdle(folder);
}

/** A process that is still writing there ends soon after its files have gone. */
export function removeWhenIdle(folder, attempts = 50) {
  try {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 2 });
  } catch (error) {
    // Windows cannot remove a process's current folder. What a test leaves goes with the run's own folder.
    if (process.platform === 'win32' && ['EBUSY', 'EPERM'].includes(error.code)) return;
    if (attempts === 0) throw error;
    removeWhenIdle(folder, attempts - 1);
  }
}
