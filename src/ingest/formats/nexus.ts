// A conversation that the Obsidian plugin Nexus AI Chat Importer saved: a callout for each message, or before its
// version 1.2 a heading and a block quote.
import type { Turn } from '../../capture/turn';
import type { MarkdownFile } from '../../vault/frontmatter';
import { asText } from '../../vault/values';
import { parseDate } from './date';
import { headingOf, sectionsOf } from './markup';
import type { ParsedSource } from './parsed-source';

/** An attachment or an artifact has a callout of its own, which may be nested in its message's. */
const OPENING = /^(?:> ?\[!nexus_(user|agent)\]|(#{3,4}) \S.{0,30}, on .{1,40};$|>[> ]{0,3}\[!nexus_\w+\])/;
/** Nexus writes these in the user's locale. With AM or PM that is the American one, where the month comes first. */
const AMERICAN_DAY = /^(\d\d?)\/(\d\d?)\/(\d{4})(?=.*[AP]M$)/;

export const isNexus = ({ properties }: MarkdownFile): boolean => properties.nexus === 'nexus-ai-chat-importer';

function turnsOf(body: string): Turn[] {
  return sectionsOf(body, OPENING).flatMap(({ opening, lines }): Turn[] => {
    const [, callout, heading] = opening ?? [];
    if (!callout && !heading) return [];
    const quoteMark = heading === '####' ? /^> ?>? ?/ : /^> ?/;
    const quoted = lines.filter((line) => line.startsWith('>')).map((line) => line.replace(quoteMark, ''));
    return [{ speaker: callout === 'user' || heading === '###' ? 'user' : 'assistant', text: quoted.join('\n') }];
  });
}

export function readNexus({ properties, body }: MarkdownFile): ParsedSource {
  const turns = turnsOf(body);
  const about = {
    source: asText(properties.provider)?.replace(/^claude$/, 'claude.ai') ?? 'conversation',
    title: headingOf(body)?.replace(/^Title: /, ''),
    date: parseDate(asText(properties.create_time)?.replace(AMERICAN_DAY, '$3-$1-$2')),
  };
  // A note without messages holds an artifact, which the assistant wrote.
  if (turns.length === 0) return { ...about, turns: [{ speaker: 'assistant', text: body }] };
  return { ...about, id: asText(properties.conversation_id), turns };
}
