import { Document, isMap, parseDocument } from 'yaml';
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
  if (yaml.trim() && !/^[^\s:][^:\n]*:/m.test(yaml)) return undefined;
  return { opening, yaml, closing: closing[0], body: rest.slice(closing.index + closing[0].length) };
}

/** People type `title: Fix: the build`, which YAML forbids although it can mean only one thing. */
const quoteColons = (yaml: string): string =>
  yaml.replace(/^([\w-]+): +([^\s"'[{|>].*)$/gm, (line, key: string, value: string) =>
    /:( |$)/.test(value) ? `${key}: ${JSON.stringify(value.trim())}` : line,
  );

function parseYaml(yaml: string): Document {
  const document = parseDocument(quoteColons(yaml), { prettyErrors: false });
  const [error] = document.errors;
  if (error) throw broken(`${error.message} (line ${yaml.slice(0, error.pos[0]).split('\n').length + 1})`);
  if (document.contents !== null && !isMap(document.contents)) throw broken('they are not `name: value` lines');
  if (Number(document.get('casebook')) > FORMAT) {
    throw new CasebookError('newer-format', 'It was written by a newer Casebook. Update Casebook.');
  }
  return document;
}

/** Property names come back in lower case and the body with `\n`. Throws `bad-properties` or `newer-format`. */
export function parseMarkdown(text: string): MarkdownFile {
  const clean = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const parts = split(clean);
  if (!parts) return { properties: {}, body: clean };
  const entries = Object.entries((parseYaml(parts.yaml).toJS() ?? {}) as Properties);
  return {
    properties: Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value])),
    body: parts.body,
  };
}

const isEmpty = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);

/** Undefined values and empty lists are left out. */
export function formatMarkdown({ properties, body }: MarkdownFile): string {
  const present = Object.fromEntries(Object.entries(properties).filter(([, value]) => !isEmpty(value)));
  return `---\n${new Document(present, { aliasDuplicateObjects: false }).toString(YAML_STYLE)}---\n${body}`;
}

/** Sets the given properties and removes the empty ones. Other properties, comments and the body are kept. */
export function withProperties(text: string, change: Properties): string {
  const parts = split(text);
  if (!parts) return formatMarkdown({ properties: change, body: text.replace(/^\ufeff/, '') });
  const document = parseYaml(parts.yaml);
  const current = (document.toJS() ?? {}) as Properties;
  let changed = false;
  for (const [wanted, value] of Object.entries(change)) {
    const name = Object.keys(current).find((present) => present.toLowerCase() === wanted) ?? wanted;
    if (isEmpty(value) ? !(name in current) : JSON.stringify(current[name]) === JSON.stringify(value)) continue;
    if (isEmpty(value)) document.delete(name);
    else document.set(name, value);
    changed = true;
  }
  if (!changed) return text;
  const yaml = document.toString(YAML_STYLE).replace(/\r?\n/g, parts.opening.endsWith('\r\n') ? '\r\n' : '\n');
  return parts.opening + yaml + parts.closing + parts.body;
}
