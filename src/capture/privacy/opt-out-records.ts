import fs from 'node:fs';
import os from 'node:os';
import { namesIn, readJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';
import { pacer } from '../../machine/pace';
import { DAY_MS } from '../../text/dates';
import { openVaultFolder, type VaultFolder } from '../../vault/folder';
import { appendRecord, readRecords, type Recorded } from '../../vault/records';
import { fingerprint } from '../fingerprint';
import { transcriptLines, whereNow } from '../transcript/formats';
import { logPause, readPauses, type PauseEvent } from './consent';
import { sizeOf, type SessionMark } from './session-marks';

/** Holds fingerprints only, so it tells nothing about the session to anyone who lacks the transcript. */
export interface WithheldRecord {
  event: 'withheld';
  session: string;
  /** Of the mark and the transcript's size, to tell when there is more to record. */
  stamp: string;
  offSince?: string;
  /** The messages that begin the withheld passages, separated by spaces. */
  lines: string;
}

/** Whether a device has `exclude` or `allow` set. Their entries are not recorded, because records are synced. */
interface Exclusions {
  event: 'exclusions';
  isSet: boolean;
}

type Pause = PauseEvent & { host: string };

type OptOutRecord = WithheldRecord | Pause | Exclusions;

/** Claude Code deletes a transcript after this long, by default. */
const MARK_LIFE_MS = 30 * DAY_MS;

const hasExclusions = ({ config }: Machine): boolean => config.exclude.length + config.allow.length > 0;

function hadExclusions({ config }: Machine, records: Recorded<OptOutRecord>[]): boolean {
  const last = records.findLast(({ event, device }) => event === 'exclusions' && device === config.device);
  return last?.event === 'exclusions' && last.isSet;
}

/** For a machine that is connected with new settings: whether its earlier ones kept projects out. */
export const hasLostExclusions = (vaultFolder: VaultFolder): boolean =>
  !hasExclusions(vaultFolder.machine) &&
  hadExclusions(vaultFolder.machine, readRecords<OptOutRecord>(vaultFolder, 'opt-outs'));

/** A pause belongs to one machine, which must be recognised even after it has lost its device name. */
function mirrorPauses(vaultFolder: VaultFolder, recorded: Pause[]): void {
  const host = fingerprint(os.hostname() + vaultFolder.machine.userHome);
  const inVault = recorded.filter((pause) => pause.host === host);
  const local = readPauses(vaultFolder.machine);
  const missingFrom = (log: PauseEvent[]) => (pause: PauseEvent) =>
    !log.some(({ event, at }) => event === pause.event && at === pause.at);

  for (const pause of local.filter(missingFrom(inVault))) appendRecord(vaultFolder, 'opt-outs', { ...pause, host });
  const lost = inVault.filter(missingFrom(local));
  // The machine's own last word is repeated, so that it still decides whether capture is paused now.
  if (lost.length > 0) for (const pause of [...lost, ...local.slice(-1)]) logPause(vaultFolder.machine, pause);
}

async function withheldLines({ transcript = '', offSince, spans }: SessionMark): Promise<string[]> {
  const pace = pacer();
  const ids: string[] = [];
  for (const { id, role, offset } of transcriptLines(transcript)) {
    const isCovered = offSince || spans.some(({ from, to = Infinity }) => offset >= from && offset < to);
    if (role === 'user' && isCovered) ids.push(id);
    await pace();
  }
  return ids;
}

/** Byte spans mean nothing in a fork or a copy of the transcript, but the lines' fingerprints do. */
async function recordMarks(vaultFolder: VaultFolder, records: WithheldRecord[]): Promise<void> {
  const stamps = new Set(records.map(({ stamp }) => stamp));
  const known = new Set(records.flatMap(({ lines }) => lines.split(' ')));
  for (const name of namesIn(statePath(vaultFolder.machine, 'opt-outs'))) {
    const file = statePath(vaultFolder.machine, 'opt-outs', name);
    const mark = name.endsWith('.json') ? readJson<SessionMark>(file) : undefined;
    if (!Array.isArray(mark?.spans)) continue;
    mark.transcript &&= whereNow(mark.transcript);
    const size = sizeOf(mark.transcript);
    const stamp = fingerprint(JSON.stringify([mark, size]));
    if (!stamps.has(stamp) && (size > 0 || mark.offSince)) {
      const lines = (size > 0 ? await withheldLines(mark) : []).filter((id) => !known.has(id)).join(' ');
      const session = fingerprint(mark.sessionId);
      records.push(
        appendRecord(vaultFolder, 'opt-outs', { event: 'withheld', session, stamp, offSince: mark.offSince, lines }),
      );
    }
    if (mark.transcript && size === 0 && Date.now() - fs.statSync(file).mtimeMs > MARK_LIFE_MS) fs.rmSync(file);
  }
}

/** Copies this machine's opt-outs into the vault, where they outlive `~/.casebook`, and returns those of every machine. */
export async function recordOptOuts(vaultFolder: VaultFolder): Promise<WithheldRecord[]> {
  const records = readRecords<OptOutRecord>(vaultFolder, 'opt-outs');
  const withheld: WithheldRecord[] = records.filter((record) => record.event === 'withheld');
  mirrorPauses(
    vaultFolder,
    records.filter((record) => record.event !== 'withheld' && record.event !== 'exclusions'),
  );
  const isSet = hasExclusions(vaultFolder.machine);
  if (isSet !== hadExclusions(vaultFolder.machine, records))
    appendRecord(vaultFolder, 'opt-outs', { event: 'exclusions', isSet });
  await recordMarks(vaultFolder, withheld);
  return withheld;
}

/** Right after an opt-out. It holds on this machine already, so a vault that is away can get it at the next capture. */
export async function backUpOptOuts(machine: Machine): Promise<void> {
  const vaultFolder = machine.config.vault ? openVaultFolder(machine) : undefined;
  if (vaultFolder && fs.existsSync(vaultFolder.root)) await recordOptOuts(vaultFolder);
}
