const TITLE_WITHIN = 100_000;
const FENCE = /^ {0,3}(`{3,}|~{3,})(.*)/s;

/** For each line, whether it is part of a fenced code block, where nothing is a heading or a speaker. */
export function fencedLines(lines: string[]): boolean[] {
  let opened: string | undefined;
  return lines.map((line) => {
    if (!FENCE.test(line)) return opened !== undefined;
    const [, fence, info = ''] = FENCE.exec(line.trimEnd()) ?? [];
    const wasOpen = opened !== undefined;
    if (opened === undefined) opened = info.includes('`') ? undefined : fence;
    else if (fence?.startsWith(opened) && !info) opened = undefined;
    return wasOpen || opened !== undefined;
  });
}

/** Markers inside a code block are an example, as in a lesson about merging. */
export function hasConflictMarkers(markdown: string): boolean {
  if (!markdown.includes('<<<<<<<') || !/^={7}\s*$/m.test(markdown)) return false;
  const lines = markdown.split('\n');
  const fenced = fencedLines(lines);
  return lines.some((line, at) => /^\ufeff?<{7}(?:\s|$)/.test(line) && !fenced[at]);
}

export interface Section {
  /** The match of the line that opens it; undefined for the text before the first one. */
  opening?: RegExpExecArray;
  lines: string[];
}

/** Cuts a text before each line that matches `opening`, outside code blocks. */
export function sectionsOf(text: string, opening: RegExp): Section[] {
  const lines = text.split('\n');
  const fenced = fencedLines(lines);
  const sections: Section[] = [{ lines: [] }];
  lines.forEach((line, index) => {
    const match = fenced[index] ? null : opening.exec(line);
    if (match) sections.push({ opening: match, lines: [] });
    else sections.at(-1)?.lines.push(line);
  });
  return sections;
}

/** The text of some lines, without the rule that parts it from the next section. */
export function sectionText(lines: string[]): string {
  const text = lines.join('\n').trim();
  return text === '---' || text.endsWith('\n---') ? text.slice(0, -3).trimEnd() : text;
}

/** Leaves out each `<tag>…</tag>`. One that is never closed stays as it is. */
export function withoutElement(text: string, tag: string): string {
  const parts = text.split(`</${tag}>`);
  const opening = new RegExp(`<${tag}[ >]`);
  return parts.map((part, index) => (index < parts.length - 1 ? part.split(opening, 1)[0] : part)).join('');
}

/** The text of the first H1, if that is near enough to the start to be a title. */
export const headingOf = (text: string): string | undefined =>
  sectionsOf(text.slice(0, TITLE_WITHIN), /^# +(\S.*)/)[1]?.opening?.[1]?.trim();
