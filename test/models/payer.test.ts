import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { configure, openMachine } from '../../src/machine/machine';
import { clientEnv } from '../../src/models/client-env';
import { chooseKey, describePayer, pinPayer, runnerEnv } from '../../src/models/payer';
import { readShellRoute } from '../../src/setup/shell-env';
import { contentHash } from '../../src/text/hash';
import { DUMMY_KEY } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { signIn } from './support';

const inEnv = (box, env) => openMachine({ ...box.env, ...env });
const BARE = { ANTHROPIC_API_KEY: undefined, ANTHROPIC_BASE_URL: undefined };

describe('pinning', () => {
  it('pays by subscription when Claude Code has a login, although a key is lying around', async () => {
    const box = await scratch({ connected: false });
    signIn(box);
    expect(pinPayer(inEnv(box, { ANTHROPIC_BASE_URL: undefined }), 'cli')).toMatchObject({
      payer: 'subscription',
      keyFingerprint: '',
    });
  });

  it('hands the client no key from the settings while the login pays at Anthropic', async () => {
    const box = await scratch({ connected: false });
    signIn(box);
    box.write('home/.claude/settings.json', { env: { ANTHROPIC_API_KEY: 'a-stray-key' } });
    const machine = inEnv(box, BARE);
    configure(machine, pinPayer(machine, 'cli'));
    expect(machine.config.payer).toBe('subscription');
    expect(clientEnv(machine, undefined)).toSatisfy((env) => env.HOME === box.home && !env.ANTHROPIC_API_KEY);
  });

  it('finds a login whose token is in the keychain', async () => {
    const box = await scratch({ connected: false });
    box.write(path.join(box.home, '.claude.json'), { oauthAccount: { accountUuid: 'made-up' } });
    expect(pinPayer(inEnv(box, { ANTHROPIC_BASE_URL: undefined, CLAUDE_CONFIG_DIR: undefined }), 'cli').payer).toBe(
      'subscription',
    );
  });

  it('pays by key only when there is a key and no login, and stores its hash alone', async () => {
    const box = await scratch({ connected: false });
    const pinned = pinPayer(box.machine(), 'cli');
    expect(pinned).toMatchObject({ payer: 'key', keyFingerprint: contentHash(DUMMY_KEY), endpoint: box.api.url });
    expect(JSON.stringify(pinned)).not.toContain(DUMMY_KEY);
    expect(pinPayer(inEnv(box, BARE), 'cli').payer).toBe('subscription');
  });

  it('pins a login that is only a token, and passes no other token to a runner', async () => {
    const box = await scratch({ connected: false });
    const withToken = (token) => inEnv(box, { ...BARE, CLAUDE_CODE_OAUTH_TOKEN: token });
    configure(box.machine(), pinPayer(withToken('made-up-token'), 'cli'));
    configure(box.machine(), pinPayer(inEnv(box, BARE), 'cli'));
    expect(JSON.stringify(box.machine().config)).not.toContain('made-up-token');
    expect(runnerEnv(withToken('made-up-token')).CLAUDE_CODE_OAUTH_TOKEN).toBe('made-up-token');
    expect(runnerEnv(withToken('another-token'))).not.toHaveProperty('CLAUDE_CODE_OAUTH_TOKEN');
  });

  it('keeps the key and the endpoint when connected again from a place that names neither', async () => {
    const box = await scratch();
    expect(pinPayer(inEnv(box, BARE), 'api')).toMatchObject({
      keyFingerprint: contentHash(DUMMY_KEY),
      endpoint: box.api.url,
    });
  });

  it.skipIf(process.platform === 'win32')("finds the shell's cloud when connecting from a desktop app", async () => {
    const box = await scratch({ connected: false });
    signIn(box);
    box.write('home/.bash_profile', 'echo Welcome\nexport CLAUDE_CODE_USE_BEDROCK=1 AWS_REGION=eu-west-1\n');
    const app = inEnv(box, BARE);
    const pinned = pinPayer(app, 'cli', { shellRoute: await readShellRoute(app) });
    expect(pinned).toMatchObject({ payer: 'client', provider: 'Amazon Bedrock (eu-west-1)' });
  });

  it('does not carry an endpoint over from a local backend to a paid one, or back', async () => {
    const box = await scratch();
    expect(pinPayer(box.machine(), 'local').endpoint).not.toBe(box.api.url);
    configure(box.machine(), pinPayer(box.machine(), 'local', { endpoint: `${box.api.url}/v1/` }));
    expect(describePayer(box.machine().config)).toBe(`Nobody: the model runs at ${box.api.url}/v1`);
    expect(pinPayer(inEnv(box, BARE), 'api').endpoint).toBe('');
  });

  it.each(['localhost:8080', 'ftp://models.invalid', 'https://me:hunter2@models.invalid', 'http://a.invalid/?key=1'])(
    'refuses the endpoint %s',
    async (endpoint) => {
      const box = await scratch({ connected: false });
      expect(() => pinPayer(box.machine(), 'local', { endpoint })).toThrow(/must be an http or https address/);
    },
  );
});

