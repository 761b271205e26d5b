import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { releaseHeld, takeOver } from '../../../src/distill/queue/actions';
import { chosenDevice } from '../../../src/distill/queue/devices';
import { dropSnapshot, readSnapshot } from '../../../src/distill/queue/snapshot';
import { queueStatus } from '../../../src/distill/queue/status';
import { runQueue } from '../../../src/distill/runner/run';
import { configure, openMachine } from '../../../src/machine/machine';
import { spentToday } from '../../../src/models/ledger';
import { openWritableVaultFolder } from '../../../src/vault/writer';
import { addSlice, answerTraps, numbers, queueBox, trapsIn } from '../queue-support';

/** A conversation that no device captured, long enough ago to have gone quiet. */
function drop(box, number) {
  const file = addSlice(box, number, { arrival: 'dropped', device: undefined });
  const quiet = new Date(Date.now() - 3_600_000);
  fs.utimesSync(path.join(box.folder, file), quiet, quiet);
}

/** Another machine with the same vault, as a sync tool would give it. */
function secondDevice(box) {
  const machine = openMachine({ ...box.env, CASEBOOK_HOME: path.join(box.root, 'laptop') });
  configure(machine, { ...box.machine().config, device: 'laptop' });
  return openWritableVaultFolder(machine);
}

describe('order', () => {
  it('takes saved slices first, then live ones, and the oldest first among equals', async () => {
    const box = await queueBox();
    ['backfill', 'imported', 'live', 'live', 'saved'].forEach((arrival, at) => addSlice(box, at + 1, { arrival }));
    await runQueue(box.vaultFolder(), { explicit: true });
    expect(box.sent()).toEqual([5, 3, 4, 2, 1]);
  });

  it('lets a live slice overtake a backfill, and charges it to the day', async () => {
    const box = await queueBox();
    const only = numbers(3).map((number) => addSlice(box, number, { arrival: 'backfill' }));
    let turnedAway;
    box.api.answer = async (body) => {
      if (trapsIn(body)[0] === 1) {
        addSlice(box, 9);
        turnedAway = await runQueue(box.vaultFolder());
      }
      return answerTraps(body);
    };
    const progress = [];
    await runQueue(box.vaultFolder(), { only, backfillBudget: 1, onProgress: (...step) => progress.push(step) });
    expect(turnedAway.busy).toBe(true);
    expect(box.sent()).toEqual([1, 9, 2, 3]);
    expect(spentToday(box.machine())).toBeCloseTo(0.003, 6);
    expect(progress.at(-1)).toEqual([4, 4]);
  });

  it('strands no slice that arrives while the holder of the lock is finishing', async () => {
    const box = await queueBox();
    addSlice(box, 1);
    const vaultFolder = box.vaultFolder();
    const { update } = vaultFolder.writer;
    let turnedAway;
    vaultFolder.writer.update = async (file, change) => {
      if (!turnedAway && !file.startsWith('notes/') && (await queueStatus(box.vaultFolder())).waiting.length === 0) {
        addSlice(box, 2);
        turnedAway = await runQueue(box.vaultFolder());
      }
      return update(file, change);
    };
    await runQueue(vaultFolder);
    expect(turnedAway.busy).toBe(true);
    expect(box.sent()).toEqual([1, 2]);
  });

  it('makes a run that the user asked for wait its turn', async () => {
    const box = await queueBox();
    addSlice(box, 1);
    addSlice(box, 2, { arrival: 'backfill' });
    let asked;
    box.api.answer = (body) => ((asked ??= runQueue(box.vaultFolder(), { explicit: true })), answerTraps(body));
    await runQueue(box.vaultFolder());
    expect(await asked).toMatchObject({ busy: false, waiting: 0 });
    expect(box.sent()).toEqual([1, 2]);
  });
});

describe('a bulk arrival', () => {
  it('waits for the go-ahead with an estimate, while live slices and later single files go on', async () => {
    const box = await queueBox();
    numbers(25).forEach((number) => drop(box, number));
    addSlice(box, 30);
    await runQueue(box.vaultFolder());
    drop(box, 31);
    await runQueue(box.vaultFolder());
    expect(box.sent()).toEqual([30, 31]);
    const [held] = (await queueStatus(box.vaultFolder())).waiting;
    expect(held).toMatchObject({ on: 'go-ahead', count: 25, message: expect.stringMatching(/about \$0\.\d\d/) });

    expect(await releaseHeld(box.vaultFolder())).toBe(25);
    expect((await runQueue(box.vaultFolder())).waiting).toBe(0);
  });

  it('of past sessions stops at its own budget, is not carried on unasked, and resumes', async () => {
    const box = await queueBox({ dailyBudget: 0 });
    numbers(8).forEach((number) => addSlice(box, number, { arrival: 'backfill' }));
    const first = await runQueue(box.vaultFolder(), { backfillBudget: 0.02 });
    expect(first.stopped.reason).toBe('cap');
    expect(first.spent).toBeGreaterThan(0);
    expect(first.spent).toBeLessThanOrEqual(0.02);
    configure(box.machine(), { dailyBudget: 1 });
    expect((await runQueue(box.vaultFolder())).outcomes).toEqual([]);
    await runQueue(box.vaultFolder(), { backfillBudget: 1 });
    expect(box.sent()).toEqual(numbers(8));
  });
});

