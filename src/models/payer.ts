// Decides once, when Casebook is connected, who pays and where text goes.
import type { Backend, Config, PinnedConfig } from '../machine/config';
import { configure, type Env, type Machine } from '../machine/machine';
import { CasebookError } from '../text/errors';
import { contentHash } from '../text/hash';
import { readClientFiles } from './client-files';
import { destinationOf, endpointOf, isUnsupported, ROUTE_SIGNS, ROUTE_VARIABLES, routeOf } from './route';
import {
  fingerprintIn,
  isHash,
  named,
  NETWORK,
  networkEnv,
  pick,
  pinnedVariables,
  restored,
  toPinned,
  type Variables,
} from './route-variables';

/** Where `llama-server` listens unless told otherwise. */
const LOCAL_ENDPOINT = 'http://127.0.0.1:8080/v1';

/** What programs need in order to run. None of it decides who pays or where text goes. */
const HARMLESS = named(
  'HOME|USER|LOGNAME|PATH|LANG|LC_ALL|TZ|TMPDIR|CLAUDE_CODE_TMPDIR|CASEBOOK_(HOME|VAULT|LANG)',
  'USERPROFILE|USERNAME|HOMEDRIVE|HOMEPATH|TEMP|TMP|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT',
  'APPDATA|LOCALAPPDATA|PROGRAMFILES|CLAUDE_CODE_GIT_BASH_PATH',
  // How git finds the user's settings and credentials, for the sync that follows. Windows' OpenSSH needs ProgramData.
  'GIT_SSH|SSH_AUTH_SOCK|XDG_CONFIG_HOME|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS|PROGRAMDATA',
);

const keyIn = (env: Env): string | undefined => env.ANTHROPIC_API_KEY?.trim() || undefined;
const isEmpty = (variables: Variables): boolean => Object.keys(variables).length === 0;

function checkedEndpoint(address = ''): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const isUsable = url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search;
  if (isUsable || !address.trim()) return endpointOf(address);
  throw new CasebookError(
    'bad-endpoint',
    `The endpoint must be an http or https address with no password or query in it, such as ${LOCAL_ENDPOINT}.`,
  );
}

export interface PinOptions {
  /** For the `local` backend. */
  endpoint?: string;
  /** The environment is that of the user's shell, so a variable that it lacks is really not set. A desktop app's is not. */
  inShell?: boolean;
  /** What a desktop app has learnt by asking the user's shell. */
  shellRoute?: Env;
}

/** The shell's variables, as they are stored. What this environment cannot tell is kept from the last connection. */
function shellVariables({ config, env }: Machine, backend: Backend, options: PinOptions): Variables {
  const { endpoint, inShell, shellRoute = {} } = options;
  // A key that is entered in the app was not made for the shell's gateway.
  const asked = backend === 'cli' ? shellRoute : pick(shellRoute, NETWORK);
  const given = { ...asked, ...env, ...(endpoint && { ANTHROPIC_BASE_URL: endpoint }) };
  if (backend !== 'local')
    for (const url of Object.values(pick(given, named('ANTHROPIC_\\w*BASE_URL')))) checkedEndpoint(url);
  const now = toPinned(pick(given, ...ROUTE_VARIABLES));
  const earlier = pinnedVariables(config);
  // A pinned key may be in Obsidian's secret storage, where no shell has it.
  const mayKeep = config.backend === backend && (!inShell || config.payer === 'key');
  const signs = backend === 'api' ? [named('ANTHROPIC_(API_KEY|BASE_URL)')] : ROUTE_SIGNS;
  const route = mayKeep && isEmpty(pick(now, ...signs)) ? earlier : now;
  const network = !inShell && isEmpty(pick(now, NETWORK)) ? earlier : now;
  const withoutNetwork = Object.entries(route).filter(([name]) => !NETWORK.test(name));
  return { ...Object.fromEntries(withoutNetwork), ...pick(network, NETWORK) };
}

/** A key or token is never stored, only its hash. */
export function pinPayer(machine: Machine, backend: Backend, options: PinOptions = {}): Partial<PinnedConfig> {
  const { config, env } = machine;
  const shell = shellVariables(machine, backend, options);
  const sawShell = Boolean(options.inShell) || config.sawShell;
  const pinned = { backend, provider: '', keyFingerprint: '', routeEnv: pick(shell, NETWORK), sawShell };
  if (backend === 'local') {
    const earlier = config.backend === 'local' && config.endpoint;
    return { ...pinned, payer: 'nobody', endpoint: checkedEndpoint(options.endpoint || earlier || LOCAL_ENDPOINT) };
  }
  // The environment's key belongs to the environment's endpoint.
  if (options.endpoint && endpointOf(options.endpoint) !== endpointOf(env.ANTHROPIC_BASE_URL)) {
    delete shell.ANTHROPIC_API_KEY;
    delete shell.ANTHROPIC_AUTH_TOKEN;
  }
  const keyFingerprint = fingerprintIn(shell.ANTHROPIC_API_KEY);
  if (backend === 'api')
    return { ...pinned, payer: 'key', keyFingerprint, endpoint: endpointOf(shell.ANTHROPIC_BASE_URL) };

  const files = readClientFiles(machine);
  const { payer, provider, endpoint, needs } = routeOf(shell, files);
  // What the settings give is read from there for each call. A session's shell has those variables too.
  const own = Object.entries(pick(shell, ...needs)).filter(([name]) => !(name in files.env));
  const routeEnv = Object.fromEntries(own);
  return { ...pinned, payer, provider, endpoint, routeEnv, keyFingerprint: payer === 'key' ? keyFingerprint : '' };
}

/**
 * The key to pay with. Only a run that the user asked for may bring another than the pinned one, and only if the
 * environment does not mean it for a different endpoint.
 */
export function chooseKey(machine: Machine, brought: { apiKey?: string; explicit?: boolean }): string | undefined {
  const { config, env } = machine;
  if (config.payer !== 'key') return undefined;
  const mayBring = brought.explicit && endpointOf(env.ANTHROPIC_BASE_URL) === config.endpoint;
  const pinnedKey = restored(pinnedVariables(config), env).ANTHROPIC_API_KEY;
  return brought.apiKey?.trim() || pinnedKey || (mayBring ? keyIn(env) : undefined);
}

/** From then on the hook's runner may pay with the first key that the user brought. */
export function pinFirstKey(machine: Machine, key: string | undefined): void {
  if (key && !machine.config.keyFingerprint) configure(machine, { keyFingerprint: contentHash(key) });
}

/** The whole environment of a runner: a session's own key or gateway never carries other sessions' slices. */
export function runnerEnv({ config, env }: Machine): Env {
  const secrets = Object.entries(pinnedVariables(config)).filter(([, value]) => isHash(value));
  return { ...pick(env, HARMLESS), ...networkEnv(config, env), ...restored(Object.fromEntries(secrets), env) };
}

export function describePayer(config: Config): string {
  const { backend, payer, endpoint } = config;
  if (payer === 'nobody') return `Nobody: the model runs at ${endpoint}`;
  if (isUnsupported(config)) return `Nobody: nothing is sent, because Casebook cannot follow ${config.provider}`;
  const who = {
    key: 'Your API key',
    subscription: 'The account that Claude Code is signed in to',
    client: 'The credential that Claude Code is set up with',
  }[payer];
  return `${who}${backend === 'cli' ? ', through `claude -p`' : ''}, at ${destinationOf(config)}`;
}
