import { REDACTED } from '../text/redact';

/**
 * Who a passage came from, which decides how far it is trusted. `document` is a file that the user put in `raw/`;
 * `page` is anything fetched or clipped from the web.
 */
export type Speaker = 'user' | 'assistant' | 'tool' | 'document' | 'page';

export interface ToolCall {
  tool: string;
  /** One line: the command, path, pattern or address. */
  input: string;
  /** Also true when a pipe hid the exit code. */
  failed: boolean;
}

/** The text of a call that the user rejected or interrupted. It did not succeed, but nothing was wrong with it. */
export const STOPPED_BY_USER = 'Stopped by the user.';

/** The tool of a call that stands for a file attached to a chat. Anyone may have written it, so it counts as a page. */
export const ATTACHMENT = 'Attachment';

export interface Turn {
  speaker: Speaker;
  /** Plain and redacted. For a call, what is kept of its output or its edit; often empty. */
  text: string;
  call?: ToolCall;
}

export const isRedacted = ({ text, call }: Turn): boolean =>
  text.includes(REDACTED) || call?.input.includes(REDACTED) === true;
