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

/** Decides, once, who pays and where text goes. A key is never stored, only its hash. */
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
  const fingerprint = isKeyForEndpoint ? contentHash(key) : kept ? config.keyFingerprint : '';
  const byKey = backend === 'api' || (fingerprint !== '' && !hasLogin(machine.claudeDir, machine.userHome));
  const payer = byKey ? 'key' : 'subscription';
  return { backend, payer, keyFingerprint: byKey ? fingerprint : '', endpoint, proxyFingerprint };
}

/** The environment's key, if it is the one that was pinned. */
function pinnedKey({ config, env }: Machine): string | undefined {
  const key = config.payer === 'key' ? keyIn(env) : undefined;
  return key && contentHash(key) === config.keyFingerprint ? key : undefined;
}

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
  const key = pinnedKey(machine);
  return {
    ...pick(env, HARMLESS),
    ...(proxyFingerprintOf(env) === config.proxyFingerprint && pick(env, PROXY)),
    ...(key && { ANTHROPIC_API_KEY: key }),
  };
}

export function describePayer({ backend, payer, endpoint }: Config): string {
  if (backend === 'local') return `Nobody: the model runs at ${endpoint}`;
  const who = payer === 'key' ? 'Your API key' : 'The account that Claude Code is signed in to';
  return `${who}${backend === 'cli' ? ', through `claude -p`' : ''}, at ${endpoint || ANTHROPIC_ENDPOINT}`;
}
