// Where Claude Code sends text, and whose credential it uses there, given its variables and its files.
import type { Config } from '../machine/config';
import type { Env } from '../machine/machine';
import type { ClientFiles } from './client-files';
import { named, NETWORK, pick, type Variables } from './route-variables';

export const ANTHROPIC_ENDPOINT = 'https://api.anthropic.com';

interface Cloud {
  name: string;
  /** The variables that turn it on, give its address, and name its region or resource. */
  flag: string;
  url: string;
  place: string;
  variables: RegExp;
}

const CLOUDS: Cloud[] = [
  {
    name: 'Amazon Bedrock',
    flag: 'CLAUDE_CODE_USE_BEDROCK',
    url: 'ANTHROPIC_BEDROCK_BASE_URL',
    place: 'AWS_REGION',
    variables: named(
      'CLAUDE_CODE_(USE_BEDROCK|SKIP_BEDROCK_AUTH)|ANTHROPIC_BEDROCK_\\w+',
      'AWS_((DEFAULT_)?(REGION|PROFILE)|ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK)',
      'AWS_(\\w+_FILE|CA_BUNDLE|ROLE_\\w+|(CONTAINER|EC2_METADATA|ENDPOINT|USE)_\\w+)',
    ),
  },
  {
    name: 'Google Vertex AI',
    flag: 'CLAUDE_CODE_USE_VERTEX',
    url: 'ANTHROPIC_VERTEX_BASE_URL',
    place: 'CLOUD_ML_REGION',
    variables: named(
      'CLAUDE_CODE_(USE_VERTEX|SKIP_VERTEX_AUTH)|ANTHROPIC_VERTEX_\\w+|CLOUD_ML_REGION|VERTEX_REGION_\\w+',
      'GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_(QUOTA_)?PROJECT)|GCLOUD_PROJECT|CLOUDSDK_CONFIG',
      'METADATA_SERVER_DETECTION|GCE_METADATA_HOST',
    ),
  },
  {
    name: 'Microsoft Foundry',
    flag: 'CLAUDE_CODE_USE_FOUNDRY',
    url: 'ANTHROPIC_FOUNDRY_BASE_URL',
    place: 'ANTHROPIC_FOUNDRY_RESOURCE',
    variables: named(
      'CLAUDE_CODE_(USE_FOUNDRY|SKIP_FOUNDRY_AUTH)|ANTHROPIC_FOUNDRY_\\w+',
      'AZURE_(CLIENT_\\w+|TENANT_ID|AUTHORITY_HOST|FEDERATED_TOKEN_FILE|TOKEN_CREDENTIALS|CONFIG_DIR)',
    ),
  },
];

/** These apply whoever pays. */
const COMMON = named(
  'ANTHROPIC_(BASE_URL|CUSTOM_HEADERS|BETAS)|CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS|CLAUDE_SECURESTORAGE_CONFIG_DIR',
);
const GATEWAY_CREDENTIALS = named('ANTHROPIC_(AUTH_TOKEN|API_KEY)');
const MODEL_NAMES = named('ANTHROPIC_DEFAULT_\\w+_MODEL\\w*');
export const LOGIN_TOKEN = named('CLAUDE_CODE_OAUTH_TOKEN');

/** Routes that depend on the process which started the client, or whose variables Casebook does not know. */
const UNSUPPORTED = named(
  'ANTHROPIC_(UNIX_SOCKET|PROFILE|FEDERATION_RULE_ID)|CLAUDE_CODE_(API_KEY|OAUTH_TOKEN)_FILE_DESCRIPTOR',
  'CLAUDE_CODE_USE_(ANTHROPIC_\\w+|MANTLE|GATEWAY)',
);

/** Every variable that shows that an environment has a route of its own. */
export const ROUTE_SIGNS = [
  GATEWAY_CREDENTIALS,
  LOGIN_TOKEN,
  UNSUPPORTED,
  named('ANTHROPIC_BASE_URL', ...CLOUDS.map(({ flag }) => flag)),
];
export const ROUTE_VARIABLES = [
  ...ROUTE_SIGNS,
  NETWORK,
  COMMON,
  MODEL_NAMES,
  ...CLOUDS.map(({ variables }) => variables),
];

export interface Route extends Pick<Config, 'payer' | 'provider' | 'endpoint'> {
  /** The variables that the client needs for it, apart from a pinned key. */
  needs: RegExp[];
  /** The variable that selects a route which cannot be reproduced. */
  unsupported?: string;
}

const isOn = (value = ''): boolean => /^(1|true|yes|on)$/i.test(value);
const isOff = (value = ''): boolean => /^(0|false|no|off)$/i.test(value);

/** An address as it is stored and shown: without a password or query, and empty for Anthropic's own. */
export function endpointOf(address = ''): string {
  const endpoint = address
    .trim()
    .replace(/\/\/[^/]*@/, '//')
    .replace(/\?.*/s, '')
    .replace(/(?<!\/)\/+$/, '');
  return endpoint === ANTHROPIC_ENDPOINT ? '' : endpoint;
}

function payerOf(env: Variables, files: ClientFiles, endpoint: string): Route['payer'] {
  if (env.ANTHROPIC_AUTH_TOKEN || files.hasKeyHelper) return 'client';
  // At Anthropic a login pays even if a key is set. Elsewhere the key was made for that endpoint, and the login was not.
  const hasLogin = files.hasLogin || env.CLAUDE_CODE_OAUTH_TOKEN;
  if (!env.ANTHROPIC_API_KEY || (hasLogin && !endpoint)) return 'subscription';
  return files.env.ANTHROPIC_API_KEY ? 'client' : 'key';
}

export function routeOf(shell: Env, files: ClientFiles): Route {
  const env = pick({ ...shell, ...files.env }, ...ROUTE_VARIABLES);
  const unsupported = Object.keys(pick(env, UNSUPPORTED)).find((name) => !isOff(env[name]));
  if (unsupported) {
    return { payer: 'client', provider: unsupported, endpoint: '', needs: [NETWORK, UNSUPPORTED], unsupported };
  }
  const cloud = CLOUDS.find(({ flag }) => isOn(env[flag]));
  if (cloud) {
    const provider = env[cloud.place] ? `${cloud.name} (${env[cloud.place]})` : cloud.name;
    const needs = [NETWORK, COMMON, MODEL_NAMES, cloud.variables, named('ANTHROPIC_AUTH_TOKEN')];
    return { payer: 'client', provider, endpoint: endpointOf(env[cloud.url]), needs };
  }
  const endpoint = endpointOf(env.ANTHROPIC_BASE_URL);
  const payer = payerOf(env, files, endpoint);
  const needs = [NETWORK, COMMON];
  if (payer === 'client') needs.push(GATEWAY_CREDENTIALS);
  if (payer === 'client' || endpoint) needs.push(MODEL_NAMES);
  // A stored login also works in the background, where Claude Code withholds the token.
  if (payer === 'subscription' && (endpoint || !files.hasLogin)) needs.push(LOGIN_TOKEN);
  return { payer, provider: '', endpoint, needs };
}

export const isSameRoute = (route: Route, config: Config): boolean =>
  route.payer === config.payer && route.provider === config.provider && route.endpoint === config.endpoint;

export const isUnsupported = ({ provider }: Pick<Config, 'provider'>): boolean => UNSUPPORTED.test(provider);

/** Where text goes, as the user is told. */
export const destinationOf = ({ provider, endpoint }: Pick<Config, 'provider' | 'endpoint'>): string =>
  [provider, endpoint].filter(Boolean).join(', ') || ANTHROPIC_ENDPOINT;
