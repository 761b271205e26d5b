import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { captureQuiet, captureTranscripts, NOTHING_NEW } from '../../src/capture/capture';
import { lastCapture } from '../../src/capture/last-capture';
import { listPending, markPending } from '../../src/capture/pending';
import { listProblems } from '../../src/machine/problems';
import { DAY_MS } from '../../src/text/dates';
import { scratch } from '../support/scratch';
import { capture, loseState, rawText, readSlice, repository, said, slicesIn } from './slices';
import { transcript, trapSession } from './transcript-builder';

test('names a slice by its day and time, and records its project, OS and device', async () => {
  const box = await scratch();
  const cwd = repository(box, 'app', 'https://kim:hunter22@example.com/acme/app.git');
  const { slices } = await capture(box, trapSession({ cwd, start: new Date(2026, 3, 10, 18, 48) }));
  expect(slices).toEqual([
    expect.stringMatching(/^raw\/2026-04-10\/2026-04-10-1848-the-build-is-broken-please-fix-it-\w+\.md$/),
  ]);
  const { device } = box.machine().config;
  expect(slicesIn(box)).toMatchObject([{ project: 'example.com/acme/app', os: process.platform, device }]);
  expect(Date.parse(lastCapture(box.machine()))).toBeGreaterThan(Date.now() - 60_000);
});

test('takes the OS of an imported transcript from its paths', async () => {
  const box = await scratch();
  await capture(box, trapSession({ cwd: 'D:\\Work\\App' }), 'imported');
  expect(slicesIn(box)).toMatchObject([{ project: 'd:/work/app', os: 'win32', arrival: 'imported' }]);
});

