import { withoutPrivate } from '../../capture/privacy/private';

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Paragraphs, except that a private passage or a block of code stays in one piece. */
function passagesOf(text: string): string[] {
  const passages: string[] = [];
  let [depth, fences] = [0, 0];
  for (const paragraph of text.split(/(?<=\n[ \t\r]{0,80}\n)/)) {
    passages.push(`${depth > 0 || fences % 2 ? passages.pop() : ''}${paragraph}`);
    depth = Math.max(0, depth + count(paragraph, /<private>/gi) - count(paragraph, /<\/private>/gi));
    fences += count(paragraph, /^(?:```|~~~)/gm);
  }
  return passages.flatMap((passage) => (passage.trim() ? passage.replace(/\r?\n\s*$/, '') : []));
}

/** The user's text of a digest, with the passages that only a conflict copy has. */
export function mergeOwnText(text: string, copy: string): string {
  const known = new Set(passagesOf(text));
  let merged = text;
  for (const passage of passagesOf(copy).filter((one) => !known.has(one))) {
    // Git sync brings a passage back without its private words.
    const open = withoutPrivate(passage);
    if (known.has(open)) merged = merged.replace(open, () => passage);
    else merged += `${merged && '\n\n'}${passage}`;
  }
  return merged;
}
