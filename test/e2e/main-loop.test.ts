// The real Claude Code client, against a scripted API.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { filesUnder } from '../support/sandbox';
import { requestText, schemaOf, toolUse } from '../support/scripted-api';
import { hasTmux, openTerminal } from '../support/terminal';
import { eventually } from '../support/wait';
import { bash, installed, mcp, TITLE } from './installed';

const TOKEN = ['ghp', 'Zx81Kq0Lm4Rt7Vb2Nc5Hd9Fg3Js6Pw1Ya8Eu'].join('_');

it.each([
  ['api', 'My Vault 지식'],
  ['cli', 'C# notes/_work_ vault'],
])('knows in the next session a trap that was hit in one (%s backend, vault at "%s")', async (backend, vaultName) => {
  const box = await installed({ backend, vaultName });
  box.write('project/build.mjs', 'console.log(__dirname);\n');
  box.write('project/fixed.mjs', 'console.log(import.meta.dirname);\n');

  await box.session(`The build is broken. The deploy token is ${TOKEN}`, [
    bash('node build.mjs'),
    ['The cause: ES modules have no `__dirname`, so I use import.meta.dirname.', bash('node fixed.mjs')],
  ]);
  await eventually(() => box.read('gotchas.md')).toContain(TITLE);

  // With the hooks off, only CLAUDE.md can carry the lesson.
  expect(await box.session('Good morning', [], { CASEBOOK_DISABLE: '1' })).toContain(TITLE);
  expect(box.list('raw')).toHaveLength(1);
  const ownRequests = box.api.requests.filter(({ body }) => schemaOf(body)).map(({ body }) => requestText(body));
  const stored = [box.vault, path.join(box.home, '.casebook')]
    .flatMap(filesUnder)
    .map((file) => fs.readFileSync(file, 'utf8'));
  expect(ownRequests).toHaveLength(2);
  expect([...ownRequests, ...stored].filter((text) => text.includes(TOKEN))).toEqual([]);
  expect(fs.readdirSync(box.project).sort()).toEqual(['build.mjs', 'fixed.mjs']);
});

