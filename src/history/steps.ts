// What was asked and done in a slice, short enough to keep for a whole history.
import path from 'node:path';
import { hidesExitCode } from '../capture/slice/command';
import { findFailure } from '../capture/slice/failure';
import type { ToolCall, Turn } from '../capture/turn';
import type { Settings } from '../machine/config';
import { invocations, isShell, shellOf } from '../recall/guard/shell-words';
import { clip, oneLine } from '../text/shorten';
import { reportingLines } from './meetings';
import { keptPrompt } from '../capture/prompt-text';
import { EDITORS } from './search/touches';

/** One tool call. All text is redacted. */
export interface Step {
  tool: string;
  /** What a shell call ran, each as a program and its first arguments. */
  commands?: string[];
  /** The subfolder in which they started, and each folder that they changed to. */
  folders?: string[];
  /** The commands relied on a variable, so they cannot be run again as they stand. */
  indirect?: true;
  /** Its exit code was not seen, as behind a pipe, so it may have failed. */
  unchecked?: true;
  /** Of the file that an edit changed; empty when its name has none. */
  extension?: string;
  /** The line that says why the call failed. */
  error?: string;
}

/** A prompt and the calls that answered it. */
export interface Exchange {
  /** Undefined when the work was started by a slash command, or by a prompt that was rewound. */
  prompt?: string;
  steps: Step[];
}

/** Stands in a command for any word that is not plain, so it holds no quote, space or operator for a shell to act on. */
export const FREE_TEXT = '…';
const PLAIN_WORD = /^[\w@:./=+,~^-]{1,60}$/;
const MAX_COMMANDS = 12;
const MAX_WORDS = 8;
/** These only hold a command line together. */
const SCAFFOLDING = /^(cd|echo|printf|true)$/;
/** A slice has a here-document on the command's own line, where its text would be read as commands. */
const HERE_DOCUMENT = /(?<!<)<<-? ?(['"]?)([A-Za-z_]\w{0,40})\1.*?(?: \2\b|$)/g;

/** The program did not understand how it was called, so no change to the code will make the call work. */
export const REFUSAL =
  /command not found|: not found$|not recognized as|is not a \S+ command|unrecogni[sz]ed|unexpected argument|no such (?:sub)?command|missing script|script not found|no module named|no rule to make target|(?:unknown|invalid|illegal|unsupported) (?:sub)?(?:command|option|flag|switch|argument|choice|shorthand)/i;
/** A program refuses its arguments before it prints anything else. Further down, such words are quoted. */
const REFUSAL_CHARACTERS = 600;
const ERROR_CHARACTERS = 160;
/** A slice holds a longer message as several turns, each but the last at least this long. */
const SPLIT_MESSAGE = 10_000;

function commandText(words: string[]): string {
  const plain = words.slice(0, MAX_WORDS).map((word) => (PLAIN_WORD.test(word) ? word : FREE_TEXT));
  if (words.length > MAX_WORDS) plain.push(FREE_TEXT);
  return plain.filter((word, at) => word !== FREE_TEXT || plain[at - 1] !== FREE_TEXT).join(' ');
}

function shellStep({ tool, input, folder }: ToolCall): Step {
  const line = input.replace(HERE_DOCUMENT, '');
  const runs = invocations(line, shellOf({ tool }));
  const folders = [...new Set([folder ?? [], ...runs.map(({ after }) => after)].flat())];
  const isIndirect = runs.some(
    ({ words: [program = ''], assignments }) => assignments.length > 0 || /^(source|export|\.)$/.test(program),
  );
  const commands = runs.filter(({ words: [program = ''] }) => !SCAFFOLDING.test(program)).slice(0, MAX_COMMANDS);
  return {
    tool,
    commands: commands.map(({ words }) => commandText(words)),
    folders: folders.length > 0 ? folders : undefined,
    indirect: isIndirect || undefined,
    unchecked: hidesExitCode(line) || undefined,
  };
}

/** Of the lines that report a failure, the one that says most. */
function errorIn(output: string): string {
  const lines = reportingLines(output);
  const refusal = lines.find((line) => REFUSAL.test(line) && output.indexOf(line) < REFUSAL_CHARACTERS);
  return clip(oneLine(refusal ?? lines.find((line) => findFailure(line) >= 0) ?? lines[0] ?? ''), ERROR_CHARACTERS);
}

function stepOf(call: ToolCall, output: string): Step {
  const { tool, input, failed } = call;
  const error = failed ? errorIn(output) : undefined;
  if (EDITORS.test(tool)) return { tool, extension: path.extname(input).toLowerCase(), error };
  // A denied permission or a hook also ends a call with an error, before any program has run.
  const ran =
    error === undefined ||
    output.startsWith('Exit code') ||
    (!output.startsWith('PreToolUse') && (REFUSAL.test(error) || findFailure(error) >= 0));
  if (!isShell(call) || !ran) return { tool, error };
  // A silent exit code is an answer, and neither a failure nor a success.
  return error === '' ? { ...shellStep(call), unchecked: true } : { ...shellStep(call), error };
}

/** The first exchange holds the calls before any prompt, which go on from the session's slice before. */
export function exchangesIn(turns: Turn[], settings: Settings): Exchange[] {
  let exchange: Exchange = { steps: [] };
  const exchanges = [exchange];
  for (const [at, { speaker, text, call, withdrawn }] of turns.entries()) {
    const before = turns[at - 1];
    if (speaker === 'user' && !(before?.speaker === 'user' && before.text.length > SPLIT_MESSAGE)) {
      exchanges.push((exchange = { prompt: withdrawn ? undefined : keptPrompt(settings, text), steps: [] }));
    } else if (call && !call.stopped) {
      if (call.unprompted && (exchange.prompt || exchanges.length === 1)) exchanges.push((exchange = { steps: [] }));
      exchange.steps.push(stepOf(call, text));
    }
  }
  return exchanges;
}
