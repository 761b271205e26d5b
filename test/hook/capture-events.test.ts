import fs from 'node:fs';
import { expect, test } from 'vitest';
import { captureQuiet } from '../../src/capture/capture';
import { listPending, markPending } from '../../src/capture/pending';
import { tryLock } from '../../src/machine/lock';
import { configure } from '../../src/machine/machine';
import { listProblems } from '../../src/machine/problems';
import { capture, rawText, said, slicesIn, storedText } from '../capture/slices';
import { transcript, trapSession } from '../capture/transcript-builder';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';

const slash = (name) => ({ command_name: `casebook:${name}`, prompt: `/casebook:${name}` });

test('only marks the transcript at Stop, and cuts the slice at SessionEnd', async () => {
  const box = await scratch();
  const fields = transcript({ cwd: box.project }).user('Why?').assistant('Because.').hookFields(box);
  await box.hook('Stop', fields);
  expect([slicesIn(box).length, listPending(box.machine()).length]).toEqual([0, 1]);
  await box.hook('SessionEnd', fields);
  expect([slicesIn(box).length, listPending(box.machine()).length]).toEqual([1, 0]);
});

test('a trap that an open session got past reaches another session', async () => {
  const box = await scratch({ config: { triage: false } });
  const error = 'heron: queue socket is not listening';
  const lesson = {
    kind: 'gotcha',
    title: 'Run heron with --local',
    quote: error,
    confidence: 'high',
    scope: 'project',
  };
  box.api.answer = () => JSON.stringify({ lessons: [lesson] });
  const session = transcript({ cwd: box.project }).user('Test it.').bash('heron test', error, true);
  await box.hook('Stop', session.bash('heron test --local', 'ok').assistant('Done.').hookFields(box));
  await eventually(() => box.list('projects').map(box.read).join()).toContain(lesson.title);
  expect(listPending(box.machine())).toHaveLength(1);
});

test.each([
  ['a red test that an edit fixed', (session) => session.edit('a.js', 'a', 'b').bash('npm test', 'ok')],
  ['a known trap', (session) => session.bash('npm run test:web', 'ok'), { error: '1 test failed' }],
  ['a failure that still stands', (session) => session],
])('an open session is not cut for %s', async (_, goOn, known = {}) => {
  const box = await scratch();
  box.note('The web tests have their own runner', 'Run `npm run test:web`.', known);
  const session = transcript({ cwd: box.project }).user('Fix it.').bash('npm test', '1 test failed', true);
  await box.hook('Stop', goOn(session).assistant('Done.').hookFields(box));
  await eventually(() => listPending(box.machine())[0].check).toBeUndefined();
  expect([slicesIn(box), listPending(box.machine())[0].due]).toEqual([[], undefined]);
});

test('cuts at each compaction, and goes on from there', async () => {
  const box = await scratch();
  const session = transcript({ cwd: box.project }).user('first');
  await box.hook('PreCompact', session.hookFields(box));
  await box.hook('PreCompact', session.hookFields(box));
  await box.hook('SessionEnd', session.user('first', { isCompactSummary: true }).user('second').hookFields(box));
  expect(
    slicesIn(box)
      .map(({ turns }) => said(turns, 'user'))
      .sort(),
  ).toEqual([['first'], ['second']]);
});

test('keeps a session pending whose final reply had not been written when it ended', async () => {
  const box = await scratch();
  const session = transcript({ cwd: box.project }).user('Why?').assistant('Let me see.');
  const fields = session.hookFields(box);
  markPending(box.machine(), { ...session, transcript: fields.transcript_path, reply: 'Because.' });
  await box.hook('SessionEnd', fields);
  expect(listPending(box.machine())).toHaveLength(1);

  session.assistant('Because.').write(box);
  configure(box.machine(), { quietMinutes: 0 });
  await captureQuiet(box.vaultFolder());
  expect(rawText(box)).toContain('Because.');
});

