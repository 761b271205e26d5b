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
  /** The user refused or interrupted it, so it neither failed nor worked. */
  stopped?: boolean;
  /** Where a shell command started, relative to the project's root. Absent at the root. */
  folder?: string;
  /** It answers something that the slice leaves out: a slash command with no arguments, or a rewound prompt. */
  unprompted?: boolean;
}

/** The text of a stopped call. */
export const STOPPED_BY_USER = 'Stopped by the user.';

/** The tool of a call that stands for a file attached to a chat. Anyone may have written it, so it counts as a page. */
export const ATTACHMENT = 'Attachment';

export interface Turn {
  speaker: Speaker;
  /** Plain and redacted. For a call, what is kept of its output or its edit; often empty. */
  text: string;
  call?: ToolCall;
  /** The user rewound the session past it, after its slice was written. */
  withdrawn?: boolean;
}

export const isRedacted = ({ text, call }: Turn): boolean =>
  text.includes(REDACTED) || call?.input.includes(REDACTED) === true;
