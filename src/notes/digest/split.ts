import { CasebookError, codeOf } from '../../text/errors';
import { FORMAT } from '../../vault/folder';
import { parseMarkdown } from '../../vault/frontmatter';
import { MAX_NOTE_BYTES } from '../read-entry';

const OWN_PROPERTIES = `---\ncasebook: ${FORMAT}\n---`;
/** Casebook's own properties, where a merge has repeated them or torn them apart. */
const STRAY_PROPERTIES = /^(?:---\r?\n)?casebook: \d+\r?\n(?:---\r?$)?/gm;

function propertiesOf(text: string): string {
  try {
    // The parsed body has other line endings than the file, but as many lines.
    const lines = text.split(/(?<=\n)/);
    const bodyLines = parseMarkdown(text)
      .body.split(/(?<=\n)/)
      .filter(Boolean);
    return lines.slice(0, lines.length - bodyLines.length).join('');
  } catch (error) {
    if (codeOf(error) !== 'bad-properties') throw error;
    return '';
  }
}

/** A digest's or hub's properties as they are written, and the rest. Properties that do not parse count as text. */
export function splitDigestFile(stored: string): { properties: string; body: string } {
  if (Buffer.byteLength(stored) > MAX_NOTE_BYTES / 2 || stored.includes('\0')) {
    throw new CasebookError('bad-digest', 'It is over 1 MB or not UTF-8. Move your own text out of it, and delete it.');
  }
  const text = OWN_PROPERTIES.startsWith(stored) ? '' : stored.replace(/^\ufeff/, '').replace(/\r(?!\n)/g, '\n');
  const properties = propertiesOf(text);
  return {
    properties: properties.trimEnd() || OWN_PROPERTIES,
    body: text.slice(properties.length).replace(STRAY_PROPERTIES, ''),
  };
}
