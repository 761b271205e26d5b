import { fieldsOf, stringOf, type Fields } from '../../text/fields';
import { holdsSecret } from '../../text/redact';
import { clip, oneLine } from '../../text/shorten';
import type { Call } from '../transcript/events';
import { ATTACHMENT, STOPPED_BY_USER, type Speaker, type Turn } from '../turn';
import { compactCommand } from './command';
import { clean, edges, editExcerpt, failureExcerpt, firstWords } from './excerpt';
import { foundNothing, looksFailed, showsFailure, withoutErrorTags } from './failure';

const INPUT_CHARACTERS = 300;
/** A command that worked is the fix, and is of no use in part. */
const COMMAND_CHARACTERS = 1500;
const OUTPUT_CHARACTERS = 500;
const PAGE_CHARACTERS = 1500;
const REPORT_CHARACTERS = 8000;
const EDITS_SHOWN = 3;

/** The first of these that a call has says what it did. */
const SUBJECTS = ['command', 'file_path', 'notebook_path', 'url', 'query', 'pattern', 'path', 'skill', 'description'];

/** Claude's own housekeeping, which says nothing about the work. */
const HOUSEKEEPING = /^(?:Todo(?:Write|Read)|Task(?:Create|Update|List|Get)|ToolSearch|EnterPlanMode)$/;
const STOPPED =
  /^Exit code \d+\n\[Request interrupted[^\]]{0,40}\]|^(?:The user doesn't want to|User rejected|\[Request interrupted|Interrupted by user|Permission for this tool use was denied\. The tool use was rejected)/;
const NEVER_RAN = /^(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled: parallel tool call)/;
const REJECTION_COMMENT = /the user said:|reason for the rejection:/;
const READS_LESSONS = /(?:^|[\s;&|/])casebook(?:\.cjs)?\s|Casebook\/(?:notes|raw|topics|projects|knowledge|gotchas)/;

/** An edit to one of these may hold a bare value, with no name to tell that it is a secret. */
const FILE_OF_SECRETS =
  /(?:\.env(?:\.\w{1,20}){0,3}|\.(?:envrc|pem|key|netrc|pgpass|pypirc|tfvars|dev\.vars)|credentials(?:\.json)?|secrets?\.(?:json|ya?ml|toml))$/i;

export const isSubagent = (tool: string): boolean => tool === 'Agent' || tool === 'Task';

/** Prose is kept whole. */
export function condenseProse(speaker: Speaker, prose: string): Turn[] {
  const text = clean(prose);
  return text ? [{ speaker, text }] : [];
}

function subjectOf(input: Fields, root: string): string {
  // A value is shown without its name, which may be all that tells that it is a secret.
  const isShown = ([name, value]: [string, unknown]): boolean =>
    typeof value === 'string' && !holdsSecret(`${name}="${value.slice(0, INPUT_CHARACTERS).split('\n', 1)[0]}"`);
  const name = SUBJECTS.find((subject) => stringOf(input[subject])) ?? Object.entries(input).find(isShown)?.[0] ?? '';
  const subject = stringOf(input[name]);
  const isInProject = name.endsWith('path') && subject.startsWith(root) && /[\\/]/.test(subject[root.length] ?? '');
  return root && isInProject ? subject.slice(root.length + 1) : subject;
}

function inputLine(input: Fields, root: string): string {
  const command = stringOf(input.command);
  if (!command) return firstWords(subjectOf(input, root), INPUT_CHARACTERS);
  return clip(oneLine(compactCommand(clean(command))), COMMAND_CHARACTERS);
}

function editsOf(input: Fields): string {
  if (FILE_OF_SECRETS.test(stringOf(input.file_path))) return '';
  const edits = Array.isArray(input.edits) ? input.edits.slice(0, EDITS_SHOWN).map(fieldsOf) : [input];
  return edits.flatMap((edit) => editExcerpt(stringOf(edit.old_string), stringOf(edit.new_string)) || []).join('\n');
}

/** The start of what a command printed, unless it read a file of secrets, or lessons. */
function outputOf({ input, output }: Call): string {
  const command = stringOf(input.command);
  const readsSecrets = command.split(/[\s"'<>|;&()]+/).some((word) => FILE_OF_SECRETS.test(word));
  return !command || readsSecrets || READS_LESSONS.test(command) ? '' : clip(clean(output), OUTPUT_CHARACTERS);
}

function rejectionComment(output: string): Turn[] {
  const lead = REJECTION_COMMENT.exec(output);
  // After an exit code, the words are the command's.
  if (!lead || output.startsWith('Exit code')) return [];
  const [comment = ''] = output.slice(lead.index + lead[0].length).split("\n\nNote: The user's next message");
  // The client writes this itself when the user chooses to talk about Claude's questions.
  return comment.trimStart().startsWith('The user wants to clarify') ? [] : condenseProse('user', comment);
}

/** Claude wrote the questions, and only the answers are the user's words. */
function answers({ output, details }: Call): Turn[] {
  const pairs = details?.answers
    ? Object.entries(fieldsOf(details.answers))
    : [
        ...output
          .slice(0, REPORT_CHARACTERS)
          .matchAll(/"([^"]{1,2000})"="([^]{0,4000}?)"(?=, "|\. |\.?$| selected preview:)/g),
      ].map(([, ...pair]) => pair);
  return pairs.flatMap(([question, answer]) => {
    const notes = stringOf(fieldsOf(fieldsOf(details?.annotations)[stringOf(question)]).notes);
    const words = `${[answer].flat().map(stringOf).join(', ')}\n${notes}`;
    return [...condenseProse('assistant', stringOf(question)), ...condenseProse('user', words)];
  });
}

