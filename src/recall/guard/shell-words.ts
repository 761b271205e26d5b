import { forEachChild, parse, type SyntaxNode } from 'unbash';

export type Shell = 'bash' | 'powershell';

export interface Invocation {
  /** `NAME=value` words before the program. */
  assignments: string[];
  words: string[];
}

/** Longer than any typed command. What lies beyond it is the body of a file being written. */
const MAX_CHARACTERS = 100_000;
/** Each level of substitution is scanned again, so depth multiplies the cost. */
const MAX_DEPTH = 32;

const POWERSHELL_TOKEN =
  /@'\r?\n[^]*?(?:\n'@|$)|@"\r?\n[^]*?(?:\n"@|$)|<#[^]*?(?:#>|$)|'[^']*'?|"(?:`[^]|[^"`])*"?|`[^]|\$[\w:]+ *=|&&|>&|[&{}()]/g;

/** Respells PowerShell's quoting, blocks and call operator, so that one parser finds the commands of both shells. */
function asBash(powershell: string): string {
  return powershell
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(POWERSHELL_TOKEN, (token) => {
      if (/^(@|<#)/.test(token)) return "''";
      if (/^["`]/.test(token)) return token.replace(/`([^])/g, '\\$1');
      return /^('|&&|>&)/.test(token) ? token : '\n';
    })
    .replaceAll('\r', '');
}

/** The script of `bash -c '…'` and its like. */
function innerScript([program = '', ...rest]: string[]): string | undefined {
  if (!/(^|\/)(ba|z|da)?sh$/.test(program)) return undefined;
  const flag = rest.findIndex((word) => /^-[a-z]{0,4}c$/.test(word));
  return flag < 0 ? undefined : rest[flag + 1];
}

/** Every program that a command line would run, in pipes, loops and substitutions too, but not in quoted text. */
export function invocations(commandLine: string, shell: Shell = 'bash'): Invocation[] {
  const source = commandLine.slice(0, MAX_CHARACTERS);
  const found: Invocation[] = [];

  function visit(node: SyntaxNode, depth: number): void {
    if (depth > MAX_DEPTH) return;
    if (node.type === 'Command' && node.name) {
      const program = shell === 'bash' ? node.name.value : node.name.value.replace(/\.(exe|cmd|bat)$/, '');
      const words = [program, ...node.args.map((word) => (word.type === 'Word' ? word.value : word.text))];
      found.push({ assignments: node.prefix.flatMap((word) => (word.type === 'Assignment' ? word.text : [])), words });
      const script = innerScript(words);
      if (script) visit(parse(script), depth + 1);
    }
    forEachChild(node, (child) => visit(child, depth + 1));
  }

  visit(parse(shell === 'bash' ? source : asBash(source)), 0);
  return found;
}

export const simpleCommands = (commandLine: string, shell: Shell = 'bash'): string[][] =>
  invocations(commandLine, shell).map(({ words }) => words);
