// The parts of a tool call that recall cares about.
import { looksFailed } from '../src/capture/slice/failure';
import type { ShellCall } from '../src/recall/guard/guard';
import type { ToolOutput } from '../src/recall/match-output';
import type { HookInput, ToolResult } from './protocol';

type Call = Partial<ToolResult>;

const FILE_TOOL = /^(Read|Edit|MultiEdit|Write|NotebookEdit)$/;
const REPORTS_FAILURE = /^(Exit code \d|<tool_use_error>|Error\b|MCP error)/;
/** A hook's refusal comes back as the tool's result, and ours quotes the lesson. */
const REFUSED_BY_HOOK = /^(<tool_use_error>)?PreToolUse:/;

export const resultsOf = (input: HookInput): Call[] =>
  input.tool_calls ?? [{ ...input, tool_response: input.error ?? input.tool_response }];

export function shellCallOf({ tool_name: tool, tool_input: input }: Call): ShellCall | undefined {
  if (typeof input?.command !== 'string' || (tool !== 'Bash' && tool !== 'PowerShell')) return undefined;
  return { command: input.command, shell: tool === 'Bash' ? 'bash' : 'powershell' };
}

export function fileOf({ tool_name: tool = '', tool_input: input }: Call): string | undefined {
  const file = input?.file_path ?? input?.notebook_path;
  return FILE_TOOL.test(tool) && typeof file === 'string' ? file : undefined;
}

/** A response is text, content blocks, or a shell's two streams. */
function textOf(response: unknown): string {
  if (typeof response === 'string') return response;
  if (Array.isArray(response)) return response.map(textOf).join('\n');
  const { text, stdout, stderr } = (response ?? {}) as Record<string, unknown>;
  return [text, stdout, stderr].filter((part) => typeof part === 'string').join('\n');
}

/** Any command's output, since a pipe hides the exit code; of other tools only errors, since a file may quote one. */
export function outputOf(result: Call): (ToolOutput & { call?: ShellCall; failed: boolean }) | undefined {
  const output = textOf(result.tool_response);
  const call = shellCallOf(result);
  const reportsFailure = REPORTS_FAILURE.test(output);
  if (!output || REFUSED_BY_HOOK.test(output) || (!call && !reportsFailure)) return undefined;
  const command = call?.command ?? '';
  return { call, command, output, failed: reportsFailure || looksFailed(command, output) };
}