function reportOf({ output }: Call): string {
  if (output.startsWith('Async agent launched')) return '';
  return edges(clean(output.split(/\n(?:agentId: |<usage>)/)[0] ?? ''), REPORT_CHARACTERS);
}

/** The user refused or interrupted it. */
const wasStopped = ({ isError, isRejected, output }: Call): boolean =>
  isError && (isRejected === true || STOPPED.test(output));

/** Whether a call ran and failed, also where the exit code was hidden or not recorded. */
export function hasFailed(call: Call): boolean {
  const { tool, input, output, isError } = call;
  const command = stringOf(input.command);
  if (isError) return !wasStopped(call) && !NEVER_RAN.test(output) && !foundNothing(command, output);
  if (tool === 'Shell' || tool === 'BashOutput') return showsFailure(command, output);
  return command !== '' && looksFailed(command, output) && !READS_LESSONS.test(command);
}

/** Recalled lessons must not come back as evidence for themselves. A guard's refusal quotes one too. */
const isRecall = ({ tool, input, output, isError }: Call): boolean =>
  /^mcp__.*casebook/i.test(tool) ||
  (isError && (output.includes('<casebook>') || READS_LESSONS.test(stringOf(input.command))));

/** One line for the call, and of its output only what can be evidence. Paths below `root` become relative. */
export function condenseCall(call: Call, root = '', withOutput = false): Turn[] {
  const { tool, input, output, isError } = call;
  if (HOUSEKEEPING.test(tool) || isRecall(call) || (isError && NEVER_RAN.test(output))) return [];
  if (tool === 'AskUserQuestion' && !isError) return answers(call);

  const isPlan = tool === 'ExitPlanMode';
  const line = isPlan ? '' : inputLine(input, root);
  const turn = (speaker: Speaker, text: string, failed = false): Turn => ({
    speaker,
    text,
    call: { tool, input: line, failed },
  });

  if (wasStopped(call)) {
    const stopped = { tool, input: line, failed: false, stopped: true };
    return [{ speaker: 'tool', text: STOPPED_BY_USER, call: stopped }, ...rejectionComment(output)];
  }
  if (hasFailed(call)) return [turn('tool', failureExcerpt(withoutErrorTags(output)), true)];
  if (tool === 'WebFetch' || tool === 'WebSearch') return [turn('page', clip(clean(output), PAGE_CHARACTERS))];
  if (tool === ATTACHMENT) return [turn('page', edges(clean(output), REPORT_CHARACTERS))];
  if (isPlan) return [turn('assistant', edges(clean(stringOf(input.plan)), REPORT_CHARACTERS))];
  if (isSubagent(tool)) return [turn('assistant', reportOf(call))];
  return [turn('tool', editsOf(input) || (withOutput ? outputOf(call) : ''))];
}
