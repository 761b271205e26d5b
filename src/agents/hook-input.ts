// Both agents send their hooks JSON of Claude Code's design, and take the same answers. This is where they differ.
import type { Agent } from '../machine/agents';
import type { Machine } from '../machine/machine';
import type { RecallCall, CallResult } from '../recall/events';

export interface ToolResult {
  tool_name: string;
  tool_input?: { command?: string; file_path?: string; notebook_path?: string };
  tool_response?: unknown;
}

/** Each event fills only its own fields. */
export interface HookInput extends Partial<ToolResult> {
  hook_event_name: string;
  session_id: string;
  transcript_path: string;
  cwd: string;
  agent_id?: string;
  source?: string;
  prompt?: string;
  command_name?: string;
  command_args?: string;
  last_assistant_message?: string;
  tool_use_id?: string;
  tool_calls?: ToolResult[];
  error?: string;
}

/** An input with what its agent tells in other ways. */
export interface HookEvent extends HookInput {
  agent: Agent;
  /** Where the session was started. `cwd` follows the commands that the model runs. */
  folder: string;
  /** False in a scripted run, where nobody would read a line that is told only once. */
  isAttended: boolean;
}

/** Every event loads this, so it stays small. */
export interface SessionEvents {
  /** What the user types before the name of one of Casebook's commands. */
  commandPrefix: string;
  /** Undefined for an input that Casebook does not answer. */
  eventOf(machine: Machine, input: HookInput): HookEvent | undefined;
  /** Whether a raw line of the transcript may tell of a failed call. */
  mayHoldFailure(line: Buffer): boolean;
}

/** Translates an agent's tool calls and results into recall's. */
export interface ToolCalls {
  callOf(input: HookInput): RecallCall;
  /** The calls that ran a command, touched a file or failed. */
  resultsOf(input: HookInput): CallResult[];
}
