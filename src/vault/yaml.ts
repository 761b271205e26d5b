// The YAML between a file's `---` lines. It is edited in place, because writing it anew would turn `007` into `7`.
import { Document, isMap, isScalar, isSeq, parseDocument, type Pair, type ParsedNode, type YAMLMap } from 'yaml';
import { CasebookError } from '../text/errors';

export type Properties = Record<string, unknown>;

type Entry = Pair<ParsedNode, ParsedNode | null>;

/** The library's own check for repeated names takes quadratic time, and lets `Project` pass beside `project`. */
const READING = { prettyErrors: false, uniqueKeys: false, logLevel: 'error' } as const;
const WRITING = { lineWidth: 0, singleQuote: false, aliasDuplicateObjects: false } as const;
/** Properties that hold a sentence, in which `PR #12` is no comment and `[WIP] Fix` is no list. */
const SENTENCE = /^(?:title|name|description|error)$/i;
/** Properties of which a second, in another letter case, must not silently win. */
const SCOPE = /^(?:project|status|platform|confidential)$/;
/** Far more than any document has. It bounds the work on one that opens with a rule and never closes it. */
const MAX_SALVAGED = 200;

const invalid = (cause: string): Error => new CasebookError('bad-properties', `Its properties do not parse: ${cause}.`);

const nameOf = ({ key }: Entry): string => String(isScalar(key) ? key.value : key).toLowerCase();

const entriesOf = ({ contents }: Document.Parsed): Entry[] => (isMap(contents) ? contents.items : []);

function lineEnd(yaml: string, from: number): number {
  const end = yaml.indexOf('\n', from);
  return end < 0 ? yaml.length : end + 1;
}

/** The document, or why it is not valid. */
function parseStrictly(yaml: string): Document.Parsed | string {
  const document = parseDocument(yaml, READING);
  const [error] = document.errors;
  if (error) return `${error.message} (line ${yaml.slice(0, error.pos[0]).split('\n').length + 1})`;
  if (document.contents && !isMap(document.contents)) return 'they are not `name: value` lines';
  try {
    // The library finds an alias without an anchor only when it resolves it.
    if (yaml.includes('*')) document.toJS();
  } catch {
    return 'a value that starts with `*` must be in quotes';
  }
  return document;
}

