// A slice is named after its time, the first words of its title, and an id.
import { namesIn } from '../../machine/files';
import { localDay, localTime } from '../../text/dates';
import { absolute, type VaultFolder } from '../../vault/folder';

const TITLE_CHARACTERS = 36;
const TITLE_WORDS = /(?<=^raw\/[\d-]{10}\/[\d-]{15})-[^/]+(?=-[a-z\d]{8}(?:\.md)?$)/;
const LINK_TO_SOURCE = /\[\[(?:[^[\]|\n]*\/)?raw\/[^[\]\n]*\]\]/g;
const WORDS_IN_LINK = /(?<=[/|]\d{4}-\d\d-\d\d-\d{4})-[^/|#\]]+(?=-[a-z\d]{8}[|#\]])/g;

/** Only letters and digits, so that the name is legal on every OS and in a wikilink. */
function titleWords(title: string): string {
  const words =
    title
      .normalize('NFC')
      .toLowerCase()
      .replace(/https?:\S+|['’]/g, '')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const letters = [...words.join('-')];
  const start = letters.slice(0, TITLE_CHARACTERS + 1).join('');
  return letters.length > TITLE_CHARACTERS ? start.replace(/-[^-]*$/, '') : start;
}

/** `id` has eight letters or digits. */
export function slicePath(date: string, title: string, id: string): string {
  const [day, time] = [localDay(new Date(date)), localTime(new Date(date)).slice(0, 5).replace(':', '')];
  return `raw/${day}/${[day, time, titleWords(title), id].filter(Boolean).join('-')}.md`;
}

/** The path as records hold it. They are synced and outlive the slice, so they keep none of its words. */
export const recordedPath = (file: string): string => file.replace(TITLE_WORDS, '');

/** A note or hub as git sync sends it while the slices stay here: its links to them keep only their times and ids. */
export const withoutSliceWords = (text: string): string =>
  text.replace(LINK_TO_SOURCE, (link) => link.replace(WORDS_IN_LINK, ''));

/** Gives each link in `text` the words that it has in one of the `versions`. */
export function withSliceWords(text: string, versions: string[]): string {
  const links = versions.flatMap((version) => version.match(LINK_TO_SOURCE) ?? []);
  const named = new Map(
    links.filter((link) => withoutSliceWords(link) !== link).map((link) => [withoutSliceWords(link), link]),
  );
  return text.replace(LINK_TO_SOURCE, (link) => named.get(link) ?? link);
}

/** The slice that a record names, if it is still there. */
export function findSlice(vaultFolder: VaultFolder, recorded: string): string | undefined {
  const folder = recorded.slice(0, recorded.lastIndexOf('/'));
  return namesIn(absolute(vaultFolder, folder))
    .map((name) => `${folder}/${name}`)
    .find((file) => recordedPath(file) === recorded);
}
