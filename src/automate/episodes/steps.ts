import path from 'node:path';
import { withoutPrivate } from '../../capture/privacy/private';
import { hasFailed } from '../../capture/slice/condense';
import { clean } from '../../capture/slice/excerpt';
import { hidesExitCode } from '../../capture/slice/command';
import { findFailure, withoutColours, withoutErrorTags } from '../../capture/slice/failure';
import type { Call } from '../../capture/transcript/events';
import { EDITORS } from '../../history/search/touches';
import { folderKey } from '../../machine/project-key';
import { invocations } from '../../recall/guard/shell-words';
import { stringOf } from '../../text/fields';
import { redact } from '../../text/redact';
import { clip, oneLine } from '../../text/shorten';
import { FREE_TEXT, isScaffolding } from './command-kinds';
import type { Step } from './episode';
import { findRefusal } from './failures';

const MAX_COMMANDS = 12;
const MAX_WORDS = 8;
/** Any other word is replaced, so a stored command holds no quote, space or operator for a shell to act on. */
const PLAIN_WORD = /^[\w@:./=+,~^-]{1,60}$/;
/** A program refuses its arguments before it prints anything else. Further down, such words are quoted. */
const REFUSAL_CHARACTERS = 600;
const ERROR_CHARACTERS = 160;

function commandText(words: string[]): string {
  const plain = words.slice(0, MAX_WORDS).map((word) => (PLAIN_WORD.test(word) ? word : FREE_TEXT));
  if (words.length > MAX_WORDS) plain.push(FREE_TEXT);
  return plain.filter((word, at) => word !== FREE_TEXT || plain[at - 1] !== FREE_TEXT).join(' ');
}

function shellStep(tool: string, line: string, cwd: string): Step {
  const runs = invocations(withoutPrivate(line), tool === 'PowerShell' ? 'powershell' : 'bash');
  const leaves = ([program, folder = '']: string[]): boolean =>
    /^(cd|pushd|push-location)$/i.test(program ?? '') && folderKey(folder) !== folderKey(cwd);
  const isIndirect = runs.some(
    ({ words, assignments }) => assignments.length > 0 || leaves(words) || /^(source|export|\.)$/.test(words[0] ?? ''),
  );
  const commands = runs.filter(({ words }) => !isScaffolding(words)).slice(0, MAX_COMMANDS);
  return {
    tool,
    commands: commands.length > 0 ? redact(commands.map(({ words }) => commandText(words)).join('\n')).split('\n') : [],
    indirect: isIndirect || undefined,
    unchecked: hidesExitCode(line) || undefined,
  };
}

/** The line that says what went wrong, and whether it shows that a program ran at all. */
function errorOf(output: string): { error: string; ran: boolean } {
  const text = withoutColours(withoutPrivate(output)).replace(/^Exit code \d+\s*/, '');
  const refusal = findRefusal(text.slice(0, REFUSAL_CHARACTERS));
  const sign = refusal >= 0 ? refusal : findFailure(text);
  const start = sign < 0 ? 0 : text.lastIndexOf('\n', sign) + 1;
  const [line = ''] = text.slice(start, start + 10 * ERROR_CHARACTERS).split('\n', 1);
  const error = clip(oneLine(clean(withoutErrorTags(line))), ERROR_CHARACTERS);
  // A denied permission, a guard or another hook also ends a call with an error.
  const wasBlocked = /^(<tool_use_error>|PreToolUse)/.test(text) || text.includes('<casebook>');
  return { error, ran: !wasBlocked && (sign >= 0 || output.startsWith('Exit code')) };
}

/** Undefined for a call that the user refused or that was cancelled. */
export function stepOf(call: Call, cwd: string): Step | undefined {
  const { tool, input, output, isError } = call;
  if (isError && !hasFailed(call)) return undefined;
  // Behind a pipe only a refusal is believed: a passing test run prints the word "error" often enough.
  const failed = isError || (findRefusal(output.slice(0, REFUSAL_CHARACTERS)) >= 0 && hasFailed(call));
  const { error, ran } = failed ? errorOf(output) : { error: undefined, ran: true };

  if (EDITORS.test(tool)) {
    return { tool, extension: path.extname(stringOf(input.file_path ?? input.notebook_path)).toLowerCase(), error };
  }
  if (!/^(Bash|PowerShell|Shell)$/.test(tool) || !ran) return { tool, error };
  const step = shellStep(tool, stringOf(input.command), cwd);
  // A silent exit code is an answer, as from `grep`, and neither a failure nor a success.
  return error === '' || input.run_in_background === true ? { ...step, unchecked: true } : { ...step, error };
}
