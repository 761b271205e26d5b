import path from 'node:path';
import { assertKnownFormat, CasebookError, messageOf } from '../text/errors';
import { LANGUAGES } from '../text/language';
import { readText, writeAtomically } from './files';

const CONFIG_FORMAT = 1;

/** Anything else is refused: a misspelt `local` must not send text to another backend. */
export const CHOICES = {
  backend: ['cli', 'api', 'local'],
  payer: ['subscription', 'key', 'client', 'nobody'],
  language: ['auto', ...LANGUAGES],
} as const;

type Choice<Key extends keyof typeof CHOICES> = (typeof CHOICES)[Key][number];

export type Backend = Choice<'backend'>;

/** What `init` pins, so that no session's environment can change who pays or where text goes. */
export interface PinnedConfig {
  vault: string;
  /** Names this machine in the vault's records. */
  device: string;
  backend: Backend;
  /** `client` is whatever Claude Code is set up with: a gateway's token, a key helper or a cloud account. */
  payer: Choice<'payer'>;
  /** A hash of the key that may be used outside Obsidian; empty until the user has shown one. */
  keyFingerprint: string;
  /** The shell's proxy, certificate, gateway and cloud variables. A secret is there only as its hash. */
  routeEnv: Record<string, string>;
  /** Whether `routeEnv` came from the user's shell. A desktop app does not know the shell's variables. */
  sawShell: boolean;
  /** The cloud that Claude Code uses, as it is shown; empty for none. */
  provider: string;
  /** Empty for the backend's own default. */
  endpoint: string;
  claudeDir: string;
  /** `CLAUDE_CONFIG_DIR` as the user typed it. */
  claudeDirAsTyped: string;
  /** Codex's folder; empty unless the user chose to connect Codex. */
  codexDir: string;
  claudePath: string;
  nodePath: string;
  /** The git remote of Casebook's folder; empty when sync is off. */
  remote: string;
  /** The embedding model; empty when recall is by words alone. */
  embeddings: string;
}

/** What `config set` and the plugin's settings change. */
export interface Settings {
  triage: boolean;
  triageModel: string;
  extractModel: string;
  localModel: string;
  localContextTokens: number;
  dailyBudget: number;
  timeoutSeconds: number;
  language: Choice<'language'>;
  savePhrases: string[];
  /** Project keys or folders that are never captured. */
  exclude: string[];
  /** When not empty, the only project keys or folders that are captured. */
  allow: string[];
  quietMinutes: number;
  promptLog: boolean;
  syncRaw: boolean;
  /** Zero keeps slices for ever. */
  expireSlicesDays: number;
}

export type Config = PinnedConfig & Settings;

export const DEFAULT_SETTINGS: Settings = {
  triage: true,
  triageModel: 'claude-haiku-5-5',
  extractModel: 'claude-sonnet-5-6',
  localModel: '',
  localContextTokens: 8192,
  dailyBudget: 1,
  timeoutSeconds: 180,
  language: 'auto',
  savePhrases: ['save', '저장해', '저장해줘'],
  exclude: [],
  allow: [],
  quietMinutes: 30,
  promptLog: true,
  syncRaw: false,
  expireSlicesDays: 0,
};

const DEFAULTS: Config = {
  vault: '',
  device: '',
  backend: 'cli',
  payer: 'subscription',
  keyFingerprint: '',
  routeEnv: {},
  sawShell: false,
  provider: '',
  endpoint: '',
  claudeDir: '',
  claudeDirAsTyped: '',
  codexDir: '',
  claudePath: '',
  nodePath: '',
  remote: '',
  embeddings: '',
  ...DEFAULT_SETTINGS,
};

const configFile = (home: string): string => path.join(home, 'config.json');
const typeOf = (value: unknown): string => (Array.isArray(value) ? 'list' : value === null ? 'null' : typeof value);

/** Damage is an error and never a reason to use defaults: those would capture an excluded project. */
function readStored(home: string): Record<string, unknown> {
  const file = configFile(home);
  const text = readText(file)?.trim() ?? '{}';
  const damaged = (cause: string, key = ''): Error =>
    new CasebookError(
      'config-damaged',
      `${file} ${cause}. Fix it, or delete it and connect again, with \`casebook init\` or "Casebook: Connect" in Obsidian.`,
      {
        file,
        key,
      },
    );
  let stored: Record<string, unknown>;
  try {
    stored = JSON.parse(text) as typeof stored;
  } catch (error) {
    throw damaged(`is not a JSON object (${messageOf(error)})`);
  }
  if (typeOf(stored) !== 'object') throw damaged('is not a JSON object');
  assertKnownFormat(stored.format, CONFIG_FORMAT, file);
  for (const [key, fallback] of Object.entries(DEFAULTS)) {
    const expected = typeOf(fallback);
    if (key in stored && typeOf(stored[key]) !== expected) throw damaged(`needs a ${expected} for "${key}"`, key);
  }
  for (const [key, choices] of Object.entries(CHOICES)) {
    if (key in stored && !choices.some((choice) => choice === stored[key])) {
      throw damaged(`needs one of ${choices.join(', ')} for "${key}"`, key);
    }
  }
  return stored;
}

export const readConfig = (home: string): Config => ({ ...DEFAULTS, ...readStored(home) });

/** Only chosen values are stored, so that a later release can improve a default such as a model. */
export function writeConfig(home: string, change: Partial<Config>): void {
  const stored = { format: CONFIG_FORMAT, ...readStored(home), ...change };
  writeAtomically(configFile(home), `${JSON.stringify(stored, null, 2)}\n`, 0o600);
}
