import { expect, it } from 'vitest';
import { retire, undo } from '../../src/notes/review';
import { scratchNotes } from './support';

async function besidePorts(name, text) {
  const vault = await scratchNotes();
  vault.box.write(vault.file('notes/Ports.md'), 'Connect to the database on port 5433.');
  vault.box.write(vault.file(`notes/${name}.md`), text);
  await vault.refreshNow();
  return vault;
}

it.each([
  'Ports 2',
  'Ports (1)',
  'Ports(1)',
  'Ports (конфликтующая копия с компьютера PC 2026-03-01)',
  'Ports (# Name clash 2026-03-01 ab12cdC #)',
  'Ports (kim@example.com)',
  'Ports_conflict_current',
  'Ports-work-pc',
  'Ports-DESKTOP-4F7K2QA',
  'Ports-MacBook Pro-2',
  "Ports (Kim's conflicted copy 2026-03-02 (1))",
  'Ports (Konflikt von Kim 2026-03-02)',
  'Ports_conflict-20260302-101500',
  'Ports [conflicted]',
  'Ports..path2',
  'Ports_nas_Mar-02-101500-2026_Conflict',
])('withholds and names "%s", a conflict copy of a note written by hand', async (name) => {
  const { box, noteStore } = await besidePorts(name, 'Connect to the database on port 6543.');
  expect(noteStore.withheld).toMatchObject([
    { path: `notes/${name}.md`, code: 'copy', reason: expect.stringContaining('notes/Ports.md') },
  ]);
  expect((await box.cli(['search', 'database port'])).stdout + box.read('knowledge.md')).not.toContain('6543');
});

it.each(['.conflict', '..path'])('serves only the first of the versions that rclone names with %s', async (mark) => {
  const { box, file, noteStore, refreshNow } = await scratchNotes();
  box.write(file(`notes/Ports${mark}1.md`), 'Connect to the database on port 5433.');
  box.write(file(`notes/Ports${mark}2.md`), 'Connect to the database on port 6543.');
  await refreshNow();
  expect(noteStore.served).toMatchObject([{ path: `notes/Ports${mark}1.md` }]);
  expect(noteStore.withheld).toMatchObject([{ path: `notes/Ports${mark}2.md`, code: 'copy' }]);
});

it.each([
  ['Ports 2', 'Metrics are scraped every minute.'],
  ['Ports-staging', 'Connect to the database on port 6543.'],
  ['Ports (merge conflicts)', 'Connect to the database on port 6543.'],
])('serves "%s", which only has a similar name', async (name, text) => {
  expect((await besidePorts(name, text)).noteStore.served).toHaveLength(2);
});

it.each([
  ['left as it is', (text) => text, 1],
  ['given another title', (text) => text.replace('# Trap', '# Other'), 2],
  ['given another text', (text) => text.replace(/\*\*Symptom[^]*/, 'Metrics are scraped every minute.\n'), 2],
])('retires a duplicate that was %s, and not its original', async (_, rewrite, served) => {
  const { box, noteStore, learn, file, now, refreshNow } = await scratchNotes();
  const lesson = await learn('Trap');
  box.write(file('notes/Trap 1.md'), rewrite(box.read(lesson.path)));
  await refreshNow();
  expect(noteStore.served).toHaveLength(served);

  const retired = await retire(noteStore, noteStore.at('notes/Trap 1.md'));
  expect(box.read('notes/Trap 1.md')).toContain('status: retired');
  expect(now(lesson)).toMatchObject({ path: lesson.path, status: 'active' });
  await undo(noteStore, retired);
  expect(box.read('notes/Trap 1.md')).toContain('status: active');
});
