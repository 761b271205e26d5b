import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { OWN_PROMPT } from '../../../src/capture/privacy/memory-run';
import { retryParked } from '../../../src/distill/queue/actions';
import { queueStatus } from '../../../src/distill/queue/status';
import { runQueue } from '../../../src/distill/runner/run';
import { configure, statePath } from '../../../src/machine/machine';
import { listProblems } from '../../../src/machine/problems';
import { spendByDay, spentToday } from '../../../src/models/ledger';
import { openNoteStore } from '../../../src/notes/note-store';
import { contentHash } from '../../../src/text/hash';
import { DUMMY_KEY, filesUnder } from '../../support/sandbox';
import { httpError, never, requestText, schemaOf } from '../../support/scripted-api';
import { fakeClient } from '../../models/support';
import { addSlice, answerTraps, numbers, queueBox, trap, trapsIn, trapTurns } from '../queue-support';

const SMALL_TALK = [{ speaker: 'assistant', text: 'Hello. What shall we do?' }];

const later = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);
const waitingOn = async (box) =>
  Object.fromEntries((await queueStatus(box.vaultFolder())).waiting.map((group) => [group.on, group.count]));

afterEach(() => vi.useRealTimers());

it('turns a slice into a note, refreshes the digests, and shows the lesson in status', async () => {
  const box = await queueBox({ triage: true });
  const slice = addSlice(box, 1);
  const outcome = { path: slice, lessons: [{ title: trap(1).title, status: 'active' }] };
  expect(await runQueue(box.vaultFolder())).toMatchObject({ outcomes: [outcome], failures: [], waiting: 0 });
  expect(box.read(box.list('projects')[0])).toContain(trap(1).title);
  expect(await queueStatus(box.vaultFolder())).toMatchObject({ waiting: [], recent: [outcome] });
});

describe('dedup', () => {
  it('never sends a source twice: not a copy, not by force, not after the cache is lost', async () => {
    const box = await queueBox();
    const slice = addSlice(box, 1);
    fs.copyFileSync(path.join(box.folder, slice), path.join(box.folder, 'raw/copy.md'));
    await runQueue(box.vaultFolder(), { explicit: true });
    const { home } = box.machine();
    for (const name of fs.readdirSync(home))
      if (name !== 'config.json') fs.rmSync(path.join(home, name), { recursive: true });
    await runQueue(box.vaultFolder(), { explicit: true, force: true });
    expect(box.sent()).toEqual([1]);
    expect((await queueStatus(box.vaultFolder())).skipped).toMatchObject([
      { reason: expect.stringMatching(/same text/) },
    ]);
  });

  it('counts each of twelve sessions that have the very same text, for one call', async () => {
    const box = await queueBox();
    for (const number of numbers(12)) addSlice(box, number, { turns: trapTurns(1) });
    fs.copyFileSync(path.join(box.folder, addSlice(box, 5, { turns: trapTurns(1) })), `${box.folder}/raw/copy.md`);
    await runQueue(box.vaultFolder());
    await runQueue(box.vaultFolder());
    expect(box.sent()).toEqual([1]);
    expect((await openNoteStore(box.vaultFolder())).lessons).toMatchObject([{ seen: 12, sources: { length: 12 } }]);
  });

  it('stops reporting a rate limit once the endpoint answers again, however badly', async () => {
    const box = await queueBox();
    addSlice(box, 1);
    for (const answer of [httpError(429, 'rate_limit_error', 'slow', { 'retry-after': '60' }), 'Not JSON.']) {
      box.api.answer = () => answer;
      await runQueue(box.vaultFolder(), { explicit: true });
    }
    expect(listProblems(box.machine())).toEqual([]);
  });

  it('takes an empty reply as success', async () => {
    const box = await queueBox();
    addSlice(box, 1);
    box.api.answer = () => '{"lessons":[]}';
    await runQueue(box.vaultFolder());
    expect(await runQueue(box.vaultFolder(), { explicit: true })).toMatchObject({ waiting: 0, failures: [] });
    expect(box.sent()).toEqual([1]);
  });

  it('says why a source was skipped, and sends it once when forced', async () => {
    const box = await queueBox();
    const slice = addSlice(box, 1, { turns: SMALL_TALK });
    await runQueue(box.vaultFolder(), { explicit: true });
    expect(box.api.requests).toEqual([]);
    expect((await queueStatus(box.vaultFolder())).skipped).toMatchObject([
      { path: slice, reason: expect.stringMatching(/Routine/) },
    ]);
    await runQueue(box.vaultFolder(), { explicit: true, force: true });
    await runQueue(box.vaultFolder(), { explicit: true, force: true });
    expect(box.api.requests).toHaveLength(1);
  });

  it('does not pay for triage again when extraction failed', async () => {
    const box = await queueBox({ triage: true });
    addSlice(box, 1);
    box.api.answer = (body) => (schemaOf(body).properties.lessons ? 'not JSON' : answerTraps(body));
    await runQueue(box.vaultFolder());
    box.api.answer = answerTraps;
    await runQueue(box.vaultFolder(), { explicit: true });
    expect(box.api.requests.map(({ body }) => body.model.split('-')[1])).toEqual(['haiku', 'sonnet', 'sonnet']);
    expect(filesUnder(statePath(box.machine(), 'queue', 'unfinished'))).toEqual([]);
  });

  it("skips a transcript of the extractor's own, even when it was saved", async () => {
    const box = await queueBox();
    addSlice(box, 1, { arrival: 'saved', turns: [{ speaker: 'user', text: OWN_PROMPT }, ...trapTurns(1)] });
    addSlice(box, 2, { project: statePath(box.machine(), 'extractor') });
    expect((await runQueue(box.vaultFolder())).outcomes.map(({ skipped }) => skipped)).toEqual(Array(2).fill('ownRun'));
    expect(box.api.requests).toEqual([]);
  });
});

