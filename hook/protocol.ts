import type { Env } from '../src/machine/machine';

export interface ToolResult {
  tool_name: string;
  tool_input?: { command?: string; file_path?: string; notebook_path?: string };
  tool_response?: unknown;
}

/** What Claude Code sends. Each event fills only its own fields. */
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
  tool_calls?: ToolResult[];
  error?: string;
}

export interface HookOutput {
  /** Shown to the user, and not to the model. */
  systemMessage?: string;
  decision?: 'block';
  reason?: string;
  hookSpecificOutput?: {
    hookEventName: string;
    additionalContext?: string;
    /** Never `allow`: Casebook grants no permission. */
    permissionDecision?: 'deny';
    permissionDecisionReason?: string;
  };
}

/** Where the session was started. `cwd` follows every `cd` that the model makes. */
export const sessionFolder = (env: Env, input: Pick<HookInput, 'cwd'>): string => env.CLAUDE_PROJECT_DIR || input.cwd;

/** The output with more lines for the user. */
export function withLines(output: HookOutput | undefined, ...more: (string | undefined)[]): HookOutput | undefined {
  const systemMessage = [output?.systemMessage, ...more].filter(Boolean).join('\n');
  return systemMessage ? { ...output, systemMessage } : output;
}

/** The turn goes on, because a blocked prompt would stay in the input box. Claude only passes the result on. */
export const handledPrompt = (input: HookInput, request: string, result: string): HookOutput => ({
  systemMessage: result,
  hookSpecificOutput: {
    hookEventName: input.hook_event_name,
    additionalContext: `Casebook has handled the user's request to ${request}. Do nothing but tell them the result, by the route their message came: ${result}`,
  },
});

/** False under `claude -p`, where nobody would read a line that is told only once. */
export const isAttended = (env: Env): boolean =>
  env.CLAUDE_CODE_SESSION_ATTENDED !== '0' && env.CLAUDE_CODE_ENTRYPOINT !== 'sdk-cli';
