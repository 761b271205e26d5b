import { forEachChild, parse, type SyntaxNode } from 'unbash';

export type Shell = 'bash' | 'powershell';

export const isShell = ({ tool }: { tool: string }): boolean => /^(?:Bash|PowerShell|Shell)$/.test(tool);
export const shellOf = ({ tool }: { tool: string }): Shell => (tool === 'PowerShell' ? 'powershell' : 'bash');

export interface Invocation {
  /** `NAME=value` words before the program. */
  assignments: string[];
  /** As written, except that a program loses `.exe`, `.cmd` or `.bat`, and PowerShell's names for `cd` become `cd`. */
  words: string[];
  /** The shell that runs it, which differs from the command line's inside `powershell -Command`. */
  shell: Shell;
  /** The folder of each `cd` that it runs after, in order. One that the line does not spell out is `-`. */
  after: string[];
}

/** Longer than any typed command. What lies beyond it is the body of a file being written. */
const MAX_CHARACTERS = 100_000;
/** Each level of substitution is scanned again, so depth multiplies the cost. */
const MAX_DEPTH = 32;

const POWERSHELL_TOKEN =
  /@'\r?\n[^]*?(?:\n'@|$)|@"\r?\n[^]*?(?:\n"@|$)|<#[^]*?(?:#>|$)|(?<!\S)#.*|'[^']*'?|"(?:`[^]|[^"`])*"?|`[^]|\$[\w:]+ *=|&&|>&|[&;{}()]/g;

/** Respells PowerShell's quoting, blocks and call operator, so that one parser finds the commands of both shells. */
function asBash(powershell: string): string {
  return powershell
    .replaceAll('\\', '/')
    .replace(POWERSHELL_TOKEN, (token) => {
      if (/^(@|<#)/.test(token)) return "''";
      if (/^["`]/.test(token)) return token.replace(/`([^])/g, '\\$1');
      return /^('|&&|>&)/.test(token) ? token : '\n';
    })
    .replaceAll('\r', '');
}

/** cmd's paths, double quotes and `&` read well enough as PowerShell's. An apostrophe is a letter to it. */
const cmdAsPowerShell = (script: string): string =>
  script.replace(/(?<=(?:^|[&|(]) {0,9})(?:@|call )+/gi, '').replaceAll("'", "`'");

/** Programs that run a script given as an argument, and the option that it follows or is joined to. */
const SCRIPT_RUNNERS: { program: RegExp; option: RegExp; shell: Shell; respell?: (script: string) => string }[] = [
  { program: /(^|\/)(ba|z|da)?sh$/, option: /^-[a-z]{0,4}c$/, shell: 'bash' },
  // Windows PowerShell also runs an argument of several words that follows no option.
  {
    program: /(^|[\\/])(powershell|pwsh)$/i,
    option: /^[-/](c(om(m(a(nd?)?)?)?)?|f(ile)?)$|^(?=\w[\w.-]* )/i,
    shell: 'powershell',
  },
  // Git Bash needs the slash doubled.
  { program: /(^|[\\/])cmd$/i, option: /^(\/+[a-z])*?\/+[ck]/i, shell: 'powershell', respell: cmdAsPowerShell },
];

function innerScript([name = '', ...rest]: string[]): { script: string; shell: Shell } | undefined {
  const runner = SCRIPT_RUNNERS.find(({ program }) => program.test(name));
  const at = rest.findIndex((word) => runner?.option.test(word));
  if (!runner || at < 0) return undefined;
  // Bash takes one word as the script, and the others take the rest of the line.
  const words = [
    (rest[at] ?? '').replace(runner.option, ''),
    ...rest.slice(at + 1, runner.shell === 'bash' ? at + 2 : undefined),
  ];
  const script = words.join(' ');
  return { script: runner.respell?.(script) ?? script, shell: runner.shell };
}

/** The folder among the arguments of `Set-Location`, without the options and their values. */
const folderArgument = (words: string[]): string[] =>
  words
    .filter((_, at) => !/^-(?!path|literalpath|passthru|verbose)\w+$/i.test(words[at - 1] ?? ''))
    .map((word) => word.replace(/^-(?:literal)?path:/i, ''))
    .filter((word) => !/^(?:-.+|\/d)$/i.test(word));

function spelledPlainly([name = '', ...rest]: string[], shell: Shell): string[] {
  // `cd..` and `cd\` need no space.
  const move = shell === 'powershell' && /^(?:set-location|sl|chdir|cd)(\.\..*|\/.*)?$/i.exec(name);
  if (move) return ['cd', ...(move[1] ? [move[1]] : folderArgument(rest))];
  return [name.replace(/\.(?:exe|cmd|bat)$/i, ''), ...rest];
}

/** Where a command moves the shell to, if it does. */
function destinationOf([program = '', ...rest]: string[]): string | undefined {
  if (!/^(?:cd|pushd|popd|p(?:ush|op)-location)$/i.test(program)) return undefined;
  const folder = rest.find((word) => !word.startsWith('-'));
  return folder === undefined || /^~|[$`%*]/.test(folder) ? '-' : folder;
}

/** A `cd` inside one of these ends with it. */
const SUBSHELLS = new Set(['Subshell', 'CommandExpansion', 'ProcessSubstitution']);
/** After this many, the folder counts as unknown, which keeps the cost linear. */
const MAX_MOVES = 16;

/** Every program that a command line would run, in pipes, loops and substitutions too, but not in quoted text. */
export function invocations(commandLine: string, outerShell: Shell = 'bash'): Invocation[] {
  const found: Invocation[] = [];
  let after: string[] = [];

  function visit(node: SyntaxNode, shell: Shell, depth: number): void {
    if (depth > MAX_DEPTH) return;
    const before = after;
    if (node.type === 'Command' && node.name) {
      const written = [node.name.value, ...node.args.map((word) => (word.type === 'Word' ? word.value : word.text))];
      const words = spelledPlainly(written, shell);
      const assignments = node.prefix.flatMap((word) => (word.type === 'Assignment' ? word.text : []));
      found.push({ assignments, words, shell, after });
      const inner = innerScript(words);
      if (inner) visitScript(inner.script, inner.shell, depth + 1);
      const destination = destinationOf(words);
      if (destination === undefined) after = before;
      else after = before.length < MAX_MOVES ? [...before, destination] : ['-'];
    }
    forEachChild(node, (child) => visit(child, shell, depth + 1));
    if (SUBSHELLS.has(node.type)) after = before;
  }
  const visitScript = (script: string, shell: Shell, depth: number): void =>
    visit(parse(shell === 'bash' ? script : asBash(script)), shell, depth);

  visitScript(commandLine.slice(0, MAX_CHARACTERS), outerShell, 0);
  return found;
}

export const simpleCommands = (commandLine: string, shell: Shell = 'bash'): string[][] =>
  invocations(commandLine, shell).map(({ words }) => words);
