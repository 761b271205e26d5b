// The real client, connected by `init`, against stand-ins on loopback. Cloud metadata look-ups are turned off.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { configure, openMachine } from '../../src/machine/machine';
import { callsOn } from '../../src/models/ledger';
import { runnerEnv } from '../../src/models/payer';
import { localDay } from '../../src/text/dates';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { FIXED_USAGE, httpError, startApi, structured } from '../support/scripted-api';
import { ask, fakeClient, signIn } from './support';

const NO_METADATA = { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' };
const SECRET = 'made-up-secret';

/** Someone with a login, whose shell or settings lead to `other`. The sandbox's own API stands in for Anthropic's. */
async function connected(setUp) {
  const box = await scratch({ connected: false });
  const other = await startApi();
  onTestFinished(other.close);
  other.answer = (body) => structured(body, { lessons: ['a'] });
  signIn(box);
  const { shell = {}, settings = {} } = setUp(other.url);
  Object.assign(box.env, { ANTHROPIC_API_KEY: undefined, TERM: 'xterm' }, NO_METADATA, shell);
  box.write('home/.claude/settings.json', settings);
  const init = await box.cli(['init', '--vault', box.vault, '--backend', 'cli', '--yes']);
  return { box, other, init };
}

/** The sandbox as the runner sees it that a hook starts. */
const inBackground = (box, session = {}) => ({
  machine: () => openMachine(runnerEnv(openMachine({ ...box.env, ...session }))),
});

const gateway = (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: SECRET });
const bedrock = (url) => ({
  ...NO_METADATA,
  CLAUDE_CODE_USE_BEDROCK: '1',
  AWS_REGION: 'eu-west-1',
  ANTHROPIC_BEDROCK_BASE_URL: url,
  AWS_ACCESS_KEY_ID: 'MADEUP',
  AWS_SECRET_ACCESS_KEY: SECRET,
});
const vertex = (url) => ({
  ...NO_METADATA,
  CLAUDE_CODE_USE_VERTEX: '1',
  CLAUDE_CODE_SKIP_VERTEX_AUTH: '1',
  CLOUD_ML_REGION: 'us-east5',
  ANTHROPIC_VERTEX_PROJECT_ID: 'made-up',
  ANTHROPIC_VERTEX_BASE_URL: url,
});
const foundry = (url) => ({
  CLAUDE_CODE_USE_FOUNDRY: '1',
  ANTHROPIC_FOUNDRY_BASE_URL: url,
  ANTHROPIC_FOUNDRY_API_KEY: SECRET,
});
const inShell = (route) => (url) => ({ shell: route(url) });
const inSettings = (route) => (url) => ({ settings: { env: route(url) } });
const withKey = (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: SECRET });

it.each([
  ['a gateway in the shell', inShell(gateway), `Bearer ${SECRET}`, ''],
  ['a gateway in the settings', inSettings(gateway), `Bearer ${SECRET}`, ''],
  [
    'a gateway in settings that PowerShell wrote',
    (url) => ({ settings: Buffer.from(`\ufeff${JSON.stringify({ env: gateway(url) })}\r\n`, 'utf16le') }),
    `Bearer ${SECRET}`,
    '',
  ],
  ['a gateway with a key in the shell', inShell(withKey), SECRET, ''],
  ['a gateway with a key in the settings', inSettings(withKey), SECRET, ''],
  [
    'a gateway with a header of its own',
    inShell((url) => ({ ...gateway(url), ANTHROPIC_CUSTOM_HEADERS: 'x-team: heron' })),
    'heron',
    '',
  ],
  [
    'a key helper',
    (url) => ({ settings: { apiKeyHelper: `echo ${SECRET}`, env: { ANTHROPIC_BASE_URL: url } } }),
    SECRET,
    '',
  ],
  ['Bedrock in the shell', inShell(bedrock), 'Credential=MADEUP', 'Amazon Bedrock (eu-west-1), '],
  ['Bedrock in the settings', inSettings(bedrock), 'Credential=MADEUP', 'Amazon Bedrock (eu-west-1), '],
  ['Vertex', inShell(vertex), '', 'Google Vertex AI (us-east5), '],
  ['Foundry', inShell(foundry), SECRET, 'Microsoft Foundry, '],
])('sends text through %s with its own credential, never the login, and says so', async (_, setUp, sent, cloud) => {
  const { box, other, init } = await connected(setUp);
  expect(await ask(inBackground(box))).toEqual({ lessons: ['a'] });
  expect(JSON.stringify(other.requests[0].headers)).toContain(sent);
  expect(JSON.stringify(other.requests)).not.toContain('dummy-login');
  expect(box.api.paths).toEqual([]);
  for (const { stdout } of [init, await box.cli(['status'])]) expect(stdout).toContain(`at ${cloud}${other.url}`);
  const stored = filesUnder(path.join(box.home, '.casebook')).map((file) => fs.readFileSync(file, 'utf8'));
  expect(stored.join()).not.toContain(SECRET);
});

