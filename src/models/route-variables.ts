// The environment variables that decide where Claude Code sends text and with which credential, and how they are pinned.
import type { Config } from '../machine/config';
import type { Env } from '../machine/machine';
import { contentHash } from '../text/hash';

export type Variables = Record<string, string>;

/** Matches the whole name of a variable. Windows ignores case, and proxy variables come in both. */
export const named = (...patterns: string[]): RegExp => new RegExp(`^(${patterns.join('|')})$`, 'i');

export const NETWORK = named(
  'HTTPS?_PROXY|NO_PROXY|NODE_EXTRA_CA_CERTS|NODE_USE_SYSTEM_CA|SSL_CERT_(FILE|DIR)',
  'CLAUDE_CODE_(CLIENT_(CERT|KEY|KEY_PASSPHRASE)|CERT_STORE|PROXY_RESOLVES_HOSTS)',
);

const SECRET_NAME = /(TOKEN|SECRET|API_KEY|ACCESS_KEY(_ID)?|PASSWORD|PASSPHRASE|HEADERS?)$/i;
const HASH_MARK = 'hash:';

export const pick = (env: Env, ...names: RegExp[]): Variables =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => {
      const text = typeof value === 'string' ? value.trim() : '';
      return text && names.some((pattern) => pattern.test(name)) ? [[name, text]] : [];
    }),
  );

/** An address may hold a password or a key too. */
const isSecret = (name: string, value: string): boolean =>
  SECRET_NAME.test(name) || (/(PROXY|URL)$/i.test(name) && /[@?]/.test(value));

export const isHash = (pinned: string): boolean => pinned.startsWith(HASH_MARK);
const hashed = (secret: string): string => HASH_MARK + contentHash(secret);
export const fingerprintIn = (pinned = ''): string => pinned.slice(HASH_MARK.length);

/** As they are stored: a secret only as its hash. */
export const toPinned = (variables: Variables): Variables =>
  Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, isSecret(name, value) ? hashed(value) : value]),
  );

/** All that was pinned of the user's shell, including the endpoint and the key, which have settings of their own. */
export function pinnedVariables({ backend, payer, endpoint, keyFingerprint, routeEnv }: Config): Variables {
  if (backend === 'local' || payer === 'client') return routeEnv;
  const credential = payer === 'key' ? 'ANTHROPIC_API_KEY' : 'CLAUDE_CODE_OAUTH_TOKEN';
  return {
    ...(endpoint && { ANTHROPIC_BASE_URL: endpoint }),
    ...(keyFingerprint && { [credential]: HASH_MARK + keyFingerprint }),
    ...routeEnv,
  };
}

/** The pinned variables with their values. A secret is left out unless `env` holds the very one that was pinned. */
export function restored(pinned: Variables, env: Env): Variables {
  const entries = Object.entries(pinned).flatMap(([name, value]): [string, string][] => {
    const secret = env[name]?.trim() ?? '';
    if (!isHash(value)) return [[name, value]];
    return hashed(secret) === value ? [[name, secret]] : [];
  });
  return Object.fromEntries(entries);
}

/** The pinned proxy and certificates. If it is not known what the user's shell has, those of this process are used. */
export function networkEnv(config: Config, env: Env): Variables {
  const pinned = pick(config.routeEnv, NETWORK);
  return Object.keys(pinned).length > 0 || config.sawShell ? restored(pinned, env) : pick(env, NETWORK);
}
