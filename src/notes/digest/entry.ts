import { inert, withoutImports } from '../../text/inert';
import { detectLanguage } from '../../text/language';
import { FOLDER } from '../../vault/folder';
import { baseName } from '../../vault/links';
import { wordingsFrom, type Wordings } from '../fit';
import type { Lesson } from '../lesson';
import { isLinkable } from '../links/link';
import { summaryOf } from '../summary';
import { CONTINUES, NEEDS_CHECK } from './fixed-text';

/** A caret at the end of a line would make a block id, and pass for the seal of format 1. */
const safe = (words: string): string => withoutImports(inert(words)).replace(/(?<!\S)\^/g, '\u200b^');

/** Claude pays for every character of the imported digests, so their links are as short as Obsidian allows. */
function titleLink({ path }: Lesson, heading: string, isImported: boolean): string {
  const label = safe(heading);
  if (!isLinkable(path) || path.includes('@')) return `**${label}**`;
  const file = path.normalize('NFC').replace(/\.md$/i, '');
  const target =
    isImported && file === `notes/${baseName(path).normalize('NFC')}` ? baseName(file) : `${FOLDER}/${file}`;
  if (/[[\]|]/.test(label)) return `**${label}** [[${target}|↗]]`;
  return label === target ? `[[${target}]]` : `[[${target}|${label}]]`;
}

function wordingsOf(lesson: Lesson, isImported: boolean): Wordings {
  const { heading, fix, details, isCut } = summaryOf(lesson);
  const language = detectLanguage(lesson.title) === 'ko' ? 'ko' : 'en';
  const marks = [lesson.platform, lesson.needsCheck && NEEDS_CHECK[language]].filter(Boolean).join(', ');
  return wordingsFrom(
    `- ${titleLink(lesson, heading, isImported)}${marks && ` (${marks})`}`,
    `${safe(fix)}${isCut ? ` ${CONTINUES[language]}` : ''}`.trim(),
    details.map(([label, words]) => `_${label}:_ ${safe(words)}`),
  );
}

/** An unchanged lesson is the same object, so a host that stays open words it once. */
const worded = { imported: new WeakMap<Lesson, Wordings>(), hub: new WeakMap<Lesson, Wordings>() };

/** The lines that can stand for a lesson in a digest. Its quotes, files and sources are never part of one. */
export function entryWordings(lesson: Lesson, isImported: boolean): Wordings {
  const known = isImported ? worded.imported : worded.hub;
  const wordings = known.get(lesson) ?? wordingsOf(lesson, isImported);
  known.set(lesson, wordings);
  return wordings;
}