/** Cuts the text before each line that starts a property, going by indentation alone. */
function splitEntries(yaml: string): string[] {
  const indent = /^( *)[^\s#]/m.exec(yaml)?.[1] ?? '';
  return yaml.split(new RegExp(`^(?=${indent}(?:[^\\s\\]}-]|-\\S))`, 'm'));
}

/** An open quote or bracket may be a list gone wrong. Any other one-line value can only be meant as text. */
const isMeantAsText = (name: string, value: string): boolean =>
  /^(?:[^"'[{|>]|"[^"]*".|'[^']*'.)/.test(value) || (SENTENCE.test(name) && /^\[[^\]]*\]./.test(value));

/**
 * People type `title: Fix: the build`, which YAML forbids. Such a value is masked with as many letters, so that every
 * node's range still fits the file, and is then read from the file.
 */
function parseRepaired(yaml: string): Document.Parsed | string {
  const masked = splitEntries(yaml).map((entry) => {
    const [, lead = '', name = '', value = ''] = /^( *([\w-]+): +)(\S.*)$/.exec(entry.trimEnd()) ?? [];
    const isMasked = value && isMeantAsText(name, value) && typeof parseStrictly(entry) === 'string';
    return isMasked ? lead + 'x'.repeat(value.length) + entry.slice(lead.length + value.length) : entry;
  });
  const document = parseStrictly(masked.join(''));
  for (const { value } of typeof document === 'string' ? [] : entriesOf(document)) {
    if (isScalar(value) && /^x+$/.test(value.source)) value.value = yaml.slice(value.range[0], value.range[1]);
  }
  return document;
}

function parse(yaml: string): Document.Parsed {
  const strict = parseStrictly(yaml);
  const document = typeof strict === 'string' ? parseRepaired(yaml) : strict;
  if (typeof document === 'string') throw invalid(document);
  const names = new Set<string>();
  for (const entry of entriesOf(document)) {
    const [name, { value }] = [nameOf(entry), entry];
    const spelling = SCOPE.test(name) ? name : String(entry.key);
    if (names.has(spelling)) throw invalid(`\`${name}\` is there twice`);
    names.add(spelling);
    if (!isScalar(value) || value.type !== 'PLAIN' || !/^\S.*$/.test(value.comment ?? '')) continue;
    // Read as a comment, the tag in `project: #shop` would make the lesson global.
    if (SENTENCE.test(name) || (SCOPE.test(name) && value.source === '')) {
      const line = yaml.slice(value.range[0], lineEnd(yaml, value.range[1])).trim();
      if (line.includes('#')) Object.assign(value, { value: line, comment: undefined });
    }
  }
  return document;
}

/** Names come back in lower case. Throws `bad-properties`. */
export function parseYaml(yaml: string): Properties {
  const properties = (parse(yaml).toJS() ?? {}) as Properties;
  return Object.fromEntries(Object.entries(properties).map(([name, value]) => [name.toLowerCase(), value]));
}

function parseIfValid(yaml: string): Properties | undefined {
  try {
    return parseYaml(yaml);
  } catch {
    return undefined;
  }
}

/** The properties that are valid when each is read alone. */
export function salvageYaml(yaml: string): Properties {
  const entries = splitEntries(yaml).slice(0, MAX_SALVAGED);
  return Object.fromEntries(entries.flatMap((entry) => Object.entries(parseIfValid(entry) ?? {})));
}

const isEmpty = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);

export const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

const withoutEmpty = (properties: Properties): Properties =>
  Object.fromEntries(Object.entries(properties).filter(([, value]) => !isEmpty(value)));

/** Undefined values and empty lists are left out. */
export function formatYaml(properties: Properties): string {
  const present = withoutEmpty(properties);
  return Object.keys(present).length > 0 ? new Document(present, WRITING).toString(WRITING) : '';
}

/** The entry with a new value. It keeps its comments, and so does each item of a list that stays. */
function formatEntry({ key, value: old }: Entry, value: unknown): string {
  if (isEmpty(value)) return old?.comment ? `${old.comment.replace(/^/gm, '#')}\n` : '';
  const document = new Document(new Map([[String(key), value]]), WRITING);
  const node = (document.contents as YAMLMap.Parsed).items[0]?.value;
  if (node && old) Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore });
  if (isSeq(node) && isSeq(old)) {
    const kept = new Map(old.items.filter((item) => isScalar(item)).map((item) => [item.value, item]));
    node.items = node.items.map((item) => (isScalar(item) && kept.get(item.value)) || item);
  }
  return document.toString(WRITING);
}

/** Sets the `wanted` properties, whose names are in lower case, and removes the empty ones. `current` is `yaml`, parsed. */
export function changeYaml(yaml: string, current: Properties, wanted: Properties, lineBreak: string): string {
  const changes = new Map(
    Object.entries(wanted).filter(([name, value]) => (isEmpty(value) ? name in current : !same(current[name], value))),
  );
  if (changes.size === 0) return yaml;

  const document = parse(yaml);
  const entries = entriesOf(document);
  const lineStart = (at: number): number => yaml.lastIndexOf('\n', at) + 1;
  const first = entries[0]?.key.range[0] ?? 0;
  const indent = yaml.slice(lineStart(first), first);
  const laidOut = (text: string): string => text.replace(/^(?=.)/gm, () => indent).replaceAll('\n', lineBreak);

  let spliced = yaml + laidOut(formatYaml(Object.fromEntries([...changes].filter(([name]) => !(name in current)))));
  for (const entry of entries.filter((one) => changes.has(nameOf(one))).reverse()) {
    const [start, end] = [lineStart(entry.key.range[0]), lineEnd(yaml, (entry.value ?? entry.key).range[2] - 1)];
    spliced = spliced.slice(0, start) + laidOut(formatEntry(entry, changes.get(nameOf(entry)))) + spliced.slice(end);
  }
  const all = withoutEmpty({ ...current, ...Object.fromEntries(changes) });
  const result = parseIfValid(spliced);
  if (result && same(withoutEmpty(result), all)) return spliced;
  // Properties that are not laid out a line each, as with anchors or braces, can only be written anew.
  return formatYaml(all).replaceAll('\n', lineBreak);
}