describe('a source that fails', () => {
  it('writes nothing, backs off, is parked after three attempts, and can be retried', async () => {
    const box = await queueBox();
    const slice = addSlice(box, 1);
    addSlice(box, 2);
    box.api.answer = (body) => (trapsIn(body)[0] === 1 ? 'You have hit a rate limit.' : answerTraps(body));
    for (const minutes of [0, 1, 10, 1, 90, 10_000]) {
      later(minutes);
      await runQueue(box.vaultFolder());
    }
    expect(box.sent()).toEqual([1, 2, 1, 1]);
    expect(box.list('notes')).toHaveLength(1);
    expect((await queueStatus(box.vaultFolder())).parked).toMatchObject([{ path: slice, code: 'bad-reply' }]);

    box.api.answer = answerTraps;
    expect(await retryParked(box.vaultFolder())).toBe(1);
    expect((await runQueue(box.vaultFolder())).waiting).toBe(0);
  });

  it('is not held up by a failure that a wrong clock dated years ahead', async () => {
    const box = await queueBox();
    addSlice(box, 1);
    addSlice(box, 2);
    later(5_000_000);
    box.api.answer = (body) => (trapsIn(body)[0] === 1 ? 'not JSON' : httpError(401, 'authentication_error'));
    await runQueue(box.vaultFolder());
    vi.useRealTimers();
    box.api.answer = answerTraps;
    expect((await runQueue(box.vaultFolder())).waiting).toBe(0);
  });

  it('cannot block the others by making the endpoint fail', async () => {
    const box = await queueBox();
    numbers(2).forEach((number) => addSlice(box, number));
    box.api.answer = (body) => (trapsIn(body)[0] === 1 ? httpError(403, 'permission_error') : answerTraps(body));
    for (const minutes of [0, 61, 61]) {
      later(minutes);
      await runQueue(box.vaultFolder());
    }
    expect(box.list('notes')).toHaveLength(1);
  });
});

it('sends a source in smaller parts after a request that was too long', async () => {
  const box = await queueBox();
  const prose = (number) => ({ speaker: 'user', text: `${trap(number).error} ${`${trap(number).cause} `.repeat(15)}` });
  addSlice(box, 1, { arrival: 'saved', turns: numbers(80).map(prose) });
  const tooLong = httpError(400, 'invalid_request_error', 'prompt is too long');
  box.api.answer = (body) => (requestText(body).length > 60_000 ? tooLong : '{"lessons":[]}');
  expect((await runQueue(box.vaultFolder())).failures).toMatchObject([{ code: 'too-long' }]);
  expect((await runQueue(box.vaultFolder(), { explicit: true })).waiting).toBe(0);
});

