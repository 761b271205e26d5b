import { diff3Merge } from 'node-diff3';
import { codeOf } from '../text/errors';
import { parseMarkdown, withProperties, type MarkdownFile, type Properties } from '../vault/frontmatter';
import { same } from '../vault/yaml';

/** Comparing lines takes quadratic time at worst. A longer note gets a conflict copy instead. */
const MAX_LINES = 2000;
const CLASH = Symbol('clash');

/** Undefined for a note whose properties do not parse, or that a newer Casebook wrote. */
export function parsed(text: string | undefined): MarkdownFile | undefined {
  try {
    return text === undefined ? undefined : parseMarkdown(text);
  } catch (error) {
    if (!codeOf(error)) throw error;
    return undefined;
  }
}

/** Ours already holds theirs when an earlier merge was interrupted before it was recorded. */
const bothAdditions = (theirs: string[], ours: string[]): string[] =>
  theirs.every((line) => ours.includes(line)) ? ours : [...theirs, ...ours];

/** Two additions at one place, such as two quotes at the end, both stay. Two changes of one line clash. */
function mergeBodies(base: string, ours: string, theirs: string): string | undefined {
  if (ours === base || ours === theirs) return theirs;
  if (theirs === base) return ours;
  const [baseLines = [], ourLines = [], theirLines = []] = [base, ours, theirs].map((body) => body.split('\n'));
  if (Math.max(baseLines.length, ourLines.length, theirLines.length) > MAX_LINES) return undefined;
  const regions = diff3Merge(theirLines, baseLines, ourLines);
  if (regions.some(({ conflict }) => conflict?.o.length)) return undefined;
  return regions.flatMap(({ ok, conflict }) => ok ?? bothAdditions(conflict?.a ?? [], conflict?.b ?? [])).join('\n');
}

function mergeValues(name: string, base: unknown, ours: unknown, theirs: unknown): unknown {
  if (same(ours, base) || same(ours, theirs)) return theirs;
  if (same(theirs, base)) return ours;
  if (name === 'seen') return Math.max(Number(ours), Number(theirs));
  if (name === 'last_seen') return [ours, theirs].sort().at(-1);
  const lists = [base, ours, theirs].map((value) => value ?? []);
  if (!lists.every((list): list is unknown[] => Array.isArray(list))) return CLASH;
  const [before = [], mine = [], other = []] = lists;
  const wasRemoved = (item: unknown): boolean =>
    before.includes(item) && !(mine.includes(item) && other.includes(item));
  return [...new Set([...other, ...mine])].filter((item) => !wasRemoved(item));
}

function mergeProperties(base: Properties, ours: Properties, theirs: Properties): Properties | undefined {
  const names = Object.keys({ ...base, ...theirs, ...ours });
  const merged = Object.fromEntries(
    names.map((name) => [name, mergeValues(name, base[name], ours[name], theirs[name])]),
  );
  // Each machine counted its own new sources.
  if (Array.isArray(merged.evidence) && !same(ours.evidence, theirs.evidence) && typeof merged.seen === 'number') {
    merged.seen = Math.max(merged.seen, merged.evidence.length);
  }
  return Object.values(merged).includes(CLASH) ? undefined : merged;
}

/** One note with both sides' changes, or undefined if they clash. Merging the result again changes nothing. */
export function mergeNote(base: string, ours: string, theirs: string): string | undefined {
  const [before, mine, other] = [base, ours, theirs].map(parsed);
  if (!before || !mine || !other) return undefined;
  const body = mergeBodies(before.body, mine.body, other.body);
  const properties = mergeProperties(before.properties, mine.properties, other.properties);
  if (body === undefined || !properties) return undefined;
  const lines = theirs.replace(/\r\n?/g, '\n');
  const text = lines.slice(0, lines.length - other.body.length) + body;
  return same(properties, other.properties) ? text : withProperties(text, properties);
}
