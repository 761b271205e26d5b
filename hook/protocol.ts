import type { HookInput } from '../src/agents/hook-input';

export type { HookEvent, HookInput } from '../src/agents/hook-input';

export interface HookOutput {
  /** Shown to the user, and not to the model. */
  systemMessage?: string;
  decision?: 'block';
  reason?: string;
  hookSpecificOutput?: {
    hookEventName: string;
    additionalContext?: string;
    /** Of a stopped prompt, whose echo can push the reason off the screen. */
    suppressOriginalPrompt?: boolean;
    /** Never `allow`: Casebook grants no permission. */
    permissionDecision?: 'deny';
    permissionDecisionReason?: string;
  };
}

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