it('does not send a slice whose project was excluded after it was captured', async () => {
  const box = await queueBox({ exclude: ['example.com/shop'] });
  const slice = addSlice(box, 1);
  await runQueue(box.vaultFolder(), { explicit: true, force: true });
  expect(box.sent()).toEqual([]);
  expect((await queueStatus(box.vaultFolder())).skipped).toMatchObject([
    { path: slice, reason: 'Its project is excluded.' },
  ]);
});

it('takes a skipped slice again when it is saved during the same run', async () => {
  const box = await queueBox();
  addSlice(box, 1, { turns: SMALL_TALK });
  addSlice(box, 2);
  box.api.answer = async (body) => {
    if (trapsIn(body)[0] === 2) addSlice(box, 1, { turns: SMALL_TALK, arrival: 'saved' });
    await runQueue(box.vaultFolder());
    return '{"lessons":[]}';
  };
  await runQueue(box.vaultFolder());
  expect(box.api.requests.map(({ body }) => requestText(body).includes('What shall we do?'))).toEqual([false, true]);
});

describe('a failure of the service', () => {
  it('ends as soon as the user brings another key', async () => {
    const box = await queueBox();
    addSlice(box, 1);
    box.api.answer = () => httpError(401, 'authentication_error');
    await runQueue(box.vaultFolder());
    box.api.answer = answerTraps;
    expect((await runQueue(box.vaultFolder(), { apiKey: 'another-dummy-key' })).waiting).toBe(0);
  });

  it('stops at the first 401, tells the user, and goes on by itself later', async () => {
    const box = await queueBox();
    numbers(3).forEach((number) => addSlice(box, number));
    box.api.answer = () => httpError(401, 'authentication_error');
    expect(await runQueue(box.vaultFolder())).toMatchObject({ stopped: { reason: 'bad-key' }, waiting: 3 });
    await runQueue(box.vaultFolder());
    expect(box.api.requests).toHaveLength(1);
    expect(listProblems(box.machine())).toMatchObject([{ message: expect.stringMatching(/key was not accepted/) }]);

    box.api.answer = answerTraps;
    later(2);
    expect((await runQueue(box.vaultFolder())).waiting).toBe(0);
    expect(listProblems(box.machine())).toEqual([]);
  });

  it('stops after three time-outs in a row', async () => {
    const box = await queueBox({ timeoutSeconds: 0.2 });
    numbers(10).forEach((number) => addSlice(box, number));
    box.api.answer = never;
    const { stopped, failures, waiting } = await runQueue(box.vaultFolder(), { explicit: true });
    expect([stopped.reason, failures.length, waiting]).toEqual(['timeout', 3, 10]);
  });

  it.skipIf(process.platform === 'win32')('pauses at a usage limit, and uses up no attempts', async () => {
    const box = await queueBox({ backend: 'cli', payer: 'subscription' });
    const result = { is_error: true, api_error: 'usage_limit_reached', result: 'limit · resets 3pm' };
    configure(box.machine(), { claudePath: fakeClient(box, `console.log(${JSON.stringify(JSON.stringify(result))})`) });
    numbers(2).forEach((number) => addSlice(box, number));
    for (const minutes of [0, 5, 61, 61, 61, 61, 61, 61]) {
      later(minutes);
      await runQueue(box.vaultFolder());
    }
    expect(spendByDay(box.machine()).reduce((sum, { calls }) => sum + calls, 0)).toBe(7);
    expect(await queueStatus(box.vaultFolder())).toMatchObject({
      parked: [],
      waiting: [{ on: 'usage-limit', count: 2, message: expect.stringContaining('resets 3pm') }],
    });
  });

  it('tells the user of a backlog of days', async () => {
    const box = await queueBox({ dailyBudget: 0 });
    addSlice(box, 1);
    await runQueue(box.vaultFolder());
    expect(listProblems(box.machine())).toEqual([]);
    later(3 * 24 * 60);
    await runQueue(box.vaultFolder());
    expect(listProblems(box.machine())).toMatchObject([{ area: 'backlog' }]);
  });
});

