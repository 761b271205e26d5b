import type { Turn } from '../../capture/turn';
import { stringOf } from '../../text/fields';
import { parseDate } from './date';
import { branchTo, itemsOf, type ParsedSource } from './parsed-source';

interface Message {
  author?: { role?: string };
  /** `all` for what the user sees, else the name of a tool. */
  recipient?: string;
  create_time?: number;
  content?: { content_type?: string; parts?: (string | { text?: string })[] };
  metadata?: { is_visually_hidden_from_conversation?: boolean };
}

interface Node {
  parent?: string;
  message?: Message;
}

export interface ChatGptConversation {
  mapping: Record<string, Node | undefined>;
  current_node?: string;
  id?: string;
  conversation_id?: string;
  title?: string;
  create_time?: number;
}

// Both are written inline, between private-use characters. An entity is a name in the sentence, shown as a link.
const ENTITY = /\ue200entity\ue202\["[^"]{0,100}", ?"([^"]{0,300})"[^\ue200\ue201]*\ue201/g;
const CITATION = /\ue200[^\ue200\ue201]*\ue201|【[\d:]{1,12}†[^】]{0,200}】|[\ue203\ue204\ue206]/g;

/** Only what was said: system prompts, reasoning and the traffic with plugins are not part of the conversation. */
function turnsOf({ message }: Node): Turn[] {
  const speaker = message?.author?.role;
  if (speaker !== 'user' && speaker !== 'assistant') return [];
  if ((message?.recipient ?? 'all') !== 'all' || message?.metadata?.is_visually_hidden_from_conversation) return [];
  const parts = itemsOf(message?.content?.parts).map((part) => (typeof part === 'string' ? part : stringOf(part.text)));
  return [{ speaker, text: parts.join('\n').replace(ENTITY, '$1').replace(CITATION, '') }];
}

export function readChatGpt(conversation: ChatGptConversation): ParsedSource {
  const nodes = new Map(Object.entries(conversation.mapping));
  const timeOf = (node?: Node): number => node?.message?.create_time ?? 0;
  const leaf =
    nodes.get(conversation.current_node ?? '') ?? [...nodes.values()].sort((a, b) => timeOf(a) - timeOf(b)).at(-1);
  return {
    source: 'chatgpt',
    id: stringOf(conversation.conversation_id ?? conversation.id),
    title: stringOf(conversation.title),
    date: parseDate(conversation.create_time),
    turns: branchTo(leaf, (node) => nodes.get(node.parent ?? '')).flatMap(turnsOf),
  };
}