describe('two devices', () => {
  it('each pay for their own slices, and only the chosen one for dropped files', async () => {
    const box = await queueBox();
    const laptop = secondDevice(box);
    await runQueue(box.vaultFolder());
    addSlice(box, 1);
    addSlice(box, 2, { device: 'laptop' });
    drop(box, 3);
    await runQueue(laptop);
    expect(box.sent()).toEqual([2]);
    expect((await queueStatus(laptop)).waiting).toMatchObject([{ on: 'other-device', count: 2 }]);
    await runQueue(box.vaultFolder());
    await runQueue(laptop, { explicit: true });
    expect(box.sent()).toEqual([2, 1, 3]);
  });

  it('change places on a take-over, which leaves later slices with the device that captures them', async () => {
    const box = await queueBox();
    const laptop = secondDevice(box);
    await runQueue(box.vaultFolder());
    addSlice(box, 1);
    await takeOver(laptop);
    drop(box, 2);
    addSlice(box, 3);
    await runQueue(box.vaultFolder());
    expect(box.sent()).toEqual([3]);
    await runQueue(laptop);
    expect(box.sent()).toEqual([3, 1, 2]);
    expect(chosenDevice(box.vaultFolder())).toBe('laptop');
  });

  it('each take the files dropped there when git does not carry raw/', async () => {
    const box = await queueBox();
    await runQueue(box.vaultFolder());
    const laptop = secondDevice(box);
    configure(laptop.machine, { remote: path.join(box.root, 'remote.git') });
    drop(box, 1);
    await runQueue(laptop);
    expect(box.sent()).toEqual([1]);
  });
});

it('has the same status from a snapshot as from the records while sources wait', async () => {
  const box = await queueBox();
  for (const number of numbers(3)) addSlice(box, number);
  addSlice(box, 7, { device: 'laptop' });
  await runQueue(box.vaultFolder(), { budget: 0 });
  expect((await readSnapshot(box.vaultFolder())).open).toHaveLength(4);
  const remembered = await queueStatus(box.vaultFolder());
  dropSnapshot(box.vaultFolder());
  expect(remembered.waiting.map(({ count }) => count)).toEqual([3, 1]);
  expect(remembered).toEqual(await queueStatus(box.vaultFolder()));
  await runQueue(box.vaultFolder(), { explicit: true });
  expect(box.sent()).toHaveLength(4);
});

describe('an empty queue', () => {
  async function finished() {
    const box = await queueBox();
    const slice = addSlice(box, 1);
    addSlice(box, 2, { turns: [{ speaker: 'assistant', text: 'Hello.' }] });
    await runQueue(box.vaultFolder());
    expect(await readSnapshot(box.vaultFolder())).toBeDefined();
    return { box, slice };
  }

  it('has the same status as when every record is read', async () => {
    const { box } = await finished();
    const remembered = await queueStatus(box.vaultFolder());
    dropSnapshot(box.vaultFolder());
    expect(remembered.recent).toHaveLength(2);
    expect(remembered).toEqual(await queueStatus(box.vaultFolder()));
  });

  it('takes up a new source, and one that was edited in place', async () => {
    const { box, slice } = await finished();
    addSlice(box, 3);
    expect((await queueStatus(box.vaultFolder())).waiting).toMatchObject([{ count: 1 }]);
    await runQueue(box.vaultFolder());
    fs.writeFileSync(path.join(box.folder, slice), box.read(addSlice(box, 4)).replaceAll('(trap 4)', '(trap 5)'));
    await runQueue(box.vaultFolder(), { explicit: true });
    expect(box.sent()).toEqual(expect.arrayContaining([3, 4, 5]));
  });

  it("notices a slice that arrives in an old day's folder, and a run takes one that was edited there", async () => {
    const { box } = await finished();
    const moveTo = (day, number) => {
      const slice = path.join(box.folder, addSlice(box, number));
      const moved = box.write(path.join(box.folder, `raw/2020-01-${day}/${number}.md`), fs.readFileSync(slice, 'utf8'));
      fs.rmSync(slice);
      return moved;
    };
    const [oldest] = numbers(9).map((number) => moveTo(10 + number, 10 + number));
    await runQueue(box.vaultFolder());
    moveTo(11, 30);
    expect((await queueStatus(box.vaultFolder())).waiting).toMatchObject([{ count: 1 }]);
    await runQueue(box.vaultFolder());
    fs.writeFileSync(oldest, fs.readFileSync(oldest, 'utf8').replaceAll('(trap 11)', '(trap 31)'));
    await runQueue(box.vaultFolder(), { explicit: true });
    expect(box.sent().slice(-2)).toEqual([30, 31]);
  });

  it('lets a forced run read what a gate turned away', async () => {
    const { box } = await finished();
    const { outcomes } = await runQueue(box.vaultFolder(), { explicit: true, force: true });
    expect(outcomes).toHaveLength(1);
  });
});
