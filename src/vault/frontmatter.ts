import { assertKnownFormat, CasebookError, codeOf } from '../text/errors';
import { packChange, unpackBookkeeping } from './bookkeeping';
import { FORMAT } from './folder';
import { changeYaml, formatYaml, parseYaml, salvageYaml, type Properties } from './yaml';

export type { Properties };

export interface MarkdownFile {
  properties: Properties;
  body: string;
}

const OPENING = /^\s*---[ \t]*\r?\n/;
/** With `^`, a line would also begin after U+2028, which YAML allows inside a value. */
const CLOSING = /(?<![^\r\n])(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;
/** A heading between blank lines is also a YAML comment, so one of the known properties still makes it properties. */
const OPENS_AS_PROSE = /^[ \t]*\r?\n#{1,6} .*\r?\n[ \t]*\r?\n/;
const KNOWN_PROPERTY =
  /^[ \t]*["']?(?:kind|project|platform|status|title|tags|source|url|id|keys|confidential|casebook)["']? ?:/im;

interface Parts {
  opening: string;
  yaml: string;
  /** Empty when it is missing. */
  closing: string;
  body: string;
}

/** A file that merely opens with a horizontal rule has no properties. */
function split(text: string): Parts | undefined {
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return undefined;
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) return /^\s*[\w-]+:/.test(rest) ? { opening, yaml: rest, closing: '', body: '' } : undefined;
  const yaml = rest.slice(0, closing.index);
  if (/^[ \t]*[^\s#]/m.test(yaml) && !/^[ \t]*[^\s:].*:/m.test(yaml)) return undefined;
  if (OPENS_AS_PROSE.test(yaml) && !KNOWN_PROPERTY.test(yaml)) return undefined;
  return { opening, yaml, closing: closing[0], body: rest.slice(closing.index + closing[0].length) };
}

function readProperties({ yaml, closing }: Parts): Properties {
  if (!closing) throw new CasebookError('bad-properties', 'Its properties do not parse: the closing `---` is missing.');
  const properties = parseYaml(yaml);
  assertKnownFormat(properties.casebook, FORMAT);
  return properties;
}

const withPlainLineEnds = (text: string): string => text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');

/** Property names come back in lower case and the body with `\n`. Throws `bad-properties` or `newer-format`. */
export function parseMarkdown(text: string): MarkdownFile {
  const clean = withPlainLineEnds(text);
  const parts = split(clean);
  return parts
    ? { properties: unpackBookkeeping(readProperties(parts)), body: parts.body }
    : { properties: {}, body: clean };
}

/** The text below the properties, which are not read. */
export function bodyOf(text: string): string {
  const clean = withPlainLineEnds(text);
  return split(clean)?.body ?? clean;
}

/**
 * For a document that Casebook did not write. A top that is not valid properties stays part of the text. Those of its
 * lines that are valid still count, because they may name its project or show that it is a clipped page.
 */
export function parseDocument(text: string): MarkdownFile {
  try {
    return parseMarkdown(text);
  } catch (error) {
    if (codeOf(error) !== 'bad-properties') throw error;
    const body = withPlainLineEnds(text);
    const properties = salvageYaml(split(body)?.yaml ?? '');
    if ('casebook' in properties) throw error;
    return { properties, body };
  }
}

/** Undefined values and empty lists are left out. */
export const formatMarkdown = ({ properties, body }: MarkdownFile): string =>
  `---\n${formatYaml(properties)}---\n${body}`;

/** Sets the given properties and removes the empty ones. Every other byte is kept, except line ends of a lone CR. */
export function withProperties(text: string, wanted: Properties): string {
  if (text.includes('\r') && !text.includes('\n')) return withProperties(text.replaceAll('\r', '\n'), wanted);
  const lineBreak = /\r?\n/.exec(text)?.[0] ?? '\n';
  const parts = split(text);
  if (parts) {
    const stored = readProperties(parts);
    const yaml = changeYaml(parts.yaml, stored, packChange(stored, wanted), lineBreak);
    return parts.opening + yaml + parts.closing + parts.body;
  }
  const yaml = formatYaml(wanted);
  return yaml ? text.replace(/^\ufeff?/, (mark) => mark + `---\n${yaml}---\n`.replaceAll('\n', lineBreak)) : text;
}
