// The form in which every agent's transcript is read. It follows Claude Code's own, which has the most detail.
import { fieldsOf, stringOf, type Fields } from '../../text/fields';

/** Content is a string in some versions and a list of blocks in others. */
export function blocksOf(content: unknown): Fields[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.map(fieldsOf) : [];
}

export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  const texts = blocksOf(content).filter(({ type }) => type === 'text');
  return texts.map(({ text }) => stringOf(text)).join('\n');
}

/** A line of the conversation itself. */
export interface Line {
  /** The same in a fork's copy of the line. */
  id: string;
  offset: number;
  /** `queued` was typed while Claude was working; `result` answers a call. */
  role: 'user' | 'queued' | 'assistant' | 'result';
  /** `text`, `tool_use` and `tool_result` blocks, as in Anthropic's Messages API. */
  blocks: Fields[];
  /** Among them `timestamp`, `cwd`, `sessionId`, and `isSidechain` for a subagent's line. */
  fields: Fields;
  /** Where the session began, that folder's git remote, and the session that it was forked from, if the agent notes them. */
  start?: { cwd: string; remote: string; parent: string };
}

/** Text that the client puts in the user's mouth. */
export const isInjected = ({ fields }: Line): boolean =>
  fields.isMeta === true || fields.isCompactSummary === true || fields.isSidechain === true;

/** Whether a new exchange begins here, so that nothing after this line belongs to what came before. */
export const opensExchange = (line: Line): boolean =>
  line.role === 'user' &&
  !isInjected(line) &&
  !/^(?:\[Request interrupted|<task-notification>|<bash-std)/.test(stringOf(line.blocks[0]?.text));
