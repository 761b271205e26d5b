import { commandsOf, hidesExitCode, isReader } from './command';

/** A failure is reported at the start or the end of a long output. */
const EDGE_CHARACTERS = 8000;

const anyOf = (patterns: RegExp[], flags = 'm'): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);

/** The shell could not run a part of the command. */
const SHELL_ERROR = anyOf([
  /^(?:\S{0,40}\b(?:ba|z|da)?sh|\(eval\)):.{0,300}(?:not found|no matches found|[Nn]o such file|denied|syntax error|parse error|bad substitution|unexpected EOF)/,
  /^.{0,200}is not recognized as (?:an internal|(?:the|a) name of)|^\s{0,8}\+ CategoryInfo {1,20}: /,
]);

/** A program's own word that it failed, or an error at a place in a file. */
const VERDICT = anyOf([
  SHELL_ERROR,
  /^[ \t]{0,8}(?:--- )?(?:FAIL(?:ED)?\b|npm (?:ERR!|error)|ERR_PNPM|ELIFECYCLE|not ok \d)/,
  /(?:^|[,:|(=]|\b(?:[Ff]ound|with|Tests|Files)|[✖✗×])[ \t]{0,12}[1-9]\d{0,5} (?:\w{1,12} )?(?:fail(?:ed|ing|ures?)?|errors?)\b(?!:)/,
  /(?:[Bb]uild|BUILD|Compilation|Command|Installation|script|task|[Ss]ome [\w ]{0,40}tests) (?:failed|FAIL)/,
  /BUILD FAILURE|\b(?:Failures|Errors|Failed): {1,5}[1-9]|^[#ℹ] fail [1-9]|(?<=[\w)\]]|\.{3}) FAILED\r?$/,
  /^error: (?:script|recipe|could not|failed to) |^\[warn\] Code style issues|^CONFLICT \(|^ ! \[(?:remote )?rejected\]/,
  /\berror TS\d|\*\*\* \[|: undefined reference to |Test suite failed to run|^No tests found|\bno tests ran\b/,
  // A place in a file and a message with no severity, as Go and many linters write an error.
  /^(?:[\w.-]{1,20}: )?\S{1,300}\.[a-z]{1,4}:\d{1,6}:\d{1,4}:(?= )(?! [Ww]arn| note| info| hint| help| remark) \S/,
  /^[ \t]{0,8}(?:FAILURE: |ERROR \S{1,300}\.py\b|e: \S{1,300}\.kts?:|E {3,12}assert )/,
]);

/** Tests that pass print these too, when they try an error's path. */
const ERROR_MESSAGE = anyOf([
  /^[ \t]{0,8}(?:(?:error|fatal|panic|ERROR|FATAL|Error)(?:\[\w{1,12}\])?[:!]|\[(?:ERROR|FATAL|error)\] |Traceback \(most recent)/,
  /^[ \t]{0,8}(?:Uncaught |E {2,8})?[\w.]{0,60}(?:Error|Exception)(?: \[\w{1,60}\])?: /,
  /: (?:fatal )?error[: ]|:\d{1,6} error |: (?:command )?not found|: (?:illegal|invalid|unrecognized) option/,
  /: (?:[Nn]o such file or directory|Permission denied|No module named |The system cannot find)|Segmentation fault|panicked at /,
  /^(?:curl: \(\d{1,3}\)|E:|Cannot connect to the|level=(?:error|fatal)) |^HTTP [45]\d\d: |\(HTTP [45]\d\d\)\r?$/,
  /^(?:Exception in thread "|Unhandled [Ee]xception|CMake Error)|: no matches found: /,
  /^(?:[Uu]nknown|[Ii]nvalid|[Uu]nrecognized) (?:JSON field|flag|command|option|argument|value)\b/,
  /^(?:[a-z][\w.-]{0,20}: )?(?:cannot|can't|could not|unable to|failed to) |^go: .{0,200}(?:not found|unknown revision)/,
  /^pattern \S{1,200}: |exit(?:ed with)? (?:code|status):? [1-9]|[Ee]xiting with failure/,
]);

const FAILURE_SIGN = anyOf([VERDICT, ERROR_MESSAGE]);

/** How a test run or a commit says that it went well, provided that no verdict says otherwise. */
const SUCCESS = anyOf(
  [
    /\b[1-9]\d{0,5} (?:tests? )?pass(?:ed|ing)?\b|\b0 fail(?:ed|ures)?\b|\b(?:Failures|Failed): {1,5}0\b|^[#ℹ] fail 0/,
    /^ok {1,4}\t\S|^(?:PASS|OK)\r?$|^OK \(|BUILD SUCCESS|\bAll (?:\w{1,12} )?(?:tests|checks) passed/,
    /^\[[^\]\n]{1,200} [\da-f]{7,40}\] /,
  ],
  'gm',
);

const GIT_ERROR = /^fatal: (?:ambiguous|bad|not a|invalid|path|no such|unrecognized|your current|cannot)/m;
/** A failed `gh` does not name itself. It says why before anything else. */
const OPENS_WITH_ERROR =
  /^(?:error: (?:unknown|unexpected|unrecognized|invalid) |[Uu]nknown (?:JSON field|flag|command)|HTTP [45]\d\d: |GraphQL: |error connecting to |\{\s{0,9}"message": ?"[^"]{1,200}",\s{0,9}"documentation_url")/;
/** Common keys in YAML, and `which`, for which "no" is an answer. */
const ALSO_A_KEY = /^(?:file|test|date|head|sort|tree|set|export|git|which)$/;
const NAMES_ITSELF =
  /(?:^|(?<=\}))(?:\/[\w/]{1,40}\/)?u?([\w-]{1,20}): (?!warning: (?!.{0,300}No such)|.{0,300}(?:[Bb]inary file|Broken pipe|write error))\S/gm;

// eslint-disable-next-line no-control-regex -- colour codes begin with the escape character
const COLOUR_CODE = /\u001b\[[\d;?]{0,30}[a-zA-Z]/g;

export const withoutColours = (output: string): string => output.replace(COLOUR_CODE, '');

export const withoutErrorTags = (output: string): string => output.replace(/<\/?tool_use_error>/g, '');

/** Where the first sign of a failure stands in an output without colours, or -1. */
export const findFailure = (output: string): number => output.search(FAILURE_SIGN);

function edgesOf(output: string): string {
  const isLong = output.length > 2 * EDGE_CHARACTERS;
  return withoutColours(isLong ? `${output.slice(0, EDGE_CHARACTERS)}\n${output.slice(-EDGE_CHARACTERS)}` : output);
}

/** As in `cat: illegal option`, in whichever language. What such a program only prints does not begin with its name. */
function readerComplains(readers: string[], text: string): boolean {
  const programs = new Set(readers.map((reader) => reader.split(/\s/, 1)[0]));
  const isComplaint = ([, name = '']: RegExpExecArray): boolean => programs.has(name) && !ALSO_A_KEY.test(name);
  // Claude Code's shell runs `find` as bfs, and `grep` as ugrep.
  if (programs.has('find')) programs.add('bfs');
  if (programs.has('git') && GIT_ERROR.test(text)) return true;
  return OPENS_WITH_ERROR.test(text) || [...text.matchAll(NAMES_ITSELF)].some(isComplaint);
}

const MISSING_PROGRAM = /^.{0,300}(?:command not found: (\S{1,100})|: (\S{1,100}): (?:command )?not found)\r?$/gm;

/** The shell can only miss a program that the command names. A line about any other comes from a log that was read. */
const withoutOthersMissing = (command: string, text: string): string =>
  text.replace(MISSING_PROGRAM, (line, last?: string, first?: string) =>
    command.includes(last ?? first ?? '') ? line : '',
  );

const QUOTES_LINES = /^(?:[eu]?grep|rg) -\w{0,4}[nr]\w{0,4} \S+ \S|^git (?:diff|show|grep)/;
/** A numbered line from a search, or a changed one from a diff. */
const QUOTED_LINE = /^(?:(?:[^\s:]{1,300}[:-])?\d{1,6}[:-](?!\d| (?:fatal )?error)|\+|-(?!-- FAIL)).*/gm;

const CUTS_OUTPUT = /^(?:head|tail|[eu]?grep|rg)\b/;
/** The line of one failed check, which may be all that is left of a report. Uncut, its verdict says more. */
const FAILED_CHECK = /^[ \t]{0,8}(?:[✗✘✕×]|\(fail\)) \S/m;

/** Whether the output shows that a part of the command failed. For use where no exit code tells. */
export function showsFailure(command: string, output: string): boolean {
  const text = edgesOf(output);
  const commands = commandsOf(command);
  const readers = commands.filter(isReader);
  const onlyReads = commands.length > 0 && readers.length === commands.length;
  if (SHELL_ERROR.test(onlyReads ? withoutOthersMissing(command, text) : text)) return true;
  if (readerComplains(readers, text)) return true;
  if (onlyReads) return false;
  const own = readers.some((reader) => QUOTES_LINES.test(reader)) ? text.replace(QUOTED_LINE, '') : text;
  if (VERDICT.test(own)) return true;
  const sinceSuccess = own.slice([...own.matchAll(SUCCESS)].at(-1)?.index);
  const isCut = readers.some((reader) => CUTS_OUTPUT.test(reader));
  return ERROR_MESSAGE.test(sinceSuccess) || (isCut && FAILED_CHECK.test(sinceSuccess));
}

const REPORTED_EXIT = /^ {0,8}error: .{0,100} exited with code [1-9]/m;
const ENDING_CHARACTERS = 300;

/** A program that runs another may exit 0, and only say how the other ended. */
const wrapperReportsFailure = (output: string): boolean =>
  output.startsWith('FAILED') || REPORTED_EXIT.test(output.slice(-ENDING_CHARACTERS));

/** For a command that exited 0: whether a part of it failed unseen, as in `npm test | tail`. */
export const looksFailed = (command: string, output: string): boolean =>
  (hidesExitCode(command) || wrapperReportsFailure(output)) && showsFailure(command, output);

/** These exit with 1 to say "no" or "they differ". */
const ANSWERS_BY_EXIT_CODE = /^(?:[eu]?grep|rg|diff|which|test)\s/;

/** For a command that did not exit 0: whether it only found nothing. */
export function foundNothing(command: string, output: string): boolean {
  const commands = commandsOf(command);
  const isSearch = commands.every(isReader) && ANSWERS_BY_EXIT_CODE.test(commands.at(-1) ?? '');
  return isSearch && /^Exit code 1$/m.test(output) && !showsFailure(command, output.replace(/^.*\n/, ''));
}
