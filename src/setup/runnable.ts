// Someone who installed only the Obsidian plugin has no `casebook` on their PATH, so messages name the copy that they have.
import fs from 'node:fs';
import path from 'node:path';
import type { Env } from '../machine/machine';
import { LAUNCHER } from '../agents/claude-code/plugin';

const COMMAND = /(?<=[`“])casebook(?= [a-z])/g;

/** The plugin's own `bin/` does not count: only Claude's shell has it. */
function isOnPath(env: Env, ownFolder: string): boolean {
  const folders = (env.PATH ?? env.Path ?? '').split(path.delimiter).filter((one) => one && one !== ownFolder);
  return folders.some((folder) => fs.existsSync(path.join(folder, 'casebook')));
}

/** On Windows, in the one form that cmd, PowerShell and Git Bash all take. */
function spelled({ HOME: home }: Env, pluginFolder: string): string {
  if (process.platform === 'win32') return `node "${path.join(pluginFolder, 'casebook.cjs')}"`;
  const launcher = path.join(pluginFolder, LAUNCHER);
  const short = home && launcher.startsWith(`${home}/`) ? `~${launcher.slice(home.length)}` : launcher;
  return /^[\w~./-]+$/.test(short) ? short : `'${launcher.replaceAll("'", "'\\''")}'`;
}

/** The message, with each `casebook …` in it spelled so that it runs in this user's terminal. */
export function withRunnableCommands(message: string, env: Env, pluginFolder: string): string {
  if (message.search(COMMAND) < 0) return message;
  const launcher = path.join(pluginFolder, LAUNCHER);
  if (!fs.existsSync(launcher) || isOnPath(env, path.dirname(launcher))) return message;
  return message.replace(COMMAND, () => spelled(env, pluginFolder));
}
