import type { VaultFolder } from '../../vault/folder';
import { appendRecord, readRecords } from '../../vault/records';

/** Each take-over has a higher `turn` number, and the highest wins, so clocks do not matter. In a tie the earlier wins. */
interface Chosen {
  event: 'chosen';
  turn: number;
}

function latestChoice(vaultFolder: VaultFolder): { device?: string; turn: number } {
  return readRecords<Chosen>(vaultFolder, 'devices').reduce<{ device?: string; turn: number }>(
    (best, choice) => (choice.turn > best.turn ? choice : best),
    { turn: 0 },
  );
}

/** The one device that pays for dropped files; undefined until one has been chosen. */
export const chosenDevice = (vaultFolder: VaultFolder): string | undefined => latestChoice(vaultFolder).device;

/** Makes this device the chosen one, and returns the turn at which it became so. */
export const chooseThisDevice = (vaultFolder: VaultFolder): number =>
  appendRecord<Chosen>(vaultFolder, 'devices', { event: 'chosen', turn: latestChoice(vaultFolder).turn + 1 }).turn;

/** Called early, so that the choice has been synced before the first file is dropped. */
export function chooseIfNone(vaultFolder: VaultFolder): void {
  if (chosenDevice(vaultFolder) === undefined) chooseThisDevice(vaultFolder);
}

/** The device that takes the files dropped into this copy of `raw/`. Git leaves them where they were dropped. */
export function takerOfDropped(vaultFolder: VaultFolder): string {
  const { device, remote, syncRaw } = vaultFolder.machine.config;
  return (remote && !syncRaw ? undefined : chosenDevice(vaultFolder)) ?? device;
}
