// Claude Code as it is drawn: the text of `/export`, and a paste from the terminal.
import type { Turn } from '../../capture/turn';
import { redact } from '../../text/redact';
import { oneLine } from '../../text/shorten';
import { fencedLines } from './markup';
import { callTurn, type ParsedSource } from './parsed-source';

const PROMPT = /^[>❯]\s/;
const REPLY = /^[●⏺]\ufe0f?\s/;
/** Boxes, rules, the logo, thinking, the spinner, and a `!` command that the user ran. */
const CHROME = /^(?:[╭│╰─═▝✻✽✶✳✢∴·※]|! |={20}|```\w*$| ?▐▛)/;
const RESULT = /^\s{0,4}⎿\s{0,2}/;
const CALL = /^([A-Z][A-Za-z]*(?: [A-Z][a-z]+)?|[\w:.-]{1,80} - [\w.-]{1,80} ?\(MCP\))\(/;
const NOT_RUN = /^(?:No \(tell Claude|User rejected|Interrupted|Tool use rejected)/;
const REJECTION_COMMENT = /^Tool use rejected with user message: /;
const ANSWERED = /^User answered Claude's questions:$/;
/** The client says this in the user's place. */
const TOOL_LOADED = /^. Tool loaded\.$/;
const NO_OUTPUT = /^(?:\(no (?:content|output)\)|… \+\d+ lines)|\(ctrl\+\w to expand\)$/i;
const SLASH_COMMAND = /^\/[\w:-]+(?:\s|$)/;
const WORD_START = /^[\w+/=.-]{3,2000}/;
const NARROWEST_WINDOW = 60;
const LONGEST_JOIN = 4000;
const WORKING_FOLDER = /^(?:│ +cwd:| +▘▘ ▝▝) +((?:\/|[A-Z]:\\)[^│…]+)(?:│|$)/;
/** The terminal shows some tools under another name than the transcript does. */
const TOOL_NAMES = new Map([
  ['Update', 'Edit'],
  ['Search', 'Grep'],
  ['Fetch', 'WebFetch'],
  ['Web Search', 'WebSearch'],
]);

const opensBlock = (line: string): boolean => PROMPT.test(line) || REPLY.test(line) || CHROME.test(line);

/** A note that merely quotes a few lines of a session, or uses `●` for its lists, is not one. */
export function isTerminalText(text: string): boolean {
  if (!/^[●⏺]/m.test(text)) return false;
  const lines = text.split('\n').filter((line) => line.trim());
  const fenced = fencedLines(lines);
  const isQuoted = lines.every((line, index) => fenced[index] || !REPLY.test(line));
  if (isQuoted && fenced.filter((inside) => !inside).length > 2) return false;
  const first = lines.find((line) => PROMPT.test(line) || REPLY.test(line)) ?? '';
  const isDialogue = PROMPT.test(first) && !/^#{1,6} /m.test(text.slice(0, text.indexOf(first)));
  return isDialogue || /^(?:⏺| {0,4}⎿|.{0,20}Claude Code v\d)/m.test(text);
}

const unindented = (lines: string[], depth: number): string[] =>
  lines.map((line) => (line.slice(0, depth).trim() ? line : line.slice(depth)).trimEnd());

/** Claude wrote the questions, and only the answers are the user's words. */
const answerTurns = (output: string): Turn[] =>
  output.split(/^ ?· /m).flatMap((pair): Turn[] => {
    const [question = '', ...answer] = oneLine(pair).split(' → ');
    return [
      { speaker: 'assistant', text: question },
      { speaker: 'user', text: answer.join(' → ') },
    ];
  });

function replyTurns(said: string[], results: string[]): Turn[] {
  const text = unindented(said, 2).join('\n').trim();
  const output = unindented(results, 5)
    .map((line) => line.replace(RESULT, ''))
    .filter((line) => !NO_OUTPUT.test(line))
    .join('\n')
    .trim();
  if (ANSWERED.test(text)) return answerTurns(output);
  if (REJECTION_COMMENT.test(output)) {
    return [{ speaker: 'user', text: output.replace(REJECTION_COMMENT, '') }];
  }
  const [opening, name] = CALL.exec(text) ?? [];
  if (!opening || !name || (results.length === 0 && !/\)…?$/.test(text))) {
    // Such as "Read 2 files (ctrl+o to expand)", or "Update Todos" above a result.
    const isSummary = !text.includes('\n') && (NO_OUTPUT.test(text) || (results.length > 0 && !/[.:!?]$/.test(text)));
    return isSummary ? [] : [{ speaker: 'assistant', text }];
  }
  if (NOT_RUN.test(output)) return [];
  const drawn = text.slice(opening.length, text.lastIndexOf(')'));
  // The window wraps a long command, so its line breaks do not part commands. A here-document needs its own.
  const input = drawn.includes('<<') ? drawn : drawn.replace(/\\?\n */g, ' ');
  return [callTurn(TOOL_NAMES.get(name) ?? name, input, output, /^Error\b/.test(output))];
}

function blockTurns([first = '', ...rest]: string[]): Turn[] {
  const resultAt = rest.findIndex((line) => RESULT.test(line));
  const [said, results] = resultAt < 0 ? [rest, []] : [rest.slice(0, resultAt), rest.slice(resultAt)];
  if (REPLY.test(first)) return replyTurns([first.replace(REPLY, ''), ...said], results);
  if (!PROMPT.test(first) || TOOL_LOADED.test(first)) return [];
  // A backslash at the end of a line is how a line break is typed.
  const typed = unindented([first.slice(2), ...said], 2).map((line) => line.replace(/\\$/, ''));
  const isCommand = SLASH_COMMAND.test(first.slice(2)) && (results.length > 0 || !first.slice(2).trim().includes(' '));
  return isCommand ? [] : [{ speaker: 'user', text: typed.join('\n') }];
}

/** Before the first mark stands the end of a reply whose start was cut off, a shell prompt, or the user's own remark. */
function leadingTurns(lines: string[], hasBanner: boolean): Turn[] {
  if (hasBanner || lines.some((line) => RESULT.test(line))) return [];
  const isReply = lines.every((line) => line === '' || line.startsWith(' '));
  return [{ speaker: isReply ? 'assistant' : 'document', text: unindented(lines, 2).join('\n') }];
}

/** The terminal breaks a long word where the window ends, and the second half of a key no longer looks like one. */
function withSecretsWhole(lines: string[]): string[] {
  const joined: string[] = [];
  for (const line of lines) {
    const before = joined.at(-1)?.trimEnd() ?? '';
    const [start] = WORD_START.exec(line.trimStart()) ?? [];
    const isCut =
      start &&
      before.length >= NARROWEST_WINDOW &&
      before.length < LONGEST_JOIN &&
      !redact(before + start).endsWith(start);
    if (isCut) joined[joined.length - 1] = before + line.trimStart();
    else joined.push(line);
  }
  return joined;
}

export function readTerminalText(text: string): ParsedSource {
  const lines = withSecretsWhole(text.split('\n'));
  const blocks: string[][] = [[]];
  for (const line of lines) {
    if (opensBlock(line)) blocks.push([line]);
    else blocks.at(-1)?.push(line);
  }
  const [leading = [], ...marked] = blocks;
  const banner = lines.slice(
    0,
    lines.findIndex((line) => REPLY.test(line) || PROMPT.test(line)),
  );
  return {
    source: 'claude-code',
    cwd: banner.map((line) => WORKING_FOLDER.exec(line)?.[1]?.trim()).find(Boolean),
    turns: [...leadingTurns(leading, /^(?:╭| ?▐▛)/.test(marked[0]?.[0] ?? '')), ...marked.flatMap(blockTurns)],
  };
}
