// What Codex tells its model about a call. The form depends on the version and the tool.
import { parseJson } from '../../machine/files';

export interface CallOutput {
  text: string;
  exitCode?: number;
  /** The process goes on under this number, and a later call reports its end. */
  running?: string;
}

/** A `Command:` line comes first in some versions, and is as many lines long as the command. */
const HEADER =
  /^(?:Command: [^]*?\n(?=Chunk ID: |Wall time: ))?((?:(?:Chunk ID|Exit code|Wall time|Process|Original token count|Total output lines)\b.*\n){1,8})Output:\n?/;

/** Undefined for a text in none of the forms. For a command, that means that it did not run. */
export function outcomeOf(output: string): CallOutput | undefined {
  const wrapped = /^\{"(?:output|chunk_id|wall_time_seconds)"/.test(output)
    ? parseJson<{ output?: string; exit_code?: number; metadata?: { exit_code?: number } }>(output)
    : undefined;
  if (typeof wrapped?.output === 'string') {
    return { text: wrapped.output, exitCode: wrapped.exit_code ?? wrapped.metadata?.exit_code };
  }
  const [whole, header = ''] = HEADER.exec(output) ?? [];
  if (!whole) return undefined;
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1];
  const running = /^Process running with session ID (\d+)/m.exec(header)?.[1];
  return { text: output.slice(whole.length), exitCode: code === undefined ? undefined : Number(code), running };
}

/** How Codex itself says that a call did not run, or could not be carried out. */
export const isRefusal = (output: string): boolean =>
  /^(?:[\w/ ]{1,40} failed(?:: | for `| in sandbox)|failed to parse |unsupported (?:custom tool )?call|(?:Command|Tool call) blocked by |execution error: |(?:patch|exec command) rejected|command timed out)/.test(
    output,
  );

export const isStoppedByUser = (output: string): boolean =>
  /^(?:Wall time.*\n)?aborted\b|^(?:[\w ]{1,20} )?rejected by user|Rejected\(\\?"rejected by user/.test(output);

const unescaped = (text: string): string =>
  text.replace(/\\(.)/g, (_, letter: string) => ({ n: '\n', t: '\t' })[letter] ?? letter);

/** The sandbox's refusal is a dump of a Rust value, with the command's own words escaped twice inside it. */
export function readableRefusal(output: string): string {
  if (!/^exec_command failed[^]*Sandbox ?\(?Denied/.test(output)) return output;
  const printed = /aggregated_output: StreamOutput \{ text: "((?:[^"\\]|\\.){0,20000})/.exec(unescaped(output))?.[1];
  return printed ? `Denied by the sandbox.\n${unescaped(printed)}` : output;
}
