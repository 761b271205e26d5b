import { ATTACHMENT, type Turn } from '../../capture/turn';
import { stringOf } from '../../text/fields';
import { parseDate } from './date';
import { withoutElement } from './markup';
import { branchTo, callTurn, itemsOf, type ParsedSource } from './parsed-source';

interface Message {
  uuid?: string;
  parent_message_uuid?: string;
  sender?: string;
  created_at?: string;
  text?: string;
  content?: { type?: string; text?: string }[];
  /** Documents and long pastes. Images are listed elsewhere, and have no text. */
  attachments?: { file_name?: string; extracted_content?: string }[];
}

export interface ClaudeAiConversation {
  chat_messages: Message[];
  current_leaf_message_uuid?: string;
  uuid?: string;
  name?: string;
  created_at?: string;
}

/** What an export has in place of a tool's call, where a message has no blocks. */
const UNSHOWN_BLOCK = /```\nThis block is not supported on your current device yet\.\n```/g;

const isUser = (sender: unknown): boolean => /^\s*(?:human|user)\b/i.test(stringOf(sender));

/** Older exports have no tree, are not in order, and give a question and its answer the same time. */
function keptMessages({ chat_messages, current_leaf_message_uuid }: ClaudeAiConversation): Message[] {
  const timeOf = ({ created_at }: Message): number => Date.parse(stringOf(created_at));
  const isAnswer = ({ sender }: Message): number => Number(!isUser(sender));
  const listed = itemsOf(chat_messages);
  const hasTimes = new Set(listed.map(({ created_at }) => created_at)).size > 1;
  const messages = hasTimes ? listed.sort((a, b) => timeOf(a) - timeOf(b) || isAnswer(a) - isAnswer(b)) : listed;
  const byId = new Map(messages.map((message) => [message.uuid, message]));
  const parentOf = (message: Message): Message | undefined => byId.get(message.parent_message_uuid ?? '');
  if (!messages.some(parentOf)) return messages;
  return branchTo(byId.get(current_leaf_message_uuid ?? '') ?? messages.at(-1), parentOf);
}

function turnOf({ sender, content, text }: Message): Turn {
  const blocks = itemsOf(content);
  const said = blocks.filter(({ type }) => type === 'text').map((block) => stringOf(block.text));
  const whole = blocks.length > 0 ? said.join('\n\n') : stringOf(text).replace(UNSHOWN_BLOCK, '');
  if (isUser(sender)) return { speaker: 'user', text: whole };
  // An artifact is a whole file, written out again at every change.
  return { speaker: 'assistant', text: ['antThinking', 'antArtifact'].reduce(withoutElement, whole) };
}

const attachedTo = ({ attachments }: Message): Turn[] =>
  itemsOf(attachments).flatMap(({ file_name, extracted_content }) =>
    stringOf(extracted_content) ? callTurn(ATTACHMENT, stringOf(file_name), stringOf(extracted_content)) : [],
  );

export const readClaudeAi = (conversation: ClaudeAiConversation): ParsedSource => ({
  source: 'claude.ai',
  id: stringOf(conversation.uuid),
  title: stringOf(conversation.name),
  date: parseDate(conversation.created_at),
  turns: keptMessages(conversation).flatMap((message) => [...attachedTo(message), turnOf(message)]),
});
