// Edits `config.toml` as text, since Codex and the user both keep comments and their own layout in it.
import { parse, stringify, type TomlError } from 'smol-toml';
import { CasebookError } from '../../text/errors';
import { fieldsOf, type Fields } from '../../text/fields';

/** A header and its keys. Blank lines and comments after the last key belong to what follows. */
const TABLE = /(^|\r?\n)(\[[^[\n].*\])[ \t]*(?:#.*)?(?=\r?\n|$)(?:(?:\r?\n[ \t]*(?:#.*)?)+?(?<=\n)[ \t]*[^\s#[].*)*/g;

const parseToml = (text: string): Fields => parse(text.replace(/^\ufeff/, ''), { integersAsBigInt: 'asNeeded' });

function parsed(text: string): Fields | undefined {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}

export function readToml(file: string, text: string): Fields {
  try {
    return parseToml(text);
  } catch (error) {
    // The parser's own message quotes the line, which may hold a key.
    const message = `${file} is not valid TOML at line ${(error as TomlError).line}, so it was left alone. Fix it and try again.`;
    throw new CasebookError('bad-settings', message, { file });
  }
}

export const valueAt = (config: unknown, keys: string[]): unknown =>
  keys.reduce((value, key) => fieldsOf(value)[key], config);

/** Adds a table at the end. `withoutTable` takes out exactly these characters. */
export function withTable(file: string, text: string, keys: string[], values: Fields): string {
  const table = `\n[${keys.join('.')}]\n${stringify(values).trim()}\n`.replaceAll(
    '\n',
    text[text.lastIndexOf('\n') - 1] === '\r' ? '\r\n' : '\n',
  );
  const longer = text + table;
  if (parsed(longer)) return longer;
  throw new CasebookError(
    'codex-inline-table',
    `${file} has "${keys[0]}" as an inline table, which cannot be added to. Write it as [${keys[0]}.NAME] tables and try again.`,
    { file },
  );
}

/** Takes out the table at `keys` and those below it. If that would break the file, the text stays as it is. */
export function withoutTable(text: string, keys: string[]): string {
  const isWanted = (header: string): boolean => valueAt(parsed(header), keys) !== undefined;
  let shorter = text;
  for (const { 0: table, 2: header = '', index } of [...text.matchAll(TABLE)].reverse()) {
    if (!isWanted(header)) continue;
    const [before, after] = [shorter.slice(0, index), shorter.slice(index + table.length)];
    // The blank line before it goes too. Without one, the file had no last line break before the table was added.
    shorter = before.endsWith('\n') ? before.replace(/\r?\n$/, '') + after : before + after.replace(/^\r?\n$/, '');
  }
  return parsed(shorter) ? shorter : text;
}
