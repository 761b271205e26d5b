// Codex sends instructions, the state of the machine and other agents' reports in the user's name.
import { parseJson } from '../../machine/files';
import { fieldsOf, stringOf, type Fields } from '../../text/fields';
import { withoutEditorContext } from './editor-context';

const INJECTED =
  /^\s*(?:<[a-z]+(?:_[a-z]+)+[\s>]|<(?:skill|heartbeat|INSTRUCTIONS)>|<\/?image\b|# AGENTS\.md instructions|Warning: (?:apply_patch was|The maximum number of unified|Your account was flagged))/;

/** What a subagent or a reviewer came back with. */
export interface SubagentReport {
  /** The thread's id or, in newer versions, its path. */
  author: string;
  text: string;
}

export const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

export const textsOf = (content: unknown): string[] =>
  typeof content === 'string' ? [content] : listOf(content).map(({ text }) => stringOf(text));

/** Newer versions say where each part of a message came from. In older ones, only its look tells. */
export function typedIn(message: Fields): string {
  const origins = listOf(fieldsOf(message.internal_chat_message_metadata_passthrough).content_item_metadata);
  const isTyped = (text: string, index: number): boolean => {
    const { type } = fieldsOf(origins[index]?.provenance);
    return type === 'user' || (type === undefined && !INJECTED.test(text));
  };
  return textsOf(message.content).filter(isTyped).map(withoutEditorContext).join('\n\n').trim();
}

const reportOf = (author: unknown, status: unknown): SubagentReport[] => {
  const text = stringOf(fieldsOf(status).completed);
  return text ? [{ author: stringOf(author), text }] : [];
};

export function reportsInMessage(message: Fields): SubagentReport[] {
  return textsOf(message.content).flatMap((text) => {
    if (message.type === 'agent_message') {
      const answer = /^Message Type: FINAL_ANSWER\n[^]*?^Payload:\n([^]*)/m.exec(text)?.[1];
      return reportOf(message.author, { completed: answer });
    }
    const notice = fieldsOf(parseJson(/^<subagent_notification>([^]*)<\/subagent_notification>/.exec(text)?.[1]));
    return reportOf(notice.agent_path ?? notice.agent_id, notice.status);
  });
}

/** In the result of waiting for subagents, or of closing one. */
export function reportsInResult(input: Fields, output: string): SubagentReport[] {
  const result = fieldsOf(parseJson(output));
  return [
    ...Object.entries(fieldsOf(result.status)).flatMap(([author, status]) => reportOf(author, status)),
    ...reportOf(input.target ?? input.id, result.previous_status ?? result.status),
  ];
}
