import fs from 'node:fs';
import fc from 'fast-check';
import { afterEach, expect, it, vi } from 'vitest';
import { statePath } from '../../src/machine/machine';
import { openBudget } from '../../src/models/budget';
import { callsOn, reserve, spendByDay, spentToday, todayMeter } from '../../src/models/ledger';
import { dollars } from '../../src/models/prices';
import { localDay } from '../../src/text/dates';
import { scratch } from '../support/scratch';
import { FIXED_USAGE, stopped } from '../support/scripted-api';
import { ask } from './support';

const CALL = { stage: 'extract', model: 'claude-sonnet-5-6', cost: 0.1 };
const todaysFile = (box) => statePath(box.machine(), 'ledger', `${localDay()}.jsonl`);

async function fixedPriceBox(options) {
  const box = await scratch(options);
  box.api.usage = FIXED_USAGE;
  return box;
}

afterEach(() => vi.useRealTimers());

it("records each call's model, source, tokens and cost", async () => {
  const box = await fixedPriceBox();
  box.api.answer = () => '{"lessons":[]}';
  await ask(box, {}, { source: 'abc' });
  await ask(box, { stage: 'triage' });
  expect(callsOn(box.machine(), localDay())).toMatchObject([
    { model: 'claude-sonnet-5-6', source: 'abc', inputTokens: 1000, outputTokens: 100, cost: expect.closeTo(0.003, 6) },
    { model: 'claude-haiku-5-5', outcome: 'ok', cost: expect.closeTo(0.00015, 6) },
  ]);
});

it('has reserved the cost by the time that the request arrives', async () => {
  const box = await fixedPriceBox();
  let reserved;
  box.api.answer = () => ((reserved = spentToday(box.machine())), '{"lessons":[]}');
  await ask(box);
  expect(reserved).toBeGreaterThan(0.08);
  expect(spentToday(box.machine())).toBeCloseTo(0.003, 6);
});

it('holds the cap when many calls start at once', async () => {
  const box = await fixedPriceBox({ config: { dailyBudget: 0.2 } });
  let most = 0;
  box.api.answer = () => ((most = Math.max(most, spentToday(box.machine()))), '{"lessons":[]}');
  const results = await Promise.allSettled(Array.from({ length: 30 }, () => ask(box)));
  expect(most).toBeLessThanOrEqual(0.2);
  expect(results.filter(({ reason }) => reason?.code === 'cap')).toHaveLength(30 - box.api.requests.length);
  expect(box.api.requests.length).toBeGreaterThan(1);
});

it('gives a reply only the room that is left, and blames the cap if that cuts it off', async () => {
  const box = await fixedPriceBox({ config: { dailyBudget: 0.02 } });
  box.api.answer = () => stopped('max_tokens');
  await expect(ask(box)).rejects.toMatchObject({ code: 'cap' });
  expect(box.api.requests[0].body.max_tokens).toBeLessThan(2000);
});

it("keeps a backfill's spending visible but out of the day's cap", async () => {
  const box = await fixedPriceBox({ config: { dailyBudget: 0 } });
  box.api.answer = () => '{"lessons":[]}';
  await ask(box, {}, { budget: openBudget(1, true) });
  expect(spentToday(box.machine())).toBe(0);
  expect(spendByDay(box.machine())).toEqual([{ day: localDay(), calls: 1, cost: expect.closeTo(0.003, 6) }]);
});

it('counts a call at its reservation when its end was torn off', async () => {
  const box = await fixedPriceBox();
  reserve(box.machine(), CALL)({ outcome: 'ok', cost: 0.01 });
  fs.truncateSync(todaysFile(box), fs.statSync(todaysFile(box)).size - 5);
  reserve(box.machine(), CALL)({ outcome: 'ok', cost: 0.02 });
  expect(spentToday(box.machine())).toBeCloseTo(0.12);
});

it('never counts less than the intact lines, whatever else is in the file', async () => {
  const box = await fixedPriceBox();
  const odd = fc.record({ id: fc.string(), cost: fc.jsonValue() }).map((line) => JSON.stringify(line));
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.json(), odd)), (lines) => {
      box.write(todaysFile(box), lines.join('\n'));
      reserve(box.machine(), CALL);
      expect(spentToday(box.machine())).toBeGreaterThanOrEqual(0.1);
    }),
    { seed: 1 },
  );
});

it('refuses a ledger of a newer format, and makes no call', async () => {
  const box = await fixedPriceBox();
  box.write(todaysFile(box), { format: 2, id: 'a', cents: 100 });
  await expect(ask(box)).rejects.toMatchObject({ code: 'newer-format' });
  expect(box.api.requests).toEqual([]);
});

it("finds a day's spending again when the clock jumps away and back", async () => {
  const machine = (await fixedPriceBox()).machine();
  vi.setSystemTime('2027-03-01T12:00');
  const settle = reserve(machine, CALL);
  vi.setSystemTime('2031-01-01T12:00');
  settle({ outcome: 'ok', cost: 0.05 });
  expect(spentToday(machine)).toBe(0);
  vi.setSystemTime('2027-03-01T12:05');
  expect(spentToday(machine)).toBe(0.05);
});

it("shows the same cents for today's spending as for the day's total", async () => {
  const machine = (await fixedPriceBox()).machine();
  for (const cost of [0.003, 0.003, 0.003, 0.003, 0.003]) reserve(machine, CALL)({ outcome: 'ok', cost });
  expect(dollars(spentToday(machine))).toBe(dollars(spendByDay(machine)[0].cost));
});

it('goes on counting against the cap when the ledger is deleted during a run', async () => {
  const box = await fixedPriceBox();
  const spent = todayMeter(box.machine());
  for (let call = 0; call < 3; call++) reserve(box.machine(), CALL);
  spent();
  fs.rmSync(todaysFile(box));
  reserve(box.machine(), CALL);
  expect(spent()).toBeCloseTo(0.4);
});
