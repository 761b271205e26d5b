// The environment in which `claude` takes the pinned route, or the reason why it cannot from here.
import type { Env, Machine } from '../machine/machine';
import { claudeDirVariable, readClientFiles } from './client-files';
import { ModelError } from './failure';
import { describePayer, runnerEnv } from './payer';
import { endpointOf, isSameRoute, LOGIN_TOKEN, routeOf } from './route';
import { pick, pinnedVariables, restored } from './route-variables';

/** The connected Claude Code folder, whichever this process's session uses. */
const asPinned = (machine: Machine): Machine => ({
  ...machine,
  claudeDir: machine.config.claudeDir || machine.claudeDir,
});

/** Release 0.1 pinned a gateway's address without its token. The login must not be sent there instead. */
const hasUnpinnedToken = ({ config, env }: Machine): boolean =>
  config.payer === 'subscription' &&
  Boolean(config.endpoint && env.ANTHROPIC_AUTH_TOKEN) &&
  endpointOf(env.ANTHROPIC_BASE_URL) === config.endpoint;

export function clientEnv(given: Machine, key: string | undefined): Env | ModelError {
  const machine = asPinned(given);
  const { config, env } = machine;
  const files = readClientFiles(machine);
  const pinned = { ...pinnedVariables(config), ...(key && { ANTHROPIC_API_KEY: key }) };
  // A pinned key keeps paying when the user signs in later.
  const route = routeOf(pinned, { ...files, hasLogin: files.hasLogin && config.payer !== 'key' });
  if (route.unsupported) return new ModelError('route-unsupported', route.unsupported);
  const current = hasUnpinnedToken(machine) ? routeOf(env, files) : route;
  if (!isSameRoute(current, config)) {
    return new ModelError('route-changed', `now: ${describePayer({ ...config, ...current })}`);
  }

  // Cloud and gateway tokens expire. A shell that is itself set up for this route may bring the renewed ones.
  const mayRenew = config.payer === 'client' && isSameRoute(routeOf(env, files), config);
  const renewed = Object.entries(mayRenew ? pick(env, ...route.needs) : {}).filter(([name]) => name in pinned);
  const variables = {
    ...Object.fromEntries(renewed),
    ...restored(pinned, env),
    ...pick(files.env, ...route.needs),
  };
  const missing = Object.keys(pinned).filter((name) => !(name in variables));
  if (missing.length > 0) {
    return new ModelError(
      missing.some((name) => LOGIN_TOKEN.test(name)) ? 'no-login-token' : 'no-credential',
      missing.join(', '),
    );
  }
  return { ...runnerEnv(machine), ...variables, CLAUDE_CONFIG_DIR: claudeDirVariable(machine) };
}

/** What will keep the runner that a hook starts from making calls, although this process can. */
export const whyNoBackgroundCall = (machine: Machine): ModelError | undefined =>
  'CLAUDE_CODE_OAUTH_TOKEN' in pinnedVariables(machine.config) ? new ModelError('no-login-token') : undefined;

/** Why this process cannot make a call, if that is known without trying. `key` is from `chooseKey`. */
export function whyNoCall(machine: Machine, key: string | undefined): ModelError | undefined {
  if (machine.config.payer === 'key' && !key) return new ModelError('no-key');
  const env = machine.config.backend === 'cli' ? clientEnv(machine, key) : undefined;
  return env instanceof ModelError ? env : undefined;
}