it('recalls at a prompt, a hidden failure and a file, and stops a known-bad command once', async () => {
  const box = await installed();
  const project = box.project;
  box.note('The kestrel staging database listens on port 5433', 'Not on the default port.', { project });
  box.note('Rotate the osprey sandbox certificate monthly', 'It expires without warning.');
  box.note('Reset the quuxlock', 'Delete the lock file.', {
    kind: 'gotcha',
    error: 'error: quuxlock held by stale frobnicator',
  });
  box.note('Prices are in cents', 'Never floats.', { files: ['prices.txt'], learned_in: project });
  box.note('The touch wrapper is broken', 'Use make.', { kind: 'gotcha', avoid: ['touch marker'] });
  box.write('project/fail.sh', 'echo "error: quuxlock held by stale frobnicator"; exit 1');
  const prices = box.write('project/prices.txt', '100');
  await box.cli(['reindex']);

  const seen = await box.session('How do I rotate the osprey sandbox certificate?', [
    bash('touch marker'),
    bash('ls marker || echo "not created"'),
    bash('touch marker'),
    bash('sh fail.sh 2>&1 | tail -1'),
    toolUse('Read', { file_path: prices }),
  ]);
  expect(seen).toMatch(/SessionStart hook additional context[^"]*port 5433/);
  expect(seen).toMatch(/UserPromptSubmit hook additional context[^"]*expires without warning/);
  expect(seen).toMatch(/Casebook stopped this command[^"]*Use make[^]*No such file/);
  expect(seen).toMatch(/PostToolBatch hook additional context[^"]*Delete the lock file/);
  expect(seen).toMatch(/PostToolBatch hook additional context[^"]*Never floats/);
  expect(fs.existsSync(path.join(project, 'marker'))).toBe(true);
});

it("gives a subagent the project's lessons", async () => {
  const box = await installed();
  await box.cli(['remember', 'The kestrel staging database listens on port 5433']);
  const task = {
    description: 'Look',
    prompt: 'Look around the folder',
    subagent_type: 'Explore',
    run_in_background: false,
  };
  await box.session('Delegate this', [toolUse('Agent', task)]);
  expect(JSON.stringify(box.sessionRequests())).toMatch(/SubagentStart hook additional context[^"]*port 5433/);
});

it('serves its tools to the model', async () => {
  const box = await installed();
  box.note('Prices are in cents', 'Never floats.', { files: ['prices.txt'], learned_in: box.project });
  const seen = await box.session('Remember that deploys wait for Tuesday', [
    mcp('remember', { text: 'Deploys wait for Tuesday.', quote: 'Remember that deploys wait for Tuesday' }),
    mcp('search', { query: 'tuesday deploys' }),
    mcp('get', { name: 'Prices are in cents' }),
    mcp('related_to_file', { file: 'prices.txt' }),
    mcp('save'),
  ]);
  const results = JSON.parse(seen)
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === 'tool_result');
  const expected = [
    'Casebook remembered',
    'Deploys wait for Tuesday',
    'Files: prices.txt',
    'Never floats',
    'Saved to Casebook/raw/',
  ];
  expect(results.map(({ content }) => JSON.stringify(content))).toEqual(
    expected.map((text) => expect.stringContaining(text)),
  );
  expect(JSON.stringify(box.sessionRequests())).not.toContain('casebook__hook');
});

it('tells the next session of the last one, and answers a question about it', async () => {
  const box = await installed();
  await box.cli(['config', 'set', 'dailyBudget', '0']);
  await box.claude(['-p', 'We chose SQLite because it needs no server.']);
  const seen = await box.session('Which database did we pick?', [mcp('history', { query: 'why sqlite' })]);
  expect(JSON.stringify(box.sessionRequests().at(-1))).toContain("This project's last session was on");
  expect(seen).toContain('[user] We chose SQLite because it needs no server.');
});

it('saves on a slash command with no model call, and on a phrase with a reply', async () => {
  const box = await installed();
  await box.cli(['config', 'set', 'dailyBudget', '0']);
  await box.claude(['-p', 'We chose SQLite because it needs no server.']);
  const before = box.sessionRequests().length;
  expect((await box.claude(['-p', '--continue', '/casebook:save'])).stdout).toContain('Saved to Casebook/raw/');
  expect(box.sessionRequests()).toHaveLength(before);

  await box.claude(['-p', '--continue', '저장해줘!']);
  expect(JSON.stringify(box.sessionRequests().at(-1))).toContain('Saved to Casebook/raw/');
});

it('captures nothing of a session that opted out', async () => {
  const box = await installed();
  const id = '11111111-1111-4111-8111-111111111111';
  expect((await box.claude(['-p', '--session-id', id, '/casebook:off'])).stdout).toContain('captures nothing');
  await box.claude(['-p', '--resume', id, 'The merger is next week.']);
  await box.cli(['import', path.join(box.claudeDir, 'projects')]);
  expect(box.sessionRequests()).toHaveLength(1);
  expect(filesUnder(box.folder).filter((file) => fs.readFileSync(file, 'utf8').includes('merger'))).toEqual([]);
});

it.skipIf(!hasTmux)('does not miss the first interactive prompt while the server starts', async () => {
  const box = await installed();
  box.note('Rotate the osprey sandbox certificate monthly', 'It expires without warning.');
  const server = path.join(box.claudeDir, 'skills/casebook/hook-server.cjs');
  const slowStart = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000);';
  fs.writeFileSync(server, slowStart + fs.readFileSync(server, 'utf8'));

  const terminal = openTerminal(box);
  await terminal.shows('❯');
  await terminal.submit('How do I rotate the osprey sandbox certificate?');
  await eventually(() => JSON.stringify(box.sessionRequests())).toContain('osprey sandbox certificate?');
  await terminal.shows('Casebook recalled: Rotate the osprey');
  await eventually(() => JSON.stringify(box.sessionRequests())).toMatch(
    /hook additional context[^"]*expires without warning/,
  );
});
