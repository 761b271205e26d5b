import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { importText } from '../../src/ingest/importing/import-text';
import { deletedLessons } from '../../src/notes/deletions';
import { forgetProject } from '../../src/notes/project/actions';
import { appendRecord } from '../../src/vault/records';
import { filesUnder } from '../support/sandbox';
import { scratchNotes, SHOP } from './support';

const textUnder = (folder) =>
  filesUnder(folder)
    .map((file) => fs.readFileSync(file, 'utf8'))
    .join('\n');

it('keeps no word of a deleted note in the vault, whoever wrote it', async () => {
  const vault = await scratchNotes();
  const learned = await vault.learn('The door opens with marzipan', {}, { quote: 'say marzipan twice' });
  vault.box.write(vault.file('notes/Nougat opens the safe.md'), 'The word is nougat.\n');
  await vault.refreshNow();
  for (const file of [learned.path, 'notes/Nougat opens the safe.md']) {
    vault.remove(file);
    await vault.refreshNow();
  }

  expect(textUnder(vault.box.folder)).not.toMatch(/marzipan|nougat/i);
  expect(await deletedLessons(vault.noteStore.vaultFolder)).toHaveLength(2);
});

it('refuses a deleted lesson in other words on a machine that never had its text', async () => {
  const vault = await scratchNotes();
  const quote = 'the queue socket is not listening';
  vault.remove((await vault.learn('Start the queue first', { project: SHOP }, { quote })).path);
  await vault.refreshNow();
  fs.rmSync(path.join(vault.box.machine().home, 'deleted-lessons.jsonl'));

  expect(await vault.learn('Tests need the queue', { project: SHOP }, { quote })).toBeUndefined();
});

it('moves the text that release 0.1 kept in the records to this machine', async () => {
  const { box } = await scratchNotes();
  const lesson = { id: 'abc', title: 'Marzipan', text: 'The word is marzipan.', quotes: ['say marzipan'] };
  appendRecord(box.vaultFolder(), 'lessons', { event: 'deleted', ...lesson });

  expect(await deletedLessons(box.vaultFolder())).toEqual([lesson]);
  expect(textUnder(path.join(box.folder, 'records'))).not.toMatch(/marzipan/i);
});

it('forgets deleted lessons and the copy of a distilled note, and leaves git nothing to commit from the trash', async () => {
  const vault = await scratchNotes();
  const { box } = vault;
  const source = await importText(box.vaultFolder(), { title: 'Prices', text: 'The marzipan costs 4.' });
  await vault.learn('Prices are fixed', { project: SHOP }, { source, project: undefined });
  vault.remove((await vault.learn('Nougat is dear', { project: SHOP })).path);
  await vault.refreshNow();
  await forgetProject(vault.noteStore, SHOP);

  expect(textUnder(box.folder)).not.toContain('marzipan');
  expect(await deletedLessons(box.vaultFolder())).toEqual([]);
  const git = (...args) => execFileSync('git', args, { cwd: box.vault, env: box.env, stdio: 'pipe' }).toString();
  git('init');
  expect(textUnder(path.join(box.vault, '.trash'))).toContain('marzipan');
  expect(git('add', '-A', '--dry-run')).not.toContain('.trash');
});
