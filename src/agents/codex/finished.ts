// A call with its result, under the tool names that the rest of Casebook knows.
import { parseJson } from '../../machine/files';
import { fieldsOf, stringOf, type Fields } from '../../text/fields';
import { listOf } from './messages';
import { isStoppedByUser, readableRefusal, type CallOutput } from './output';
import type { FileEdit } from './patch';

export interface FinishedCall {
  /** The same however often the rollout tells of it. */
  key: string;
  tool: string;
  input: Fields;
  output: string;
  isError?: boolean;
  isRejected?: boolean;
  details?: Fields;
}

export interface Command {
  key: string;
  tool: string;
  input: { command: string; workdir: string };
  output: string;
}

/** An array is a program and its arguments, most often a shell and its script. */
export function commandOf(key: string, given: unknown, workdir: string, shell = ''): Command {
  const words = Array.isArray(given) ? given.map(stringOf) : [stringOf(given)];
  const flag = words.slice(0, 4).findIndex((word) => /^-(?:l?c|Command)$/.test(word));
  const isScript = flag > 0 && /(?:sh|powershell)(?:\.exe)?$/i.test(words[0] ?? '');
  const isPowerShell = /(?:pwsh|powershell)(?:\.exe)?$/i.test(isScript ? (words[0] ?? '') : shell);
  const command = words.slice(isScript ? flag + 1 : 0).join(' ');
  return { key, tool: isPowerShell ? 'PowerShell' : 'Bash', input: { command, workdir }, output: '' };
}

export const exited = (command: Command, { text, exitCode }: CallOutput): FinishedCall => ({
  ...command,
  output: `${exitCode ? `Exit code ${exitCode}\n` : ''}${command.output}${text}`,
  isError: Boolean(exitCode),
});

export const refused = (call: Omit<FinishedCall, 'output'>, output: string): FinishedCall => ({
  ...call,
  output: readableRefusal(output),
  isError: true,
  isRejected: isStoppedByUser(output),
});

/** A patch fails as a whole, so it is shown once, under the file that its error names. */
export function patched(key: string, edits: FileEdit[], error?: string): FinishedCall[] {
  const calls = edits.map(({ file, isNew, before, after }, index) => ({
    key: `${key} ${index}`,
    tool: isNew ? 'Write' : 'Edit',
    input: { file_path: file, old_string: before, new_string: after },
    output: '',
  }));
  if (error === undefined) return calls;
  const named = calls.find(({ input }) => error.includes(input.file_path)) ?? calls[0];
  return [refused(named ?? { key, tool: 'Edit', input: {} }, error)];
}

export function answered(key: string, { questions }: Fields, output: string): FinishedCall {
  const given = fieldsOf(fieldsOf(parseJson(output)).answers);
  const answers = listOf(questions).map(({ id, question }): [string, string] => [
    stringOf(question),
    [fieldsOf(given[stringOf(id)]).answers].flat().map(stringOf).join(', '),
  ]);
  return { key, tool: 'AskUserQuestion', input: {}, output: '', details: { answers: Object.fromEntries(answers) } };
}

/** A folder is a path or a `file:` address, possibly of another system. */
export function folderIn(value: unknown): string {
  const folder = stringOf(value);
  if (!folder.startsWith('file://')) return folder;
  const decoded = new URLSearchParams(`path=${folder.slice('file://'.length).replace(/[+&]/g, encodeURIComponent)}`);
  return (decoded.get('path') ?? '').replace(/^\/(?=[a-z]:)/i, '');
}
