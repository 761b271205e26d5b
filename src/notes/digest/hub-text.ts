import { withoutPrivate } from '../../capture/privacy/private';
import { codeOf } from '../../text/errors';
import { plain } from '../../text/inert';
import { redactNote } from '../../text/redact';
import { leadingWithin, sentencesOf } from '../../text/sentences';
import { readFile, type VaultFolder } from '../../vault/folder';
import { readProjects } from '../projects';
import { TOP_DIGESTS } from './listed';
import { parseDigest } from './parse';
import { splitDigestFile } from './split';

/** With the lessons it stays under 10,000 characters, past which Claude Code replaces a hook's output with a preview. */
const MAX_HUB_TEXT = 6000;

function ownTextOf(stored: string): string {
  try {
    const { ownText, lacksOwnText } = parseDigest(splitDigestFile(stored).body);
    return lacksOwnText ? '' : ownText;
  } catch (error) {
    // The refresh reports a hub that cannot be read.
    if (codeOf(error) !== 'newer-format' && codeOf(error) !== 'bad-digest') throw error;
    return '';
  }
}

/** What the user wrote in the hub of the project with this key, without private text and secrets. */
export function hubText(vaultFolder: VaultFolder, key: string, withTopDigests = false): string {
  const project = readProjects(vaultFolder).find(key);
  const files = [...(project && !project.problem ? [project] : []), ...(withTopDigests ? TOP_DIGESTS : [])];
  const texts = files.map(({ path }) => withoutPrivate(ownTextOf(readFile(vaultFolder, path) ?? '')).trim());
  const text = redactNote(plain(texts.filter(Boolean).join('\n\n'))).trim();
  if (text.length <= MAX_HUB_TEXT) return text;
  const pieces = text
    .slice(0, 2 * MAX_HUB_TEXT)
    .split(/(?<=\n)/)
    .flatMap(sentencesOf);
  return `${leadingWithin(pieces, MAX_HUB_TEXT).join('').trimEnd()}\n(These notes go on. The user has the rest in ${project?.name ?? 'their vault'}.)`;
}
