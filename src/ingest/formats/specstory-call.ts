// A call as SpecStory draws it: the tool's name, its input beside or below that, and its output in a code block.
import { outcomeOf } from '../../agents/codex/output';
import { showsFailure } from '../../capture/slice/failure';
import type { Turn } from '../../capture/turn';
import { callTurn } from './parsed-source';

const NAMED = /^[^]{0,300}?Tool use: \*\*([^*\n]{1,100})\*\*(.*)/;
const SHELL = /^(?:Bash|shell|exec_command|run_terminal_cmd|run_shell_command)$/i;
const FAILED = /^(?:Exit code [1-9]|Error\b|<tool_use_error>|The user doesn't want to|\[Request interrupted)/;
const EDITED_FILE = /^(?:The file (.{1,500}?) has been updated|File created successfully at: (.{1,500}))/;
const ANSWER = /^\*\*Answers?:\*\*/m;

function codeIn(text: string): string | undefined {
  const [start, end] = [text.indexOf('`'), text.lastIndexOf('`')];
  return start < end ? text.slice(start + 1, end) : undefined;
}

/** The agent wrote the question, and only the answer is the user's words. */
function answerTurns(asked: string, answer: string): Turn[] {
  return [
    { speaker: 'assistant', text: asked.match(/(?<=^\*\*).+(?=\*\*$)/gm)?.join('\n') ?? '' },
    { speaker: 'user', text: answer.replace(/^- \*\*.{1,300}?\*\*:? ?/gm, '') },
  ];
}

export function drawnCallTurns(drawn: string): Turn[] {
  const [opening = '', name = 'Tool', beside = ''] = NAMED.exec(drawn) ?? [];
  const details = drawn.slice(opening.length).replace(/^<\/?details>$/gm, '');
  const [described = '', ...blocks] = details.split(/^```/m);
  const [asked = '', answer] = described.split(ANSWER);
  if (name === 'AskUserQuestion' && answer) return answerTurns(asked, answer);

  const script = /^(?:ba)?sh\n/.test(blocks[0] ?? '') ? blocks.splice(0, 2)[0]?.replace(/^.*\n/, '') : undefined;
  const output = blocks.slice(0, -1).join('```').replace(/^.*\n/, '').trim();
  const summary = beside.replace('</summary>', '').replace(/^ • (?:[\w ]{1,20}: )?/, '');
  const edited = EDITED_FILE.exec(output)?.slice(1).join('');
  const input = script ?? codeIn(summary) ?? codeIn(described) ?? edited ?? (summary || described);
  if (!SHELL.test(name) && !drawn.startsWith('<tool-use data-tool-type="shell"')) {
    return [callTurn(name, input, output, FAILED.test(output))];
  }
  const { text = output, exitCode } = outcomeOf(output) ?? {};
  return [
    callTurn(
      'Bash',
      input,
      text,
      exitCode === undefined ? FAILED.test(text) || showsFailure(input, text) : exitCode !== 0,
    ),
  ];
}
