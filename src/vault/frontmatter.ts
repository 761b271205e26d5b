import { CORE_SCHEMA, dump, loadAll, type YAMLException } from 'js-yaml';
import { CasebookError } from '../text/errors';
import { FORMAT } from './folder';

export type Properties = Record<string, unknown>;

export interface MarkdownFile {
  properties: Properties;
  body: string;
}

const OPENING = /^\s*---[ \t]*\r?\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*(?:\r?\n|(?![^]))/m;
/** A heading between blank lines is also a YAML comment, so one of the known properties still makes it properties. */
const OPENS_AS_PROSE = /^[ \t]*\r?\n#{1,6} .*\r?\n[ \t]*\r?\n/;
const KNOWN_PROPERTY = /^["']?(?:kind|project|status|title|tags|source|url|id|keys|confidential|casebook)["']? ?:/im;
const YAML_STYLE = {
  schema: CORE_SCHEMA,
  lineWidth: -1,
  quoteStyle: 'double',
  noRefs: true,
  skipInvalid: true,
} as const;
/** Where a top-level property or comment begins: at any line that is not indented, blank or a list's item. */
const ENTRY_START = /^(?=[^\s\]}-]|-\S)/m;

interface Parts {
  opening: string;
  yaml: string;
  closing: string;
  body: string;
}

const broken = (cause: string): Error => new CasebookError('bad-properties', `Its properties do not parse: ${cause}.`);

/** A file that merely opens with a horizontal rule has no properties. */
function split(text: string): Parts | undefined {
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return undefined;
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) {
    if (/^[\w-]+:/.test(rest)) throw broken('the closing `---` is missing');
    return undefined;
  }
  const yaml = rest.slice(0, closing.index);
  if (/^\s{0,9}[^\s#]/m.test(yaml) && !/^[^\s:].*:/m.test(yaml)) return undefined;
  if (OPENS_AS_PROSE.test(yaml) && !KNOWN_PROPERTY.test(yaml)) return undefined;
  return { opening, yaml, closing: closing[0], body: rest.slice(closing.index + closing[0].length) };
}

/** People type `title: Fix: the build`, which YAML forbids although it can mean only one thing. */
const quoteColons = (yaml: string): string =>
  yaml.replace(/^([\w-]+): +([^\s"'[{|>].*)$/gm, (line, key: string, value: string) =>
    /:( |$)/.test(value) ? `${key}: ${JSON.stringify(value.trim())}` : line,
  );

/** Nor does it allow `title: [WIP] Fix` or `title: @types/node`. In any other property, that may be a list gone wrong. */
const quoteTitles = (yaml: string): string =>
  yaml.replace(
    /^(title|description): +([@`].*|(?:\[[^[\]\n]{0,200}\]|"[^"\\\n]{0,200}") +[^\s#].*)$/gim,
    (_, key: string, value: string) => `${key}: ${JSON.stringify(value.trim())}`,
  );

function parseYaml(yaml: string): Properties {
  let documents: unknown[];
  try {
    documents = loadAll(quoteColons(quoteTitles(yaml)), { schema: CORE_SCHEMA });
  } catch (error) {
    const { reason, mark } = error as YAMLException;
    throw broken(`${reason} (line ${(mark?.line ?? 0) + 2})`);
  }
  const properties = (documents[0] ?? {}) as Properties;
  if (typeof properties !== 'object' || Array.isArray(properties)) throw broken('they are not `name: value` lines');
  if (Number(properties.casebook) > FORMAT) {
    throw new CasebookError('newer-format', 'It was written by a newer Casebook. Update Casebook.');
  }
  return properties;
}

/** Property names come back in lower case and the body with `\n`. Throws `bad-properties` or `newer-format`. */
export function parseMarkdown(text: string): MarkdownFile {
  const clean = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const parts = split(clean);
  if (!parts) return { properties: {}, body: clean };
  const entries = Object.entries(parseYaml(parts.yaml));
  return {
    properties: Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value])),
    body: parts.body,
  };
}

const isEmpty = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);

const present = (properties: Properties): [string, unknown][] =>
  Object.entries(properties).filter(([, value]) => !isEmpty(value));

const yamlOf = (properties: Properties): string =>
  present(properties).length > 0 ? dump(Object.fromEntries(present(properties)), YAML_STYLE) : '';

/** Undefined values and empty lists are left out. */
export const formatMarkdown = ({ properties, body }: MarkdownFile): string => `---\n${yamlOf(properties)}---\n${body}`;

const nameOf = (entry: string): string | undefined => /^(["']?)([^:\n]+)\1 ?:/.exec(entry)?.[2];

/** Rewrites only the lines of the changed properties: a YAML writer would also turn the user's `007` into `7`. */
function spliced(yaml: string, change: Properties, lineBreak: string): string {
  const entries = yaml.split(ENTRY_START);
  for (const [name, value] of Object.entries(change)) {
    const at = entries.findIndex((entry) => nameOf(entry) === name);
    entries[at < 0 ? entries.length : at] = yamlOf({ [name]: value }).replaceAll('\n', lineBreak);
  }
  return entries.join('');
}

function holds(yaml: string, properties: Properties): boolean {
  try {
    return JSON.stringify(present(parseYaml(yaml))) === JSON.stringify(present(properties));
  } catch {
    return false;
  }
}

function withFirstProperties(text: string, properties: Properties): string {
  if (!yamlOf(properties)) return text;
  const block = formatMarkdown({ properties, body: '' }).replaceAll('\n', /\r?\n/.exec(text)?.[0] ?? '\n');
  return text.replace(/^\ufeff?/, (mark) => mark + block);
}

/** Sets the given properties and removes the empty ones. Every other byte is kept. */
export function withProperties(text: string, wanted: Properties): string {
  const parts = split(text);
  if (!parts) return withFirstProperties(text, wanted);
  const current = parseYaml(parts.yaml);
  const change: Properties = {};
  for (const [lowerCase, value] of Object.entries(wanted)) {
    const name = Object.keys(current).find((typed) => typed.toLowerCase() === lowerCase) ?? lowerCase;
    if (isEmpty(value) ? name in current : JSON.stringify(current[name]) !== JSON.stringify(value))
      change[name] = value;
  }
  if (Object.keys(change).length === 0) return text;

  const all = { ...current, ...change };
  const yaml = spliced(parts.yaml, change, parts.opening.endsWith('\r\n') ? '\r\n' : '\n');
  // Properties that are not laid out a line each, as with anchors or braces, can only be written anew.
  return parts.opening + (holds(yaml, all) ? yaml : yamlOf(all)) + parts.closing + parts.body;
}