describe('who pays, and how much', () => {
  it('waits on the cap, says so, and goes on the next day', async () => {
    const box = await queueBox({ dailyBudget: 0.02 });
    numbers(6).forEach((number) => addSlice(box, number));
    expect(await runQueue(box.vaultFolder())).toMatchObject({ stopped: { reason: 'cap' }, failures: [] });
    expect(spentToday(box.machine())).toBeLessThanOrEqual(0.02);
    expect(await waitingOn(box)).toEqual({ cap: 6 - box.sent().length });
    later(24 * 60);
    await runQueue(box.vaultFolder());
    expect(box.sent()).toEqual(numbers(6));
  });

  it("leaves slices for Obsidian when the session's key is not the pinned one", async () => {
    const box = await queueBox();
    addSlice(box, 1);
    box.env.ANTHROPIC_API_KEY = 'a-client-key';
    expect((await runQueue(box.vaultFolder())).stopped.reason).toBe('no-key');
    expect(await waitingOn(box)).toEqual({ key: 1 });
    await runQueue(box.vaultFolder(), { apiKey: DUMMY_KEY });
    expect(box.api.requests.map(({ headers }) => headers['x-api-key'])).toEqual([DUMMY_KEY]);
  });

  it('pins the first key that the user brings, and writes it nowhere', async () => {
    const box = await queueBox({ keyFingerprint: '' });
    addSlice(box, 1);
    await runQueue(box.vaultFolder(), { explicit: true });
    expect(box.machine().config.keyFingerprint).toBe(contentHash(DUMMY_KEY));
    expect(filesUnder(box.home).filter((file) => fs.readFileSync(file).includes(DUMMY_KEY))).toEqual([]);
  });

  it('bounds each request, and sends all of a long source', async () => {
    const box = await queueBox({ dailyBudget: 10 });
    const filler = { speaker: 'assistant', text: 'Because of this we chose that, and it works. '.repeat(30) };
    addSlice(box, 1, {
      arrival: 'saved',
      turns: numbers(200).flatMap((number) => [...trapTurns(number), { ...filler, text: `${number} ${filler.text}` }]),
    });
    box.api.answer = () => '{"lessons":[]}';
    await runQueue(box.vaultFolder());
    expect(Math.max(...box.api.requests.map(({ body }) => requestText(body).length))).toBeLessThanOrEqual(120_000);
    expect(new Set(box.sent()).size).toBe(200);
  });
});

it('keeps the reply that is under way when it is stopped, and holds only what was left', async () => {
  const box = await queueBox();
  numbers(2).forEach((number) => addSlice(box, number));
  const stop = new AbortController();
  box.api.answer = (body) => (stop.abort(), answerTraps(body));
  const report = await runQueue(box.vaultFolder(), { signal: stop.signal });
  expect(report).toMatchObject({ stopped: { reason: 'cancelled' }, outcomes: [{ lessons: [{}] }] });

  addSlice(box, 3);
  expect((await runQueue(box.vaultFolder())).spent).toBeCloseTo(report.spent, 6);
  expect(await waitingOn(box)).toEqual({ stopped: 1 });
  await runQueue(box.vaultFolder(), { explicit: true });
  expect(box.sent()).toEqual([1, 3, 2]);
});

it('can be abandoned in the middle of a call, and blames no source for it', async () => {
  const box = await queueBox();
  numbers(2).forEach((number) => addSlice(box, number));
  const cancel = new AbortController();
  box.api.answer = () => (cancel.abort(), never());
  const report = await runQueue(box.vaultFolder(), { explicit: true, signal: cancel.signal, abandon: cancel.signal });
  expect(report).toMatchObject({ stopped: { reason: 'cancelled' }, failures: [] });
  expect(await waitingOn(box)).toEqual({ turn: 2 });
});
