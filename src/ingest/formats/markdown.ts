import { withoutColours } from '../../capture/slice/failure';
import type { Speaker } from '../../capture/turn';
import { redact } from '../../text/redact';
import { clip, oneLine } from '../../text/shorten';
import type { MarkdownFile, Properties } from '../../vault/frontmatter';
import { linkTarget } from '../../vault/links';
import { asList, asText } from '../../vault/values';
import { dateInName, parseDate } from './date';
import { headingOf } from './markup';
import { isNexus, readNexus } from './nexus';
import type { ParsedSource } from './parsed-source';
import { savedTurns } from './saved-conversation';
import { isSpecStory, readSpecStory } from './specstory';
import { isTerminalText, readTerminalText } from './terminal';

/** Tags as a list, or typed as one string with commas, spaces or `#`. */
export const parseTags = (value: unknown): string[] => asList(value).flatMap((item) => item.match(/[^\s,#]+/g) ?? []);

const hasTag = ({ tags }: Properties, tag: string): boolean => parseTags(tags).some((own) => own.toLowerCase() === tag);

/** The Web Clipper's templates differ, but each keeps the page's address or the default tag. */
export const isClipped = (properties: Properties): boolean =>
  hasTag(properties, 'clippings') ||
  [properties.source, properties.url].flatMap(asList).some((at) => /^https?:/i.test(at));

export function projectIn(properties: Properties): string | undefined {
  const project = asText(properties.project);
  return project && linkTarget(project).replace(/^projects\//, '');
}

function readBody(file: MarkdownFile): ParsedSource {
  const { properties, body } = file;
  const whole = (speaker: Speaker): ParsedSource => ({
    source: speaker,
    title: headingOf(body),
    turns: [{ speaker, text: body }],
  });
  // This comes first, so that a page cannot become the user's words by looking like a conversation.
  if (isClipped(properties)) return whole('page');
  if (isNexus(file)) return readNexus(file);
  if (isSpecStory(body)) return readSpecStory(body);
  const turns = savedTurns(body, 'saved_at' in properties || hasTag(properties, 'llm-conversation'));
  if (turns && 'saved_at' in properties) return { source: 'conversation', turns };
  if (isTerminalText(body)) return readTerminalText(body);
  return turns ? { source: 'conversation', turns } : whole('document');
}

const unclearDate = (day: string): string =>
  `Its date, "${clip(oneLine(redact(day)), 40)}", is not one certain day: write it as YYYY-MM-DD. The rest of it is used, dated by the file's time.`;

/** Without what copying from a page or a terminal adds unseen, and what would hide a heading or a speaker. */
export const tidied = ({ properties, body }: MarkdownFile): MarkdownFile => ({
  properties,
  body: withoutColours(body)
    .replaceAll('\u00a0', ' ')
    .replace(/(?<![ \t])[ \t]+$/gm, ''),
});

/** Any text file that is not a slice or a memory. Its properties win over what its body suggests. */
export function readMarkdown(file: MarkdownFile, name: string): ParsedSource {
  const { properties } = file;
  const reading = readBody(file);
  const [day, time] = [asText(properties.date ?? properties.created), asText(properties.saved_at)];
  const date = parseDate(day && [day, time].join(' ')) ?? parseDate(time) ?? reading.date ?? dateInName(name);
  return {
    ...reading,
    title: asText(properties.title) ?? reading.title,
    date,
    project: projectIn(properties),
    properties,
    doubt: day && !date ? unclearDate(day) : undefined,
  };
}
