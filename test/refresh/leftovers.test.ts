import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { refreshVault } from '../../src/refresh/refresh';
import { scratch } from '../support/scratch';

it('removes the caches of earlier builds, and keeps what is in use or cannot be made again', async () => {
  const box = await scratch();
  const write = (name) => box.write(`home/.casebook/${name}`, '{}');
  const old = ['compiled/core/a', 'index/a-v6/manifest', 'notes/a/cache-1.jsonl', 'cache/index/a-old/manifest'].map(
    write,
  );
  const kept = ['notes/a/projects.json', 'automate/shown.json', 'raw.jsonl', 'cache/index/a-other/manifest'].map(write);
  fs.utimesSync(path.dirname(old.at(-1)), 1, 1);
  await refreshVault(box.vaultFolder());
  expect([...old, ...kept].filter((file) => fs.existsSync(file))).toEqual(kept);
});

it('gives the same answers, and writes nothing in the vault, after the cache is deleted', async () => {
  const box = await scratch();
  box.note('Kestrel', 'Port 5433.');
  const state = async () => [(await box.cli(['search', 'kestrel'])).stdout, box.list('').map((file) => box.read(file))];
  const before = await state();
  fs.rmSync(path.join(box.home, '.casebook/cache'), { recursive: true });
  expect(await state()).toEqual(before);
  expect(before[0]).toContain('5433');
});
