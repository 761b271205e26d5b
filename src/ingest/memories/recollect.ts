// recollect's facts/: one file a memory. A replaced one stays, with `is_latest: false`.
import type { MarkdownFile } from '../../vault/frontmatter';
import { asFlag, asList, asText } from '../../vault/values';
import { parseDate } from '../formats/date';
import { parseTags } from '../formats/markdown';
import type { Memory } from './memory';

const KINDS = new Map<string | undefined, Memory['kind']>([
  ['feedback', 'feedback'],
  ['procedural', 'procedure'],
]);
/** Its confidence is a number from 0 to 1. */
const CONFIDENT = 0.7;

export const isRecollect = ({ properties }: MarkdownFile): boolean => 'is_latest' in properties && 'id' in properties;

export function readRecollect({ properties, body }: MarkdownFile, name: string): Memory {
  const confidence = asText(properties.confidence) ?? '';
  return {
    kind: KINDS.get(asText(properties.type)?.toLowerCase()) ?? 'knowledge',
    title: asText(properties.title) ?? name,
    sections: { text: body.trim() },
    scope: 'global',
    date: parseDate(asText(properties.created)),
    doubtful: parseFloat(confidence) < CONFIDENT || /^(?:medium|low)$/i.test(confidence),
    topics: parseTags(properties.tags),
    entities: asList(properties.entities),
    files: asList(properties.files),
    id: asText(properties.id),
    supersedes: asList(properties.supersedes),
    supersededBy: asText(properties.superseded_by),
    outdated: !asFlag(properties.is_latest),
  };
}
