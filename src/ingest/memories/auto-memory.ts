// Claude Code's own memory: one fact a file, and a MEMORY.md that lists those files or, in older versions, holds it all.
import type { MarkdownFile, Properties } from '../../vault/frontmatter';
import { asChoice, asList, asText } from '../../vault/values';
import { headingOf, sectionsOf, sectionText } from '../formats/markup';
import type { Memory } from './memory';

const TYPES = ['user', 'feedback', 'project', 'reference'] as const;
const INDEX_ENTRY = /^\s*[-*] +(?:\[[^\]]*\]\([^)]*\.md\)|\[\[[^\]]*\]\])/;

const metadataOf = ({ metadata }: Properties): Properties => (metadata ?? {}) as Properties;

const typeOf = (properties: Properties): string | undefined =>
  asChoice(metadataOf(properties).type ?? properties.type, TYPES);

/** When the client cannot parse a memory's properties it wipes them, and leaves only its own `node_type`. */
export const isMemoryFile = ({ properties }: MarkdownFile): boolean =>
  (metadataOf(properties).node_type ?? properties.node_type) === 'memory' ||
  ('name' in properties && 'description' in properties && typeOf(properties) !== undefined);

export const isMemoryIndex = (name: string): boolean => /^MEMORY(?: ?\(?\d+\)?)?$/.test(name);

export function readMemoryFile({ properties, body }: MarkdownFile, name: string): Memory {
  const description = asText(properties.description);
  const firstSentence = body.trim().split(/(?<=\.) |\n/, 1)[0];
  const given = asText(properties.name) ?? (description ? name : (headingOf(body) ?? (firstSentence || name)));
  // The client starts a file's name with its type.
  const type = typeOf(properties) ?? name.split(/[_-]/, 1)[0];
  // A name such as `feedback_testing` is a file's name, and the description then reads better as a title.
  const title = given.includes(' ') ? given : (description ?? given);
  return {
    kind: type === 'user' || type === 'feedback' ? 'feedback' : 'knowledge',
    title,
    sections: { text: body.trim() || title },
    scope: 'project',
    appliesWhen: title === description ? [] : asList(description),
  };
}

/** One memory for each section that says something of its own, beyond pointing at other files. */
export function readMemorySections(body: string, name: string): Memory[] {
  return sectionsOf(body, /^#{1,2} +(\S.*)/).flatMap(({ opening, lines }): Memory[] => {
    const text = sectionText(lines.filter((line) => !INDEX_ENTRY.test(line)));
    const title = opening?.[1]?.trim() ?? headingOf(body) ?? name;
    return text ? [{ kind: 'knowledge', title, sections: { text }, scope: 'project' }] : [];
  });
}
