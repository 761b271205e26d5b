/** After a pipe, `||`, `;` or a line break, the exit code is that of a later command. */
export const hidesExitCode = (command: string): boolean => /[|;\n]/.test(command);

/** These print files and history, where an error is only being quoted. */
const READS = /^(?:cat|head|tail|less|grep|rg|sed|awk|jq|git (?:diff|show|log|grep|blame))\s/;
const LEADING_CD = /^cd [^\n;&|]{1,300}(?:&&|;|\n)\s{0,9}/;
/** A later command whose errors are piped on is one that was expected to have some, as in `git diff && make 2>&1 | tail`. */
const THEN_RUNS = /(?:&&|;|\n) ?(?!cat|head|tail|grep|rg|sed|git |ls |find )\w[^\n;&|]{0,300}2>&1 ?\|/;

/** A failure is reported at the start or the end of a long output. */
const EDGE_CHARACTERS = 8000;

const FAILURE_SIGN = new RegExp(
  [
    /^[ \t]{0,8}(?:error|fatal|panic|ERROR|FATAL|Error)(?:\[\w{1,12}\])?[:!]/,
    /^[ \t]{0,8}(?:Uncaught |E {2,8})?[\w.]{0,60}(?:Error|Exception)(?: \[\w{1,60}\])?: /,
    /^[ \t]{0,8}(?:--- )?(?:FAIL(?:ED)?\b|npm (?:ERR!|error)|ERR_PNPM|ELIFECYCLE|Traceback \(most recent|not ok \d)/,
    /: (?:fatal )?error[: ]|\berror TS\d|: (?:command )?not found|: (?:illegal|invalid|unrecognized) option/,
    /: (?:No such file or directory|Permission denied)|Segmentation fault|panicked at |\*\*\* \[/,
    /\b[1-9]\d{0,5} (?:fail(?:ed|ing|ures?)?|errors?)\b|(?:[Bb]uild|BUILD|Compilation|Command) (?:failed|FAILED)/,
    /is not recognized as (?:an internal|(?:the|a) name of)|: no matches found: |^ ! \[(?:remote )?rejected\]/,
    /^(?:curl: \(\d{1,3}\)|E:|Cannot connect to the) /,
    // A place in a file and a message with no severity, as Go and many linters write an error.
    /^(?:vet: )?\S{1,300}\.[a-z]{1,4}:\d{1,6}:\d{1,4}: (?![Ww]arn|note|info|hint|help|remark)\S/,
    /^[ \t]{0,8}(?:\[(?:ERROR|FATAL|error)\] |FAILURE: |ERROR \S{1,300}\.py\b|e: \S{1,300}\.kts?:|E {3,12}assert )/,
    /^(?:Exception in thread "|Unhandled [Ee]xception|CMake Error)|: undefined reference to |Test suite failed to run/,
    /BUILD FAILURE|\b(?:Failures|Errors|Failed): {1,5}[1-9]|^[#ℹ] fail [1-9]|(?<=[\w)\]]|\.{3}) FAILED\r?$/,
    /^[a-z][\w-]{0,20}: (?:cannot|could not|unable to|failed to) |^go: .{0,200}(?:not found|unknown revision)/,
    /^No tests found|\bno tests ran\b|: no such file or directory/,
    /exit(?:ed with)? (?:code|status):? [1-9]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'm',
);

// eslint-disable-next-line no-control-regex -- colour codes begin with the escape character
const COLOUR_CODE = /\u001b\[[\d;?]{0,30}[a-zA-Z]/g;

export const withoutColours = (output: string): string => output.replace(COLOUR_CODE, '');

export const withoutErrorTags = (output: string): string => output.replace(/<\/?tool_use_error>/g, '');

/** Where the first sign of a failure stands in an output without colours, or -1. */
export const findFailure = (output: string): number => output.search(FAILURE_SIGN);

export const onlyReads = (command: string): boolean =>
  READS.test(command.replace(LEADING_CD, '')) && !THEN_RUNS.test(command);

/** For a command that exited 0: whether a part of it failed unseen, as in `npm test | tail`. */
export function looksFailed(command: string, output: string): boolean {
  if (!hidesExitCode(command) || onlyReads(command)) return false;
  const isLong = output.length > 2 * EDGE_CHARACTERS;
  const edges = isLong ? `${output.slice(0, EDGE_CHARACTERS)}\n${output.slice(-EDGE_CHARACTERS)}` : output;
  return findFailure(withoutColours(edges)) >= 0;
}
