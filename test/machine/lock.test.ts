import fs from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { expect, it } from 'vitest';
import { isLocked, tryLock } from '../../src/machine/lock';
import { CHECKOUT } from '../support/sandbox';
import { scratch } from '../support/scratch';

function script(box, body) {
  const contents = `import fs from 'node:fs'; import * as lock from './lock'; import { openMachine } from './machine';
    const machine = openMachine(); ${body}`;
  const outfile = path.join(box.root, 'script.cjs');
  buildSync({
    stdin: { contents, resolveDir: path.join(CHECKOUT, 'src/machine') },
    bundle: true,
    platform: 'node',
    outfile,
  });
  return () => box.run(process.execPath, [outfile]);
}

it('has one holder until it is released', async () => {
  const machine = (await scratch()).machine();
  const release = tryLock(machine, 'work');
  expect(tryLock(machine, 'work')).toBeUndefined();
  release();
  expect(isLocked(machine, 'work')).toBe(false);
});

it('is taken over at once from a holder that was killed', async () => {
  const box = await scratch();
  await script(box, `lock.tryLock(machine, 'work'); process.kill(process.pid, 'SIGKILL');`)();
  expect(fs.readdirSync(path.join(box.home, '.casebook/locks/work'))).toHaveLength(1);
  const release = tryLock(box.machine(), 'work');
  expect(release).toBeDefined();
  release();
});

it('loses no update among processes that contend for it', async () => {
  const box = await scratch();
  const counter = box.write('project/counter', '0');
  const increment = `fs.writeFileSync('counter', String(Number(fs.readFileSync('counter', 'utf8')) + 1))`;
  const run = script(
    box,
    `(async () => { for (let i = 0; i < 50; i++) await lock.withLock(machine, 'work', () => ${increment}); })()`,
  );
  await Promise.all(Array.from({ length: 6 }, run));
  expect(fs.readFileSync(counter, 'utf8')).toBe('300');
});

it('is taken over from a dead holder whose id another process now has', async () => {
  const box = await scratch();
  await script(box, `lock.tryLock(machine, 'work'); process.kill(process.pid, 'SIGKILL');`)();
  const folder = path.join(box.home, '.casebook/locks/work');
  const [claim] = fs.readdirSync(folder);
  fs.renameSync(path.join(folder, claim), path.join(folder, claim.replace(/^\d+/, String(process.pid))));

  expect(isLocked(box.machine(), 'work')).toBe(false);
  tryLock(box.machine(), 'work')();
  expect(fs.readdirSync(folder)).toEqual([]);
});
