// A slice is named after the first words of its prompt, which must stay where the slice is.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { runQueue } from '../../src/distill/runner/run';
import { addSlice, trapTurns } from '../distill/queue-support';
import { git, twoMachines } from './machines';

/** Teaches the first trap, from a slice whose name has `words`. */
async function learnFrom(machine, number, words) {
  const added = addSlice(machine, number, { turns: [...trapTurns(1), { speaker: 'user', text: `Thanks ${number}.` }] });
  const named = `raw/2027-01-01/2027-01-01-0900-${words}-abcdefg${number}`;
  fs.renameSync(machine.file(added), machine.file(`${named}.md`));
  await runQueue(machine.vaultFolder(), { explicit: true });
  return named;
}

async function expectSettled(...machines) {
  for (const machine of machines) {
    expect(await machine.sync()).toMatchObject({ pulled: [], pushed: [], conflicts: [] });
    const [hub, ...copies] = machine.list('projects');
    expect(copies).toEqual([]);
    // A line that was taken for the user's own would stand above the list.
    expect(machine.read(hub).split('## Lessons')[0]).not.toContain('raw/');
  }
}

test('no word of it reaches the remote, and each machine keeps the links to its own', { timeout: 60_000 }, async () => {
  const { a, b, converge } = await twoMachines();
  const first = await learnFrom(a, 1, 'fire-zebulon');
  await converge();
  const second = await learnFrom(b, 2, '해고-통지');
  const [note] = a.list('notes');
  a.edit(note, '**Cause:** ', '**Cause:** Sadly, ');
  await converge();

  expect(git(a, a.remote, 'log', '-p', 'casebook')).not.toMatch(/zebulon|해고/);
  expect(await a.lessons()).toMatchObject([{ sources: [first, 'raw/2027-01-01/2027-01-01-0900-abcdefg2'] }]);
  expect(await b.lessons()).toMatchObject([{ sources: ['raw/2027-01-01/2027-01-01-0900-abcdefg1', second] }]);
  expect(b.read(note)).toContain('Sadly');
  await expectSettled(a, b);
});

test('a machine that syncs its slices sends whole links, also to one that does not', { timeout: 60_000 }, async () => {
  const { a, b, converge } = await twoMachines({ syncRaw: true });
  const first = await learnFrom(a, 1, 'fire-zebulon');
  await converge();
  b.edit(b.list('notes')[0], '**Cause:** ', '**Cause:** Sadly, ');
  await converge();
  await converge();

  for (const machine of [a, b]) expect(await machine.lessons()).toMatchObject([{ sources: [first] }]);
  await expectSettled(a, b);
});
