import { CORE_SCHEMA, loadAll, type YAMLException } from 'js-yaml';
import { Document, parseDocument } from 'yaml';
import { CasebookError } from '../text/errors';
import { FORMAT } from './book';

export type Properties = Record<string, unknown>;

export interface MarkdownFile {
  properties: Properties;
  body: string;
}

const OPENING = /^\s*---[ \t]*\r?\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*(?:\r?\n|(?![^]))/m;
const YAML_STYLE = { lineWidth: 0, flowCollectionPadding: false };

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
  if (/^\s{0,9}[^\s#]/m.test(yaml) && !/^[^\s:][^:\n]*:/m.test(yaml)) return undefined;
  return { opening, yaml, closing: closing[0], body: rest.slice(closing.index + closing[0].length) };
}

/** People type `title: Fix: the build`, which YAML forbids although it can mean only one thing. */
const quoteColons = (yaml: string): string =>
  yaml.replace(/^([\w-]+): +([^\s"'[{|>].*)$/gm, (line, key: string, value: string) =>
    /:( |$)/.test(value) ? `${key}: ${JSON.stringify(value.trim())}` : line,
  );

/** `js-yaml` reads four times as fast as `yaml`, which is kept for edits because it preserves comments. */
function parseYaml(yaml: string): Properties {
  let documents: unknown[];
  try {
    documents = loadAll(quoteColons(yaml), { schema: CORE_SCHEMA });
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

/** No properties are no lines, and not `{}`. */
const yamlOf = (document: Document): string => document.toString(YAML_STYLE).replace(/^\{\}\n/m, '');

/** Undefined values and empty lists are left out. */
export function formatMarkdown({ properties, body }: MarkdownFile): string {
  const present = Object.fromEntries(Object.entries(properties).filter(([, value]) => !isEmpty(value)));
  return `---\n${yamlOf(new Document(present, { aliasDuplicateObjects: false }))}---\n${body}`;
}

/** Sets the given properties and removes the empty ones. Other properties, comments and the body are kept. */
export function withProperties(text: string, change: Properties): string {
  const parts = split(text);
  if (!parts) return formatMarkdown({ properties: change, body: text.replace(/^\ufeff/, '') });
  const current = parseYaml(parts.yaml);
  const document = parseDocument(quoteColons(parts.yaml));
  let changed = false;
  for (const [wanted, value] of Object.entries(change)) {
    const name = Object.keys(current).find((present) => present.toLowerCase() === wanted) ?? wanted;
    if (isEmpty(value) ? !(name in current) : JSON.stringify(current[name]) === JSON.stringify(value)) continue;
    if (isEmpty(value)) document.delete(name);
    else document.set(name, value);
    changed = true;
  }
  if (!changed) return text;
  const yaml = yamlOf(document).replace(/\r?\n/g, parts.opening.endsWith('\r\n') ? '\r\n' : '\n');
  return parts.opening + yaml + parts.closing + parts.body;
}
