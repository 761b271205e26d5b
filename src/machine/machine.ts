import os from 'node:os';
import path from 'node:path';
import { detectLanguage, type Language } from '../text/language';
import { readConfig, writeConfig, type Config } from './config';

export type Env = Record<string, string | undefined>;

/** Everything that is per machine and never synced. The core reads the environment only from here. */
export interface Machine {
  env: Env;
  userHome: string;
  /** `~/.casebook` */
  home: string;
  /** Claude Code's configuration folder. */
  claudeDir: string;
  config: Config;
}

const userHomeOf = (env: Env): string => (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || os.homedir();

export const homeOf = (env: Env): string => path.resolve(env.CASEBOOK_HOME || path.join(userHomeOf(env), '.casebook'));

export function openMachine(env: Env = process.env): Machine {
  const userHome = userHomeOf(env);
  const home = homeOf(env);
  const config = readConfig(home);
  if (env.CASEBOOK_VAULT) config.vault = path.resolve(env.CASEBOOK_VAULT);
  const claudeDir = path.resolve(env.CLAUDE_CONFIG_DIR || config.claudeDir || path.join(userHome, '.claude'));
  return { env, userHome, home, claudeDir, config };
}

export function configure(machine: Machine, change: Partial<Config>): void {
  writeConfig(machine.home, change);
  Object.assign(machine.config, change);
}

/** A path under `~/.casebook`. */
export const statePath = ({ home }: Pick<Machine, 'home'>, ...parts: string[]): string => path.join(home, ...parts);

/** A path under `~/.casebook/cache`, which holds only what can be made again, and so can be deleted at any time. */
export const cachePath = (machine: Pick<Machine, 'home'>, ...parts: string[]): string =>
  statePath(machine, 'cache', ...parts);

declare const BUILD_ID: string | undefined;

/** The version of every cache: a hash of the source, which the build fills in. */
export const buildId = (): string => (typeof BUILD_ID === 'string' ? BUILD_ID : 'unbuilt');

/** A path as a person types it where no shell reads it. Windows hands a program `"My Vault\"` as `My Vault"`. */
export const expandHome = ({ userHome }: Pick<Machine, 'userHome'>, typed: string): string =>
  (process.platform === 'win32' ? typed.replace(/"$/, '') : typed).replace(/^~(?=$|[\\/])/, () => userHome);

/** No capture, recall or extraction. */
export const isDisabled = (env: Env): boolean => env.CASEBOOK_DISABLE === '1';

/** The setting, then `CASEBOOK_LANG`, then the text itself, then the locale, then English. */
export function languageFor({ config, env }: Machine, text: string): Language {
  if (config.language !== 'auto') return config.language;
  if (env.CASEBOOK_LANG === 'ko' || env.CASEBOOK_LANG === 'en') return env.CASEBOOK_LANG;
  return detectLanguage(text) ?? (env.LANG?.startsWith('ko') ? 'ko' : 'en');
}
