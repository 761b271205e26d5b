import { inert, plain } from '../../text/inert';
import type { Lesson } from '../lesson';
import { LABELS, platformNotice, summaryParts } from '../summary';
import { MAX_SUMMARY } from './format';

const LABEL = new RegExp(`(?:^| )(${LABELS.join('|')}): `);
/** A shortened section is known by this much of its end, so that an edit further up leaves it its detail. */
const ENDING = 8;

/** A note's text from an edited entry: the user's words, with the detail put back that the entry had no room for. */
export function textOfEditedEntry(entry: string, lesson: Lesson): string {
  const shortened = summaryParts(lesson, MAX_SUMMARY).filter(({ cut }) => cut);
  const words = plain(entry).replace(lesson.platform ? platformNotice(lesson.platform) : '', '');
  const pieces = ['', ...words.split(LABEL)];
  const remarks: string[] = [];
  const sections: string[] = [];

  for (let at = 0; at < pieces.length; at += 2) {
    const [label = '', text = ''] = pieces.slice(at, at + 2);
    const part = shortened.find(({ shown }) => shown.startsWith(label) && text.includes(shown.slice(-ENDING)));
    let whole = text;
    if (part) {
      const ellipsis = text.indexOf(part.shown.slice(-ENDING)) + ENDING - 1;
      whole = text.slice(0, ellipsis) + part.cut;
      // Behind the detail, what was typed after the ellipsis would be the first thing to be cut again.
      remarks.push(inert(text.slice(ellipsis + 1)));
    }
    sections.push(`${label && `**${label}:** `}${inert(whole.trim())}`);
  }
  return [...remarks, ...sections].flatMap((block) => block.trim() || []).join('\n\n');
}