it("asks a cloud for the model that it has of each family, and books that model's price", async () => {
  const { box, other } = await connected(inShell(bedrock));
  other.usage = FIXED_USAGE;
  await ask(box, { stage: 'triage' });
  expect(other.paths[0]).toContain('/inference-profiles');
  expect(callsOn(box.machine(), localDay())).toMatchObject([
    { model: expect.stringContaining('haiku-4-5'), cost: expect.closeTo(0.0015, 8) },
  ]);
});

it("sends nothing with a session's own token, but takes a renewed one from the user's shell", async () => {
  const { box, other } = await connected(inShell(gateway));
  const session = { ANTHROPIC_AUTH_TOKEN: 'another-token' };
  await expect(ask(inBackground(box, session))).rejects.toMatchObject({ code: 'no-credential' });
  expect(other.paths).toEqual([]);
  Object.assign(box.env, session);
  await ask(box);
  expect(other.requests[0].headers.authorization).toBe('Bearer another-token');
});

it.each([
  ['gain a gateway', () => ({}), (url) => ({ env: gateway(url) })],
  ['lose their gateway', inSettings(gateway), () => ({})],
  ["lose their gateway's token", inSettings(gateway), (url) => ({ env: { ANTHROPIC_BASE_URL: url } })],
])('sends nothing, and says why, when the settings %s after connecting', async (_, before, after) => {
  const { box, other } = await connected(before);
  box.write('home/.claude/settings.json', after(other.url));
  await expect(ask(box)).rejects.toMatchObject({ code: 'route-changed' });
  expect([...other.paths, ...box.api.paths]).toEqual([]);
});

it('does not send the login to a gateway whose address alone was pinned by release 0.1', async () => {
  const box = await scratch({ config: { backend: 'cli', payer: 'subscription', keyFingerprint: '' } });
  signIn(box);
  box.env.ANTHROPIC_AUTH_TOKEN = SECRET;
  await expect(ask(box)).rejects.toMatchObject({ code: 'route-changed' });
});

it('connects, but sends nothing, on a route that it cannot reproduce', async () => {
  const { box, init } = await connected(() => ({ shell: { CLAUDE_CODE_USE_MANTLE: '1' } }));
  expect(init).toMatchObject({ code: 0, stdout: expect.stringContaining('cannot follow CLAUDE_CODE_USE_MANTLE') });
  await expect(ask(inBackground(box))).rejects.toMatchObject({ code: 'route-unsupported' });
});

it("does not tell a gateway's user to sign in when the gateway refuses", async () => {
  const { box, other } = await connected(inShell(gateway));
  other.answer = () => httpError(401, 'authentication_error');
  await expect(ask(box)).rejects.toMatchObject({ code: 'bad-credential' });
});

it('lets doctor send nothing to any endpoint', async () => {
  const { box, other } = await connected(inSettings(gateway));
  expect(await box.cli(['doctor'])).toMatchObject({ code: 0, stdout: expect.stringContaining('loads both') });
  expect([...other.paths, ...box.api.paths]).toEqual([]);
});

describe('a login that is only a token', () => {
  it('is said at once not to work in the background, where the client withholds it', async () => {
    const { box, init } = await connected(() => ({ shell: { CLAUDE_CODE_OAUTH_TOKEN: SECRET } }));
    expect(init.stderr).toContain('To distil in the background');
    const hook = inBackground(box, { CLAUDE_CODE_OAUTH_TOKEN: undefined });
    await expect(ask(hook)).rejects.toMatchObject({ code: 'no-login-token' });
  });

  it('works in the background from the settings', async () => {
    const { box, other } = await connected(
      inSettings((url) => ({ ANTHROPIC_BASE_URL: url, CLAUDE_CODE_OAUTH_TOKEN: SECRET })),
    );
    await ask(inBackground(box));
    expect(other.requests[0].headers.authorization).toBe(`Bearer ${SECRET}`);
  });
});

it.skipIf(process.platform === 'win32')('hands the client CLAUDE_CONFIG_DIR exactly as it was typed', async () => {
  const box = await scratch({ connected: false });
  const typed = `${box.claudeDir}/`;
  await box.cli(['init', '--vault', box.vault, '--yes'], { env: { CLAUDE_CONFIG_DIR: typed } });
  const report = 'console.log(JSON.stringify({ structured_output: { lessons: [process.env.CLAUDE_CONFIG_DIR] } }))';
  configure(box.machine(), { claudePath: fakeClient(box, report) });
  expect((await ask(inBackground(box))).lessons).toEqual([typed]);
});
