import fs from 'node:fs';
import path from 'node:path';
import type { Backend, Config, Connection } from '../machine/config';
import { readJson } from '../machine/files';
import { configure, type Env, type Machine } from '../machine/machine';
import { CasebookError } from '../text/errors';
import { contentHash } from '../text/hash';

export const ANTHROPIC_ENDPOINT = 'https://api.anthropic.com';
/** Where `llama-server` listens unless told otherwise. */
const LOCAL_ENDPOINT = 'http://127.0.0.1:8080/v1';

/** What programs need in order to run. None of it decides who pays or where text goes. */
const HARMLESS = new RegExp(
  `^(${[
    'HOME|USER|LOGNAME|PATH|LANG|LC_ALL|TZ|TMPDIR|CLAUDE_CODE_TMPDIR|CASEBOOK_(HOME|VAULT|LANG)',
    'USERPROFILE|USERNAME|TEMP|TMP|SYSTEMROOT|COMSPEC|PATHEXT|APPDATA|LOCALAPPDATA|CLAUDE_CODE_GIT_BASH_PATH',
    // How git finds the user's settings and credentials, for the sync that follows.
    'SSH_AUTH_SOCK|XDG_CONFIG_HOME|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS',
  ].join('|')})$`,
  'i',
);
/** A proxy is a gateway too. Its address may hold a password, so that only a hash of these is pinned. */
const PROXY = /^(HTTPS?_PROXY|NO_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$/i;

const pick = (env: Env, names: RegExp): Env =>
  Object.fromEntries(Object.entries(env).filter(([name, value]) => value && names.test(name)));

function proxyFingerprintOf(env: Env): string {
  const settings = Object.entries(pick(env, PROXY)).map((setting) => setting.join('='));
  return settings.length === 0 ? '' : contentHash(settings.sort().join('\n'));
}

const keyIn = (env: Env): string | undefined => env.ANTHROPIC_API_KEY?.trim() || undefined;
/** A subscription's login, as `claude setup-token` gives it. */
const tokenIn = (env: Env): string | undefined => env.CLAUDE_CODE_OAUTH_TOKEN?.trim() || undefined;

function endpointOf(address = ''): string {
  const endpoint = address.trim().replace(/(?<!\/)\/+$/, '');
  return endpoint === ANTHROPIC_ENDPOINT ? '' : endpoint;
}

function assertUsable(endpoint: string): void {
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search) return;
  throw new CasebookError(
    'bad-endpoint',
    `The endpoint must be an http or https address with no password or query in it, such as ${LOCAL_ENDPOINT}.`,
  );
}

/** Naming the default folder in `CLAUDE_CONFIG_DIR` would make Claude Code look for its login somewhere else. */
export const isDefaultClaudeDir = (claudeDir: string, userHome: string): boolean =>
  claudeDir === path.join(userHome, '.claude') && !fs.existsSync(path.join(claudeDir, '.claude.json'));

/** On macOS the token is in the keychain, and only the account shows in a file. */
export function hasLogin(claudeDir: string, userHome: string): boolean {
  const has = (file: string, property: string): boolean => Boolean(readJson<Record<string, unknown>>(file)?.[property]);
  const stateFolder = isDefaultClaudeDir(claudeDir, userHome) ? userHome : claudeDir;
  return (
    has(path.join(claudeDir, '.credentials.json'), 'claudeAiOauth') ||
    has(path.join(stateFolder, '.claude.json'), 'oauthAccount')
  );
}

/** Decides, once, who pays and where text goes. A key or token is never stored, only its hash. */
export function pinPayer(machine: Machine, backend: Backend, options: { endpoint?: string } = {}): Partial<Connection> {
  const { config, env } = machine;
  const proxyFingerprint = proxyFingerprintOf(env);
  if (backend === 'local') {
    const endpoint = endpointOf(options.endpoint || (config.backend === 'local' && config.endpoint) || LOCAL_ENDPOINT);
    assertUsable(endpoint);
    return { backend, payer: 'nobody', keyFingerprint: '', endpoint, proxyFingerprint };
  }

  const key = keyIn(env);
  const named = options.endpoint || env.ANTHROPIC_BASE_URL;
  // Connecting again from a place that names no key and no endpoint, such as Obsidian, changes neither.
  const kept = !key && !named && config.backend === backend;
  const endpoint = kept ? config.endpoint : endpointOf(named);
  if (endpoint) assertUsable(endpoint);
  const isKeyForEndpoint = key && endpointOf(env.ANTHROPIC_BASE_URL) === endpoint;
  const keptFor = (payer: Connection['payer']): string => (kept && config.payer === payer ? config.keyFingerprint : '');
  const keyFingerprint = isKeyForEndpoint ? contentHash(key) : keptFor('key');
  const pinned = { backend, endpoint, proxyFingerprint };
  if (backend === 'api') return { ...pinned, payer: 'key', keyFingerprint };
  if (hasLogin(machine.claudeDir, machine.userHome)) return { ...pinned, payer: 'subscription', keyFingerprint: '' };

  const token = tokenIn(env);
  if (keyFingerprint && !token) return { ...pinned, payer: 'key', keyFingerprint };
  return { ...pinned, payer: 'subscription', keyFingerprint: token ? contentHash(token) : keptFor('subscription') };
}

const ifPinned = (config: Config, payer: Connection['payer'], secret: string | undefined): string | undefined =>
  secret && config.payer === payer && contentHash(secret) === config.keyFingerprint ? secret : undefined;

/** The environment's key, if it is the one that was pinned. */
const pinnedKey = ({ config, env }: Machine): string | undefined => ifPinned(config, 'key', keyIn(env));

/** The environment's login token, if it is the one that was pinned. */
export const pinnedToken = ({ config, env }: Machine): string | undefined =>
  ifPinned(config, 'subscription', tokenIn(env));

/**
 * The key to pay with. Only a run that the user asked for may bring another than the pinned one, and only if the
 * environment does not mean it for a different endpoint.
 */
export function chooseKey(machine: Machine, brought: { apiKey?: string; explicit?: boolean }): string | undefined {
  const { config, env } = machine;
  if (config.payer !== 'key') return undefined;
  const mayBring = brought.explicit && endpointOf(env.ANTHROPIC_BASE_URL) === config.endpoint;
  return brought.apiKey?.trim() || pinnedKey(machine) || (mayBring ? keyIn(env) : undefined);
}

/** From then on the hook's runner may pay with the first key that the user brought. */
export function pinFirstKey(machine: Machine, key: string | undefined): void {
  if (key && !machine.config.keyFingerprint) configure(machine, { keyFingerprint: contentHash(key) });
}

/** The whole environment of a runner: a session's own key or gateway never carries other sessions' slices. */
export function runnerEnv(machine: Machine): Env {
  const { config, env } = machine;
  const [key, token] = [pinnedKey(machine), pinnedToken(machine)];
  return {
    ...pick(env, HARMLESS),
    ...(proxyFingerprintOf(env) === config.proxyFingerprint && pick(env, PROXY)),
    ...(key && { ANTHROPIC_API_KEY: key }),
    ...(token && { CLAUDE_CODE_OAUTH_TOKEN: token }),
  };
}

export function describePayer({ backend, payer, endpoint }: Config): string {
  if (backend === 'local') return `Nobody: the model runs at ${endpoint}`;
  const who = payer === 'key' ? 'Your API key' : 'The account that Claude Code is signed in to';
  return `${who}${backend === 'cli' ? ', through `claude -p`' : ''}, at ${endpoint || ANTHROPIC_ENDPOINT}`;
}
