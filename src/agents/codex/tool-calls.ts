import fs from 'node:fs';
import path from 'node:path';
import { sizeOf } from '../../capture/privacy/session-marks';
import { commandsOf } from '../../capture/slice/command';
import { foundNothing, looksFailed, showsFailure } from '../../capture/slice/failure';
import { fileLines, parseJsonLine } from '../../capture/transcript/file-lines';
import type { RecallCall, CallResult } from '../../recall/events';
import { fieldsOf, stringOf } from '../../text/fields';
import type { HookInput, ToolCalls } from '../hook-input';
import { textsOf } from './messages';
import { editsIn } from './patch';

const TAIL_BYTES = 512 * 1024;
const PRINTS_A_FILE = /^(?:cat|sed|head|tail|nl|less|bat|awk|type|Get-Content|gc)\s/i;
const MOST_WORDS = 60;

function isFile(file: string): boolean {
  try {
    return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    // A word of a command need not be a valid path.
    return false;
  }
}

/** Codex has no tool for reading, and opens a file with a command such as `sed -n 1,200p FILE`. */
function filesRead(command: string, cwd: string): string[] {
  if (!commandsOf(command).some((one) => PRINTS_A_FILE.test(one))) return [];
  const words = [...command.matchAll(/"([^"]*)"|'([^']*)'|[^\s"'<>|;&()]+/g)].slice(0, MOST_WORDS);
  return words.map(([word, double, single]) => path.resolve(cwd, double ?? single ?? word)).filter(isFile);
}

function callOf({ tool_name: tool, tool_input: input, cwd }: HookInput): RecallCall {
  const command = stringOf(input?.command);
  if (tool === 'apply_patch') return { files: editsIn(command, cwd).map(({ file }) => file) };
  if (tool !== 'Bash' || !command) return { files: [] };
  // The tool has this name whatever the shell.
  return { files: [], shellCall: { command, cwd, shell: process.platform === 'win32' ? 'powershell' : 'bash' } };
}

/** The hook is given only the output. Codex has written the exit code to the rollout just before. */
function exitCodeOf({ transcript_path: rollout, tool_use_id: id }: HookInput): number | undefined {
  const size = sizeOf(rollout);
  for (const line of id && size > 0 ? fileLines(rollout, Math.max(0, size - TAIL_BYTES)) : []) {
    if (!line.bytes.includes(`"${id}"`)) continue;
    const payload = fieldsOf(fieldsOf(parseJsonLine(line)).payload);
    const { exit_code: code } = fieldsOf(payload.item ?? payload);
    if (typeof code === 'number') return code;
  }
  return undefined;
}

function hasFailed(command: string, output: string, exitCode: number | undefined): boolean {
  if (exitCode === undefined) return showsFailure(command, output);
  return exitCode === 0 ? looksFailed(command, output) : !foundNothing(command, `Exit code ${exitCode}\n${output}`);
}

function resultsOf(input: HookInput): CallResult[] {
  const { shellCall } = callOf(input);
  if (!shellCall) {
    const { isError, content } = fieldsOf(input.tool_response);
    return isError ? [{ files: [], output: textsOf(content).join('\n'), failed: true }] : [];
  }
  const { command, cwd } = shellCall;
  const output = stringOf(input.tool_response);
  return [{ shellCall, files: filesRead(command, cwd), output, failed: hasFailed(command, output, exitCodeOf(input)) }];
}

export const codexToolCalls: ToolCalls = { callOf, resultsOf };
