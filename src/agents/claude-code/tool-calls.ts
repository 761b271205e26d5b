import { looksFailed } from '../../capture/slice/failure';
import type { RecallCall, CallResult } from '../../recall/events';
import type { HookInput, ToolCalls, ToolResult } from '../hook-input';

const FILE_TOOL = /^(Read|Edit|MultiEdit|Write|NotebookEdit)$/;
const REPORTS_FAILURE = /^(Exit code \d|<tool_use_error>|Error\b|MCP error)/;
/** The call was refused or cancelled, or goes on in the background. A hook's refusal may quote a lesson's error. */
const HAS_NO_OUTCOME =
  /^(?:<tool_use_error>|Exit code \d+\n)?(?:PreToolUse:|The user doesn't want|User rejected|\[Request interrupted|Permission (?:to use|for this)|Sibling tool call|Cancelled: |Command running in background)/;

function callOf({ tool_name: tool = '', tool_input: input }: Partial<ToolResult>, cwd: string): RecallCall {
  const file = input?.file_path ?? input?.notebook_path;
  const files = FILE_TOOL.test(tool) && typeof file === 'string' ? [file] : [];
  if (typeof input?.command !== 'string' || (tool !== 'Bash' && tool !== 'PowerShell')) return { files };
  return { files, shellCall: { command: input.command, shell: tool === 'Bash' ? 'bash' : 'powershell', cwd } };
}

/** A response is text, content blocks, or a shell's two streams. */
function textOf(response: unknown): string {
  if (typeof response === 'string') return response;
  if (Array.isArray(response)) return response.map(textOf).join('\n');
  const { text, stdout, stderr } = (response ?? {}) as Record<string, unknown>;
  return [text, stdout, stderr].filter((part) => typeof part === 'string').join('\n');
}

function resultsOf(input: HookInput): CallResult[] {
  const results = input.tool_calls ?? [{ ...input, tool_response: input.error ?? input.tool_response }];
  return results.flatMap((result) => {
    const call = callOf(result, input.cwd);
    const text = textOf(result.tool_response);
    if (HAS_NO_OUTCOME.test(text)) return [];
    const failed = REPORTS_FAILURE.test(text) || (!!call.shellCall && looksFailed(call.shellCall.command, text));
    if (call.shellCall || failed) return { ...call, output: text, failed };
    return call.files.length > 0 ? { ...call, output: '', failed } : [];
  });
}

export const claudeCodeToolCalls: ToolCalls = { callOf: (input) => callOf(input, input.cwd), resultsOf };
