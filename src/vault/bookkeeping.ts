// What only Casebook reads of a note shares one property, so that a short lesson does not sit under a long list.
// The rest of the code sees separate properties, which is also how release 0.1 wrote them.
import type { Properties } from './yaml';

const PACKED = 'casebook_data';
const LISTS = ['evidence', 'replaces'];
const NAMES = ['id', 'checksum', 'learned_in', 'project_key', 'category', 'confidence', ...LISTS];

function decode(line: string): Properties {
  const values = new URLSearchParams(line);
  const present = NAMES.filter((name) => values.has(name));
  return Object.fromEntries(
    present.map((name) => [name, LISTS.includes(name) ? values.getAll(name) : values.get(name)]),
  );
}

function encode(properties: Properties): string {
  const pairs = NAMES.flatMap((name) => [properties[name] ?? []].flat().map((value: unknown) => [name, String(value)]));
  return new URLSearchParams(pairs).toString().replaceAll('%2F', '/');
}

const without = (properties: Properties, isLeftOut: (name: string) => boolean): Properties =>
  Object.fromEntries(Object.entries(properties).filter(([name]) => !isLeftOut(name)));

/** For a new note. */
export const packBookkeeping = (properties: Properties): Properties => ({
  ...without(properties, (name) => NAMES.includes(name)),
  [PACKED]: encode(properties),
});

/** What the line holds wins: `id` or `category` beside it belongs to the user or to another plugin. */
export function unpackBookkeeping(stored: Properties): Properties {
  const { [PACKED]: line, ...rest } = stored;
  return typeof line === 'string' ? { ...rest, ...decode(line) } : stored;
}

/** The change as it must be written to a file that has the `stored` properties. */
export function packChange(stored: Properties, change: Properties): Properties {
  const line = stored[PACKED];
  if (typeof line !== 'string') return change;
  const packed = decode(line);
  const isSeparate = (name: string): boolean => !NAMES.includes(name) || (name in stored && !(name in packed));
  return {
    ...without(change, (name) => !isSeparate(name)),
    [PACKED]: encode({ ...packed, ...without(change, isSeparate) }),
  };
}