describe('the key', () => {
  it('is taken from the environment of a background run only if it is the pinned one', async () => {
    const box = await scratch();
    expect(chooseKey(box.machine(), {})).toBe(DUMMY_KEY);
    expect(chooseKey(inEnv(box, { ANTHROPIC_API_KEY: 'a-client-key' }), {})).toBeUndefined();
  });

  it('may be brought to a run that the user asked for, unless it is meant for another endpoint', async () => {
    const box = await scratch();
    const env = { ANTHROPIC_API_KEY: 'new-key' };
    expect(chooseKey(inEnv(box, env), { explicit: true })).toBe('new-key');
    const elsewhere = inEnv(box, { ...env, ANTHROPIC_BASE_URL: 'https://gateway.invalid' });
    expect(chooseKey(elsewhere, { explicit: true })).toBeUndefined();
  });

  it('is never used while the subscription pays', async () => {
    const box = await scratch({ config: { backend: 'cli', payer: 'subscription' } });
    expect(chooseKey(box.machine(), { explicit: true, apiKey: DUMMY_KEY })).toBeUndefined();
    expect(runnerEnv(box.machine()).ANTHROPIC_API_KEY).toBeUndefined();
  });
});

describe("a runner's environment", () => {
  it("holds nothing of a session's own key, gateway or provider", async () => {
    const box = await scratch({ config: { sawShell: true } });
    const session = {
      ANTHROPIC_API_KEY: 'a-client-key',
      ANTHROPIC_AUTH_TOKEN: 'token',
      ANTHROPIC_CUSTOM_HEADERS: 'x-team: a',
      CLAUDE_CODE_USE_BEDROCK: '1',
      CLAUDE_CODE_OAUTH_TOKEN: 'token',
      HTTPS_PROXY: 'http://proxy.invalid',
      NODE_OPTIONS: '--inspect',
    };
    const env = runnerEnv(inEnv(box, { ...session, CASEBOOK_LANG: 'ko' }));
    for (const name of [...Object.keys(session), 'ANTHROPIC_BASE_URL', 'CLAUDE_CONFIG_DIR']) {
      expect(env).not.toHaveProperty(name);
    }
    expect(env).toMatchObject({ HOME: box.home, CASEBOOK_LANG: 'ko' });
  });

  it('keeps what OpenSSH needs on Windows', async () => {
    const box = await scratch();
    expect(runnerEnv(inEnv(box, { ProgramData: 'C:/ProgramData' })).ProgramData).toBe('C:/ProgramData');
  });

  it('keeps the proxy and certificates when Casebook was connected from a desktop app, which has neither', async () => {
    const box = await scratch();
    const network = { HTTPS_PROXY: 'http://proxy.invalid', NODE_EXTRA_CA_CERTS: '/company.pem' };
    configure(box.machine(), pinPayer(inEnv(box, BARE), 'api'));
    expect(runnerEnv(inEnv(box, network))).toMatchObject(network);

    configure(box.machine(), pinPayer(inEnv(box, network), 'api', { inShell: true }));
    configure(box.machine(), pinPayer(inEnv(box, BARE), 'api'));
    expect(runnerEnv(inEnv(box, { HTTPS_PROXY: 'http://a-session.invalid' }))).toMatchObject(network);
    configure(box.machine(), pinPayer(box.machine(), 'api', { inShell: true }));
    expect(runnerEnv(box.machine())).not.toHaveProperty('HTTPS_PROXY');
  });

  it("never stores a proxy's password", async () => {
    const box = await scratch();
    const office = inEnv(box, { HTTPS_PROXY: 'http://me:hunter2@proxy.invalid' });
    configure(office, pinPayer(office, 'api'));
    expect(JSON.stringify(office.config)).not.toContain('hunter2');
    expect(runnerEnv(office).HTTPS_PROXY).toContain('hunter2');
  });

  it('keeps the proxy that was there when it was pinned', async () => {
    const box = await scratch();
    const office = inEnv(box, { HTTPS_PROXY: 'http://proxy.invalid' });
    configure(office, pinPayer(office, 'api'));
    expect(runnerEnv(office).HTTPS_PROXY).toBe('http://proxy.invalid');
  });
});
