import fs from 'node:fs';
import path from 'node:path';
import { containersIn, EMPTY_SETTINGS } from '../../automate/install/settings-file';
import { ifPresent, readJson, readText, removeFile, rewriteInPlace, writeJson } from '../../machine/files';
import { configure, statePath, type Machine } from '../../machine/machine';
import type { ConnectWarning, Installation } from '../../setup/agent-setup';
import { CasebookError } from '../../text/errors';
import { fieldsOf, stringOf } from '../../text/fields';
import { claudePluginFolder, startedBy, type Launch } from '../claude-code/plugin';
import { readToml, valueAt, withoutTable, withTable } from './config-toml';
import { installedHooks, withHooks, withoutHooks } from './hooks-json';

export const SERVER_KEYS = ['mcp_servers', 'casebook'];
export const TRUST_ADVICE =
  'Codex runs no hook until you trust it: start `codex`, type /hooks, and trust the hooks that name Casebook.';

/** Codex gives a server none of the session's environment unless it is asked to. */
const FORWARDED = ['CASEBOOK_HOME', 'CASEBOOK_VAULT', 'CASEBOOK_LANG', 'CASEBOOK_DISABLE', 'CLAUDE_CONFIG_DIR'];

/** How Codex's files were found, to leave them so again. */
interface Receipt {
  /** The files that Casebook made. */
  made: string[];
  /** The lists in `hooks.json` that were there. */
  kept: string[];
  /** Trust that was given to hooks whose command has changed since. */
  outdated: string[];
}

const receiptFile = (machine: Machine): string => statePath(machine, 'codex.json');

export const readReceipt = (machine: Machine): Receipt | undefined => readJson<Receipt>(receiptFile(machine));

export const codexDirOf = ({ env, config, userHome }: Machine): string =>
  path.resolve(env.CODEX_HOME || config.codexDir || path.join(userHome, '.codex'));

/** Codex names its hooks by the folder's real path. */
export function filesIn(codexDir: string): { hooks: string; config: string } {
  const folder = ifPresent(() => fs.realpathSync.native(codexDir)) ?? codexDir;
  return { hooks: path.join(folder, 'hooks.json'), config: path.join(folder, 'config.toml') };
}

/** Both agents run the one copy of the hook and the server, so that an update reaches both and needs no new trust. */
function launchOf(machine: Machine, script: string, nodePath = machine.config.nodePath): Launch {
  const { command, args } = startedBy(nodePath || 'node', path.join(claudePluginFolder(machine), script));
  return { command, args: [...args, 'codex'] };
}

/** On Windows, in the form that both cmd and PowerShell take, in which the program cannot be quoted. */
function commandLine({ command, args }: Launch): string {
  if (process.platform === 'win32') return `${/^[\w:\\.-]+$/.test(command) ? command : 'node'} "${args[0]}" ${args[1]}`;
  return [command, ...args]
    .map((word) => (/^[\w/.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}

export const isOurServer = (server: unknown): boolean => /hook-server\.cjs","codex"/.test(JSON.stringify(server ?? ''));

function withServer(file: string, text: string, launch: Launch): string {
  const found = valueAt(readToml(file, text), SERVER_KEYS);
  const { command, args } = fieldsOf(found);
  // One that the user added by hand is theirs.
  if (found && (!isOurServer(found) || JSON.stringify({ command, args }) === JSON.stringify(launch))) return text;
  return withTable(file, withoutTable(text, SERVER_KEYS), SERVER_KEYS, {
    env_vars: FORWARDED,
    ...fieldsOf(found),
    ...launch,
  });
}

function assertWritable(file: string): void {
  const mode = ifPresent(() => fs.statSync(file).mode);
  if (mode === undefined || mode & 0o200) return;
  throw new CasebookError(
    'codex-read-only',
    `${file} is read-only, so Codex was not connected. Make it writable and try again.`,
    { file },
  );
}

/** The new text of each file that has to change. */
function editsFor(machine: Machine, nodePath: string): [file: string, text: string][] {
  const { hooks, config } = filesIn(codexDirOf(machine));
  const command = commandLine(launchOf(machine, 'hook.cjs', nodePath));
  const edits: [string, string][] = [
    [hooks, withHooks(hooks, readText(hooks) || EMPTY_SETTINGS, command)],
    [config, withServer(config, readText(config) ?? '', launchOf(machine, 'hook-server.cjs', nodePath))],
  ];
  return edits.filter(([file, text]) => text !== readText(file));
}

function receiptFor(machine: Machine): Receipt {
  const { hooks, config } = filesIn(codexDirOf(machine));
  const text = readText(hooks) ?? '';
  const ours = installedHooks(hooks, text).filter(({ command }) => command);
  const earlier = readReceipt(machine) ?? {
    made: [hooks, config].filter((file) => !fs.existsSync(file)),
    kept: text.trim() && ours.length === 0 ? containersIn(hooks, text) : [],
    outdated: [],
  };
  const wanted = commandLine(launchOf(machine, 'hook.cjs'));
  if (ours.every(({ command }) => command === wanted)) return earlier;
  const state = readToml(config, readText(config) ?? '');
  return {
    ...earlier,
    outdated: ours.map(({ stateKeys }) => stringOf(valueAt(state, [...stateKeys, 'trusted_hash']))),
  };
}

function removeFrom(codexDir: string, { made = [], kept = [] }: Partial<Receipt>): void {
  function restore(file: string, edit: (text: string) => string): void {
    const before = readText(file) ?? '';
    const after = edit(before);
    if (after === before) return;
    if (made.includes(file) && /^[\s{}]*$/.test(after)) removeFile(file);
    else rewriteInPlace(file, after);
  }
  const { hooks, config } = filesIn(codexDir);
  const trust = installedHooks(hooks, readText(hooks) ?? '').flatMap(({ command, stateKeys }) =>
    command ? [stateKeys] : [],
  );
  restore(hooks, (text) => withoutHooks(hooks, text, kept));
  restore(config, (text) => {
    const hasServer = text.includes('hook-server.cjs') && isOurServer(valueAt(readToml(config, text), SERVER_KEYS));
    return [...trust, ...(hasServer ? [SERVER_KEYS] : [])].reduce(withoutTable, text);
  });
}

export function disconnectCodex(machine: Machine): void {
  const { codexDir } = machine.config;
  // First, so that nothing more is captured even if a file cannot be restored.
  if (codexDir) configure(machine, { codexDir: '' });
  for (const folder of new Set([codexDir || codexDirOf(machine), codexDirOf(machine)]))
    removeFrom(folder, readReceipt(machine) ?? {});
  removeFile(receiptFile(machine));
}

export function assertConnectable(machine: Machine, { nodePath }: Installation): void {
  for (const [file] of editsFor(machine, nodePath)) assertWritable(file);
}

export function connectCodex(machine: Machine): ConnectWarning[] {
  const codexDir = codexDirOf(machine);
  if (machine.config.codexDir && machine.config.codexDir !== codexDir) disconnectCodex(machine);
  fs.mkdirSync(codexDir, { recursive: true });
  const edits = editsFor(machine, machine.config.nodePath);
  writeJson(receiptFile(machine), receiptFor(machine));
  for (const [file, text] of edits) rewriteInPlace(file, text);
  configure(machine, { codexDir });
  const needsTrust = edits.some(([file]) => file === filesIn(codexDir).hooks);
  return needsTrust ? [{ code: 'codex-untrusted', message: TRUST_ADVICE }] : [];
}