test('leaves the cut to the runner when another process is capturing', async () => {
  const box = await scratch();
  const release = tryLock(box.machine(), 'capture');
  await box.hook('SessionEnd', trapSession({ cwd: box.project }).hookFields(box));
  expect(listPending(box.machine())).toMatchObject([{ due: true }]);
  release();
  await eventually(() => slicesIn(box)).toHaveLength(1);
});

test('gives twenty sessions that end at once one slice each', async () => {
  const box = await scratch({ config: { dailyBudget: 0 } });
  const sessions = Array.from({ length: 20 }, () => trapSession({ cwd: box.project }));
  await Promise.all(sessions.map((session) => box.hook('SessionEnd', session.hookFields(box))));
  await eventually(() =>
    slicesIn(box)
      .map(({ sessionId }) => sessionId)
      .sort(),
  ).toEqual(sessions.map(({ sessionId }) => sessionId).sort());
});

test('names the cause when the vault is away, and keeps the session', async () => {
  const box = await scratch();
  fs.renameSync(box.vault, `${box.vault} moved`);
  expect(await box.hook('SessionEnd', trapSession({ cwd: box.project }).hookFields(box))).toMatchObject({ code: 0 });
  expect(listProblems(box.machine())).toMatchObject([
    { area: 'capture', message: expect.stringContaining('is not there') },
  ]);
  fs.renameSync(`${box.vault} moved`, box.vault);
  expect(await captureQuiet(box.vaultFolder())).toHaveLength(1);
  expect(listProblems(box.machine())).toEqual([]);
});

test('saves on a phrase from a channel, and lets Claude tell the path', async () => {
  const box = await scratch();
  const session = trapSession({ cwd: box.project });
  const prompt = '<channel source="telegram" chat_id="1">저장해!</channel>';
  const { output, context } = await box.hook('UserPromptSubmit', { ...session.hookFields(box), prompt });
  expect(output.decision).toBeUndefined();
  expect(context).toContain(`Saved to Casebook/${box.list('raw')[0]}`);
  expect(slicesIn(box)).toMatchObject([{ arrival: 'saved' }]);

  session.user(prompt).call('mcp__telegram__reply', { text: 'Saved.' }).assistant('Saved.');
  expect((await capture(box, session)).slices).toEqual([]);
});

test('blocks the slash command with the path, so that it costs no model call', async () => {
  const box = await scratch();
  const { output } = await box.hook('UserPromptExpansion', {
    ...trapSession({ cwd: box.project }).hookFields(box),
    ...slash('save'),
  });
  expect(output).toEqual({
    decision: 'block',
    reason: expect.stringContaining(`Saved to Casebook/${box.list('raw')[0]}\n`),
  });
});

test('promises no notice when a save finds nothing new', async () => {
  const box = await scratch();
  const fields = { ...trapSession({ cwd: box.project }).hookFields(box), ...slash('save') };
  const save = async () => (await box.hook('UserPromptExpansion', fields)).output.reason;
  expect(await save()).toContain('will say what it learned');
  expect(await save()).toMatch(/\nIt had been captured already\. \/casebook:status shows what it taught\.$/);
});

test('captures nothing of a session after its slash command turned it off, and says so on a save', async () => {
  const box = await scratch();
  const fields = trapSession({ cwd: box.project }).hookFields(box);
  expect((await box.hook('UserPromptExpansion', { ...fields, ...slash('off') })).output.decision).toBe('block');
  const { output } = await box.hook('UserPromptExpansion', { ...fields, ...slash('save') });
  expect(output.reason).toBe('Nothing was saved. Capture is off for this session.');
  await box.hook('SessionEnd', fields);
  await box.cli(['import', fields.transcript_path]);
  expect(storedText(box)).not.toContain('__dirname');
});

test('never imports a session that ran with CASEBOOK_DISABLE=1', async () => {
  const box = await scratch();
  const fields = trapSession({ cwd: box.project }).hookFields(box);
  await box.hook('Stop', fields, { env: { CASEBOOK_DISABLE: '1' } });
  await box.cli(['import', fields.transcript_path]);
  expect(storedText(box)).not.toContain('__dirname');
});
