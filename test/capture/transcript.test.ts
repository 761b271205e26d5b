import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OWN_PROMPT } from '../../src/capture/privacy/memory-run';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { capture, rawText, readSlice, said, turnsOf } from './slices';
import { transcript, trapSession } from './transcript-builder';

const recorded = (name) =>
  filesUnder(fileURLToPath(new URL(`fixtures/${name}`, import.meta.url)))
    .filter((file) => /0\.jsonl$/.test(file))
    .sort();

test('reads a recorded session in Korean, with a message typed in the middle of a turn', async () => {
  expect(said(await turnsOf(recorded('korean-interactive')[0]), 'user')).toEqual([
    '배포 스크립트가 왜 안 돌아가는지 봐줘',
    '아니, chmod는 쓰지 마. 파일 권한은 그대로 둬야 해',
    '오래 걸리는 테스트도 돌려줘',
  ]);
});

test("reads a recorded subagent's finding", async () => {
  expect(said(await turnsOf(recorded('subagent')[0]), 'assistant')).toContain('app.conf sets port=8080.');
});

test('leaves the summary out of a recorded compaction', async () => {
  const turns = await turnsOf(recorded('compaction')[0]);
  expect(said(turns, 'user')).toEqual(['Which database should we use?', 'And migrations?', 'What about backups?']);
});

test('captures the history that a recorded fork copied only once', async () => {
  const box = await scratch();
  for (const file of recorded('resume-and-fork')) expect((await capture(box, file)).slices).toHaveLength(1);
  expect(rawText(box).match(/^Which database should we use\?$/gm)).toHaveLength(1);
});

const withLines = (text, change) => text.trim().split('\n').map(change).join('\n');
const reversedKeys = (line) => JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(line)).reverse()));

test.each([
  ['a byte-order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['no final line break', (text) => text.trim()],
  ['a half-written last line', (text) => `${text}{"type":"user","message":{"content":"tor`],
  ['blank and foreign lines', (text) => text.replaceAll('\n', '\n\nnull\n[1]\nnot json\n{"type":"new-kind"}\n')],
  [
    'spaces after its colons',
    (text) => withLines(text, (line) => JSON.stringify(JSON.parse(line), null, 1).replaceAll('\n', '')),
  ],
  ['its fields in another order', (text) => withLines(text, reversedKeys)],
  ['every line twice', (text) => text + text],
])('reads a transcript with %s like a clean one', async (_, vary) => {
  const box = await scratch();
  const copy = { toolUseResult: { stdout: 'x'.repeat(5000) } };
  const session = trapSession().call('Bash', { command: 'ls' }, 'Exit code 2', true, copy);
  expect(await turnsOf(box.write('varied.jsonl', vary(session.text())))).toEqual(await turnsOf(session));
});

test('reads a line wherever in it the type stands', async () => {
  const session = transcript();
  for (let length = 0; length < 500; length++)
    session.line({ slug: 'x'.repeat(length), type: 'user', message: { content: 'Hi' } });
  expect(await turnsOf(session)).toHaveLength(500);
});

test('pairs a result that was written before its call, and keeps a call that never got one', async () => {
  const session = transcript()
    .user('Go on.')
    .result('early', 'Exit code 1', true)
    .use('early', 'Bash', { command: 'first' })
    .use('lost', 'Bash', { command: 'second' })
    .user('And now?');
  expect((await turnsOf(session)).flatMap(({ call }) => call ?? [])).toEqual([
    { tool: 'Bash', input: 'first', failed: true },
    { tool: 'Bash', input: 'second', failed: false },
  ]);
});

test('reads on past a line of many megabytes', async () => {
  const session = transcript().user('Go on.').call('Read', { file_path: 'a' }, '가'.repeat(4_000_000));
  const turns = await turnsOf(session.call('Read', { file_path: 'b' }, 'x'.repeat(34_000_000)).assistant('Done.'));
  expect(turns.map(({ text, call }) => call?.input ?? text)).toEqual(['Go on.', 'a', 'Done.', 'b']);
});

test('survives any value in any field, and still reads the sound lines', async () => {
  const box = await scratch();
  const junk = fc.jsonValue({ maxDepth: 2 });
  const or = (...usual) => fc.oneof(fc.constantFrom(...usual), junk);
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const block = some({
    type: or('text', 'tool_use', 'tool_result'),
    name: or('Bash', 'Agent', 'AskUserQuestion', 'MultiEdit'),
    input: fc.oneof(junk, some({ command: junk, edits: junk })),
    ...{ text: junk, content: junk, id: or('a'), tool_use_id: or('a'), is_error: junk },
  });
  const line = some({
    type: or('user', 'assistant', 'attachment'),
    message: fc.record({ content: fc.oneof(junk, fc.array(block)) }),
    toolUseResult: some({ answers: junk, agentId: junk }),
    cwd: junk,
    timestamp: fc.oneof(junk, fc.constantFrom('+275760-09-13T00:00:00Z', '0')),
    ...{ sessionId: junk, attachment: junk, origin: junk },
  });
  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 5 }), async (lines) => {
      const { slices } = await capture(box, transcript({ lines }).user('Still here.'));
      expect(slices.flatMap((file) => said(readSlice(box, file).turns, 'user'))).toContain('Still here.');
    }),
    { seed: 1, endOnFailure: true },
  );
});

test('says why a file gave no slice', async () => {
  const box = await scratch();
  expect(await capture(box, box.write('empty.jsonl', ''))).toMatchObject({ skipped: 'It holds no conversation.' });
  expect(await capture(box, box.project)).toMatchObject({
    skipped: expect.stringContaining('EISDIR'),
    unreadable: true,
  });
  expect(fs.existsSync(`${box.folder}/raw`)).toBe(false);
});

const SUMMARISE = 'Extract the lessons from this session transcript.\n\nUser: hi\nAssistant: hello';

test.each([
  ["Casebook's own", transcript().user(`${OWN_PROMPT}\n…`)],
  ["claude-mem's", transcript({ cwd: '/home/dev/.claude-mem/observer-sessions' }).user('Go on.')],
  ["an unknown memory tool's", transcript().user(SUMMARISE, { entrypoint: 'sdk-cli' })],
])('skips %s run', async (_, session) => {
  const result = await capture(await scratch(), session.assistant('{"lessons":[]}'));
  expect(result).toMatchObject({ slices: [], skipped: expect.stringContaining('memory tool') });
});

test.each([
  ['a person who pastes a conversation', transcript().user(SUMMARISE, { entrypoint: 'cli' })],
  ['an ordinary `claude -p`', transcript().user('Fix the memory leak in session.ts', { entrypoint: 'sdk-cli' })],
])('captures %s', async (_, session) => {
  expect(await turnsOf(session)).toHaveLength(1);
});
