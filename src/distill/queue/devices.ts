import type { Book } from '../../vault/book';
import { appendRecord, readRecords } from '../../vault/records';

/** The highest turn wins, so that a take-over holds whatever the clocks say. Of two equal turns, the earlier wins. */
interface Chosen {
  event: 'chosen';
  turn: number;
}

function latestChoice(book: Book): { device?: string; turn: number } {
  return readRecords<Chosen>(book, 'devices').reduce<{ device?: string; turn: number }>(
    (best, choice) => (choice.turn > best.turn ? choice : best),
    { turn: 0 },
  );
}

/** The one device that pays for dropped files; undefined until one has been chosen. */
export const chosenDevice = (book: Book): string | undefined => latestChoice(book).device;

/** Makes this device the chosen one, and returns the turn at which it became so. */
export const chooseThisDevice = (book: Book): number =>
  appendRecord<Chosen>(book, 'devices', { event: 'chosen', turn: latestChoice(book).turn + 1 }).turn;

/** Called early, so that the choice has been synced before the first file is dropped. */
export function chooseIfNone(book: Book): void {
  if (chosenDevice(book) === undefined) chooseThisDevice(book);
}

/** The device that takes the files dropped into this copy of `raw/`. Git leaves them where they were dropped. */
export function takerOfDropped(book: Book): string {
  const { device, remote, syncRaw } = book.machine.config;
  return (remote && !syncRaw ? undefined : chosenDevice(book)) ?? device;
}
