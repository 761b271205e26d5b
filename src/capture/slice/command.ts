// What a shell command's shape tells about its output. The hook loads this, so it uses no parser.
import { clip } from '../../text/shorten';

/** Longer than any typed command. What lies beyond it is the body of a file being written. */
const MAX_CHARACTERS = 100_000;
const HEREDOC = /(<<-?[ \t]?(['"]?)([A-Za-z_]\w{0,40})\2[^\n]{0,500}\n)([^]*?)(^[ \t]{0,40}\3$|(?![^]))/gm;
const QUOTED = /\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|(?<=^|\s)#.*/g;
/** The script of `bash -c '…'` is commands, not text. */
const SCRIPT_FOLLOWS = /(?:sh(?:\.exe)? -\w{0,4}c|-Command) $/;

function withoutText(command: string): string {
  const code = command.slice(0, MAX_CHARACTERS).replace(HEREDOC, '$1').replaceAll('\\\n', ' ');
  return code.replace(QUOTED, (text, at: number) => {
    if (text.startsWith('#')) return '';
    return SCRIPT_FOLLOWS.test(code.slice(Math.max(0, at - 20), at)) ? text.slice(1, -1) : '_';
  });
}

/** After a pipe, `||`, `;` or a line break, the exit code is that of a later command. */
export const hidesExitCode = (command: string): boolean => /[|;\n]/.test(withoutText(command).trim());

/** What comes before the program: keywords, assignments and launchers. */
const LEAD = /^(?:(?:if|then|else|elif|do|while|until|time|sudo|env|command|!|\{|xargs(?: -\S+)*|\w+=\S*)(?: +|$))+/;
const GIT_OPTIONS = /^git(?: +(?:-[Cc] +\S+|--[\w-]+))+/;

/** Each command of the line, from its program on. */
export const commandsOf = (command: string): string[] =>
  withoutText(command)
    .split(/\$\(|&&|[|;\n()`]/)
    .map((part) => part.trim().replace(LEAD, '').replace(GIT_OPTIONS, 'git'))
    .filter((part) => /^[\w./~$]/.test(part) && !/^(?:for|done|fi|case|esac)\b/.test(part));

/** A quoted text, or else a word. */
const ARGUMENT = /"([^"\n]*)"|'([^'\n]*)'|(?:\\ |[^\s"'`;|&<>()=])+/g;
/** From the root, a drive, the home folder or the folder above. */
const LEAVES_FOLDER = /^(?:[\\/]\S|[a-z]:[\\/]|(?:~|\.\.|\$\{?[\w:]+\}?|%\w+%)[\\/])/i;

/** The paths that a command spells out and that may lie outside its own folder, as they were typed. */
export const outsidePathsIn = (command: string): string[] =>
  [...command.slice(0, MAX_CHARACTERS).replace(HEREDOC, '$1').matchAll(ARGUMENT)].flatMap(([word, double, single]) => {
    const quoted = double ?? single;
    // Quoted text may be one path with spaces in it, or a script.
    const paths = quoted === undefined ? [word.replaceAll('\\ ', ' ')] : [quoted, ...outsidePathsIn(quoted)];
    return paths.filter((typed) => LEAVES_FOLDER.test(typed));
  });

/** These print files, history, issues and logs, where an error is only being quoted, or print nothing of their own. */
const READS = new RegExp(
  `^(?:${[
    /cat|head|tail|less|more|[eu]?grep|rg|sed|awk|jq|yq|ls|find|tree|wc|sort|uniq|cut|tr|nl|diff|strings|file|stat|base64/,
    /cd|echo|printf|pwd|sleep|true|test|which|export|set|basename|dirname|date|tee/,
    /git (?:diff|show|log|grep|blame|status|ls-files|rev-parse|reflog)/,
    /(?:gh|glab) (?:\w+ (?:view|list|diff|checks|status|watch)|search|api)|(?:docker(?: compose)?|kubectl) logs|journalctl/,
    /Get-Content|Get-ChildItem|Select-String|Select-Object|Set-Location|Write-(?:Host|Output)/,
  ]
    .map(({ source }) => source)
    .join('|')})(?:\\s|$)`,
);

export const isReader = (simpleCommand: string): boolean => READS.test(simpleCommand);

export function onlyReads(command: string): boolean {
  const commands = commandsOf(command);
  return commands.length > 0 && commands.every(isReader);
}

const HEREDOC_CHARACTERS = 200;
const LINE_BREAK = new RegExp(`${HEREDOC.source}|${QUOTED.source}|\\n(?:\\s*(?:#.*\\n\\s*)*)`, 'gm');
const GOES_ON = /(?:^|[|&;{(,]|\b(?:do|then|else|in))\s*$/;

/** The same command with `;` between its lines, and only the start of each here-document, so that it fits one line. */
export function compactCommand(command: string): string {
  const short = command
    .replace(
      HEREDOC,
      (...[, opening, , , body = '', end]: string[]) => `${opening}${clip(body, HEREDOC_CHARACTERS).trimEnd()}\n${end}`,
    )
    .replace(/^(?:\s*#.*\n)+/, '');
  let [compact, from] = ['', 0];
  for (const { 0: text, index } of short.matchAll(LINE_BREAK)) {
    compact += short.slice(from, index);
    from = index + text.length;
    if (text === '\\\n') compact += ' ';
    else if (text.startsWith('\n')) compact += GOES_ON.test(short.slice(Math.max(0, index - 8), index)) ? ' ' : '; ';
    else if (!text.startsWith('#')) compact += text;
  }
  return compact + short.slice(from);
}
