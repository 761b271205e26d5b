import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { git, twoMachines } from './machines';

async function sharing(count) {
  const machines = await twoMachines();
  for (let at = 0; at < count; at++) machines.a.note(`Rule number${at}`, `Follow rule ${at}.`);
  await machines.converge();
  return machines;
}

describe('notes that disappear together', { timeout: 60_000 }, () => {
  test('stay on the other machine until the user confirms, and then go without a second question', async () => {
    const { a, b, converge } = await sharing(12);
    fs.rmSync(a.file('notes'), { recursive: true });
    await converge();
    expect(b.list('notes')).toHaveLength(12);
    expect((await a.cli(['status'])).stdout).toContain('missing 12 notes');

    await a.cli(['missing', 'deleted']);
    await converge();
    expect(b.list('notes')).toEqual([]);
    expect((await b.cli(['missing'])).stdout).toContain('Nothing is missing');
  });

  test('wait also when the cache is lost, and can be restored from git', async () => {
    const { a, b, converge } = await sharing(3);
    fs.rmSync(a.file('notes'), { recursive: true });
    for (const folder of ['notes', 'cache'])
      fs.rmSync(`${a.machine().home}/${folder}`, { recursive: true, force: true });
    await converge();
    expect(b.list('notes')).toHaveLength(3);
    expect((await a.cli(['missing', 'restore'])).stdout).toBe('Restored 3 files.\n');
    expect(a.list('notes')).toEqual(b.list('notes'));
  });
});

describe('with nobody running sync', { timeout: 60_000 }, () => {
  test('a remembered lesson is pushed, and the start of a session on the other machine pulls it', async () => {
    const { a, b } = await sharing(1);
    await a.cli(['remember', 'The heron queue drains at night', '--global']);
    await vi.waitFor(() => expect(a.pushed().join()).toContain('heron'), 20_000);
    await b.hook('SessionStart', { source: 'startup' });
    await vi.waitFor(() => expect(b.read('knowledge.md')).toContain('heron'), 20_000);
    await b.sync();
  });

  test("a lesson that is deleted at once never enters the remote's history", async () => {
    const { a } = await sharing(1);
    await a.cli(['remember', 'The door opens with marzipan', '--global']);
    fs.rmSync(a.file(a.list('notes').find((file) => file.includes('marzipan'))));
    await a.sync();
    expect(git(a, a.remote, 'log', '-p', 'casebook')).not.toContain('marzipan');
  });

  test('an edit by hand is pushed once a session has taken it in', async () => {
    const { a } = await sharing(1);
    a.note('Ports', 'The API listens on 8080.');
    await a.cli(['reindex', '--changed']);
    await vi.waitFor(() => expect(a.pushed()).toContain('notes/Ports.md'), 20_000);
    await a.sync();
  });
});
