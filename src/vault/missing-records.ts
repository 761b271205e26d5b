// The `sources` records say what has been paid for. Without them every slice would be sent again.
import { readJson, writeJson } from '../machine/files';
import { statePath } from '../machine/machine';
import { clearProblem, reportProblem } from '../machine/problems';
import { contentHash } from '../text/hash';
import type { VaultFolder } from './folder';
import { statFile } from './listing';
import { EVICTED, isEvicted } from './placeholders';
import { evictedRecords, filesOf } from './records';

/** Records only grow, but other line ends or a torn last line take a little away. */
const LEAST_SHARE = 0.9;

type Sizes = Record<string, number>;

const sizesFile = ({ machine, root }: VaultFolder): string =>
  statePath(machine, 'record-sizes', `${contentHash(root)}.json`);

/** This machine's own records that have gone or shrunk since it last distilled. */
export const missingRecords = (vaultFolder: VaultFolder): string[] =>
  Object.entries(readJson<Sizes>(sizesFile(vaultFolder)) ?? {})
    .filter(([file, size]) => (statFile(vaultFolder, file)?.size ?? 0) < size * LEAST_SHARE)
    .flatMap(([file]) => (isEvicted(vaultFolder, file) ? [] : file));

/** Takes the records as they are now for complete. */
export function acceptRecords(vaultFolder: VaultFolder): void {
  const isOwn = (file: string): boolean =>
    file.replace(/-\d{4}-\d\d\.md$/, '').endsWith(`/${vaultFolder.machine.config.device}`);
  const files = filesOf(vaultFolder, 'sources').flatMap((file) => (isOwn(file) && statFile(vaultFolder, file)) || []);
  writeJson(sizesFile(vaultFolder), Object.fromEntries(files.map(({ path, size }) => [path, size])));
  clearProblem(vaultFolder.machine, 'missing-records');
}

/** Why nothing may be distilled now, which is also kept for status. Undefined when the records are complete. */
export function checkRecords(vaultFolder: VaultFolder): string | undefined {
  const [evicted] = evictedRecords(vaultFolder, 'sources');
  const [missing] = missingRecords(vaultFolder);
  if (!evicted) clearProblem(vaultFolder.machine, 'evicted-records');
  if (!evicted && !missing) return void acceptRecords(vaultFolder);
  const cause = evicted
    ? `${evicted}: ${EVICTED}`
    : `${missing} has gone or shrunk. Put it back, or run \`casebook missing\`.`;
  const message = `Distilling waits, so that nothing is paid for twice. ${cause}`;
  reportProblem(vaultFolder.machine, evicted ? 'evicted-records' : 'missing-records', message);
  return message;
}
