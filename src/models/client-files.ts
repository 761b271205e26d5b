// What Claude Code's own files say about its login and its route.
import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, namesIn, parseJson } from '../machine/files';
import type { Env, Machine } from '../machine/machine';
import { codeOf } from '../text/errors';
import { fieldsOf, type Fields } from '../text/fields';

const MANAGED_FOLDERS: Record<string, string> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
  linux: '/etc/claude-code',
};

/** Claude Code passes over a file that it may not read. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'EACCES' || codeOf(error) === 'EPERM') return undefined;
    throw error;
  }
}

/** One of Claude Code's files, or undefined if it is not JSON. The client also reads the UTF-16 that PowerShell writes. */
export function readClientJson(file: string): Fields | undefined {
  const bytes = ifReadable(() => ifPresent(() => fs.readFileSync(file)));
  const text = new TextDecoder(bytes?.[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
  return parseJson(text.trim() || '{}');
}

const fieldsIn = (file: string): Fields => fieldsOf(readClientJson(file));

/**
 * `CLAUDE_CONFIG_DIR` as the user typed it: the login's entry in the macOS keychain is named by a hash of that text, and
 * has another name again when the variable is not set.
 */
export function claudeDirVariable({ claudeDir, userHome, config, env }: Machine): string | undefined {
  const typed = [env.CLAUDE_CONFIG_DIR, config.claudeDirAsTyped].find(
    (text) => text && path.isAbsolute(text) && path.resolve(text) === claudeDir,
  );
  if (typed) return typed;
  const isDefault =
    claudeDir === path.join(userHome, '.claude') && !fs.existsSync(path.join(claudeDir, '.claude.json'));
  return isDefault ? undefined : claudeDir;
}

export const settingsFile = ({ claudeDir }: Machine): string => path.join(claudeDir, 'settings.json');

const stateFile = (machine: Machine): string =>
  path.join(claudeDirVariable(machine) ? machine.claudeDir : machine.userHome, '.claude.json');

function managedFiles({ claudeDir }: Machine): string[] {
  const folder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const parts = path.join(folder, 'managed-settings.d');
  const names = (ifReadable(() => namesIn(parts)) ?? []).filter((name) => name.endsWith('.json')).sort();
  return [
    path.join(folder, 'managed-settings.json'),
    ...names.map((name) => path.join(parts, name)),
    path.join(claudeDir, 'remote-settings.json'),
  ];
}

export interface ClientFiles {
  hasLogin: boolean;
  hasKeyHelper: boolean;
  /** These win over the shell's variables. */
  env: Env;
}

/** A project's own settings are not read: they never carry other projects' slices. */
export function readClientFiles(machine: Machine): ClientFiles {
  const { claudeDir } = machine;
  const state = fieldsIn(stateFile(machine));
  const settings = [state, ...[settingsFile(machine), ...managedFiles(machine)].map(fieldsIn)];
  const variables = settings.flatMap(({ env }) => Object.entries(fieldsOf(env)));
  return {
    // On macOS the token is in the keychain, and only the account shows in a file.
    hasLogin: Boolean(state.oauthAccount ?? fieldsIn(path.join(claudeDir, '.credentials.json')).claudeAiOauth),
    hasKeyHelper: settings.some(({ apiKeyHelper }) => apiKeyHelper),
    env: Object.fromEntries(variables.map(([name, value]) => [name, String(value)])),
  };
}