test('puts every turn in exactly one slice, however a session is cut, forked or forgotten', async () => {
  const box = await scratch();
  const action = fc.constantFrom('prompt', 'reply', 'call', 'result', 'cut', 'cut', 'fork', 'lose state');
  const step = fc.record({ action, pick: fc.nat(), at: fc.nat() });
  let count = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 40 }), async (steps) => {
      fs.rmSync(path.join(box.folder, 'raw'), { recursive: true, force: true });
      const sessions = [transcript().user('Start.')];
      const marks = [];
      const mark = () => marks[marks.push(`mark-${count++}.`) - 1];
      for (const { action, pick, at } of steps) {
        const session = sessions[pick % sessions.length];
        const running = session.lines.at(-1).message.content[0].id;
        if (action === 'cut') await capture(box, session);
        else if (action === 'lose state') loseState(box);
        else if (running) session.result(running, mark(), true);
        else if (action === 'prompt') session.user(mark());
        else if (action === 'call') session.use(`call-${count++}`, 'Bash', { command: 'make' });
        else if (action !== 'fork') session.assistant(mark());
        else {
          const length = 1 + (at % session.lines.length);
          // The client forks between messages, never between a call and its result.
          if (!session.lines[length - 1].message.content[0].id) sessions.push(session.fork(length));
        }
      }
      for (const session of sessions.reverse()) await capture(box, session);
      const texts = slicesIn(box).flatMap(({ turns }) => turns.map(({ text }) => text));
      expect(texts.sort()).toEqual(['Start.', ...marks].sort());
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('does not bring back a slice that the user deleted', async () => {
  const box = await scratch();
  const session = trapSession();
  await capture(box, session);
  fs.rmSync(path.join(box.folder, 'raw'), { recursive: true });
  expect(await capture(box, session, 'backfill')).toMatchObject({ slices: [], skipped: NOTHING_NEW });
});

test('reads from the start when the transcript no longer fits its cursor', async () => {
  const box = await scratch();
  const session = trapSession().user('One more thing.');
  await capture(box, session);
  await capture(box, transcript({ sessionId: session.sessionId }).user('Rewritten.'));
  expect(rawText(box)).toContain('Rewritten.');
});

test('gives each project that a session works in its own slice', async () => {
  const box = await scratch();
  const [first, second] = [repository(box, '외주/app', '/srv/a'), repository(box, '개인/app', '/srv/b')];
  const session = transcript({ cwd: first });
  for (const [cwd, text] of [
    [first, 'a'],
    [second, 'b'],
    [path.join(first, 'deleted/since'), 'c'],
  ]) {
    session.cwd = cwd;
    session.user(text);
  }
  const { slices } = await capture(box, session);
  const [one, other] = slices.map((file) => readSlice(box, file));
  expect([said(one.turns, 'user'), said(other.turns, 'user')]).toEqual([['a', 'c'], ['b']]);
  expect([one.project, other.project]).toEqual([
    expect.stringMatching('외주/app$'),
    expect.stringMatching('개인/app$'),
  ]);
});

test('splits a long session, and a long message, without losing a word', async () => {
  const box = await scratch();
  const words = Array.from({ length: 40_000 }, (_, n) => `word${n}`).join(' ');
  const { slices } = await capture(box, transcript().user(words).assistant('Read.'));
  expect(slices.length).toBeGreaterThan(2);
  expect(Math.max(...slices.map((file) => box.read(file).length))).toBeLessThan(125_000);
  expect(slices.flatMap((file) => said(readSlice(box, file).turns, 'user')).join(' ')).toBe(words);
});

test('reports progress through a batch, goes on past a missing file, and stops when asked', async () => {
  const box = await scratch();
  const files = ['missing.jsonl', ...[1, 2, 3].map(() => trapSession().write(box))];
  const stop = new AbortController();
  const onProgress = (done) => done === 3 && stop.abort();
  const results = await captureTranscripts(box.vaultFolder(), files, {
    arrival: 'imported',
    signal: stop.signal,
    onProgress,
  });
  expect(results.map(({ slices }) => slices.length)).toEqual([0, 1, 1]);
  expect(results[0].unreadable).toBe(true);
});

function pendingSession(box, minutesAgo) {
  const session = trapSession();
  const file = session.write(box);
  markPending(box.machine(), { sessionId: session.sessionId, transcript: file, cwd: session.cwd });
  const time = new Date(Date.now() - minutesAgo * 60_000);
  fs.utimesSync(file, time, time);
  return session.sessionId;
}

test('captures a pending transcript once it has gone quiet, or the clock has gone back', async () => {
  const box = await scratch();
  const [active] = [1, 31, -600].map((minutesAgo) => pendingSession(box, minutesAgo));
  expect(await captureQuiet(box.vaultFolder())).toHaveLength(2);
  expect(listPending(box.machine())).toMatchObject([{ sessionId: active }]);
});

test('never creates a missing vault again, and catches up when it is back', async () => {
  const box = await scratch();
  const vaultFolder = box.vaultFolder();
  pendingSession(box, 31);
  fs.renameSync(box.vault, `${box.vault} moved`);
  await expect(captureQuiet(vaultFolder)).rejects.toMatchObject({ code: 'vault-missing' });
  expect(fs.existsSync(box.vault)).toBe(false);
  fs.renameSync(`${box.vault} moved`, box.vault);
  expect(await captureQuiet(vaultFolder)).toHaveLength(1);
});

test('keeps a session pending when the disk is full', async () => {
  const box = await scratch();
  pendingSession(box, 31);
  const writer = { update: () => Promise.reject(new Error('ENOSPC')) };
  await expect(captureQuiet({ ...box.vaultFolder(), writer })).rejects.toThrow('ENOSPC');
  expect(await captureQuiet(box.vaultFolder())).toHaveLength(1);
});

test('captures a session whose folder this machine cannot even look up', async () => {
  const box = await scratch({ config: { exclude: ['~/clients'] } });
  const cwd = `/home/${'long'.repeat(100)}`;
  await capture(box, box.write('session.jsonl', transcript({ cwd }).user('Hello').text()), 'imported');
  expect(slicesIn(box)).toMatchObject([{ project: cwd }]);
});

test('tells for a day that a live session had a line too long to read', async () => {
  const box = await scratch();
  await capture(
    box,
    transcript()
      .user('Before')
      .assistant('x'.repeat(33 * 2 ** 20))
      .user('After'),
  );
  await capture(box, trapSession());
  expect(listProblems(box.machine())).toMatchObject([{ message: expect.stringContaining('32 MB was left out') }]);

  vi.setSystemTime(Date.now() + 2 * DAY_MS);
  onTestFinished(() => void vi.useRealTimers());
  await capture(box, trapSession());
  expect(listProblems(box.machine())).toEqual([]);
});

test('repeats nothing of a session or its fork, though the clock was years off at one capture', async () => {
  const box = await scratch();
  const session = transcript().user('one');
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime('2001-01-01');
  await capture(box, session);
  vi.useRealTimers();
  await capture(box, session.user('two'));
  await capture(box, session.fork().user('three'));
  expect(
    slicesIn(box)
      .flatMap(({ turns }) => said(turns, 'user'))
      .sort(),
  ).toEqual(['one', 'three', 'two']);
});

test("finds a session's records in the file of any month, even when the clock was far off", async () => {
  const box = await scratch();
  const session = trapSession();
  const [first] = (await capture(box, session)).slices;
  const [records] = box.list('records/captures').map((file) => path.join(box.folder, file));
  fs.renameSync(records, records.replace(/\d{4}-\d\d\.md$/, '2001-01.md'));

  const [second] = (await capture(box, session.user('Now deploy it.').assistant('Deployed.'), 'imported')).slices;
  expect(said(readSlice(box, second).turns, 'user')).toEqual(['Now deploy it.']);
  expect(box.read(first)).toContain(path.basename(second, '.md'));
});
