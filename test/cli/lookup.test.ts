import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { locateProject } from '../../src/machine/project-key';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';

const json = async (box, args, how?) => JSON.parse((await box.cli([...args, '--json'], how)).stdout);

test('search needs no reindex, honours --limit, and sees an edit at once', async () => {
  const box = await scratch();
  const file = box.note('Kestrel port', 'It is 5433.');
  box.note('Backups', 'The kestrel is dumped nightly.');
  expect(await json(box, ['search', 'kestrel', '--limit', '1'])).toMatchObject([{ title: 'Kestrel port', path: file }]);
  box.note('Backups', 'The osprey is dumped nightly.');
  expect((await box.cli(['search', 'osprey'])).stdout).toContain('Backups');
  expect((await box.cli(['search', 'heron'])).stdout).toBe('No lesson matches.\n');
  expect((await box.cli(['search', 'heron', '--limit', '0'])).stderr).toContain('1 or more');
});

test('search mends a damaged index by itself', async () => {
  const box = await scratch();
  box.note('Kestrel port', 'It is 5433.');
  await box.cli(['search', 'kestrel']);
  const segment = filesUnder(box.machine().home).find((file) => file.endsWith('.segment'));
  fs.writeFileSync(segment, fs.readFileSync(segment, 'latin1').replaceAll('5433', '9999'), 'latin1');
  expect(await json(box, ['search', 'kestrel'])).toMatchObject([{ summary: 'It is 5433.' }]);
});

test("another project's lesson is found and printed only with --all", async () => {
  const box = await scratch();
  box.note('Kestrel port', 'It is 5433.', { project: 'example.com/other/app' });
  expect(await json(box, ['search', 'kestrel'])).toEqual([]);
  expect((await box.cli(['get', 'Kestrel port'])).stderr).toContain('No active lesson');
  expect(await json(box, ['search', 'kestrel', '--all'])).toHaveLength(1);
  expect((await box.cli(['get', 'Kestrel port', '--all'])).stdout).toContain('It is 5433.');
});

test("get takes a title, id or path, and keeps a global lesson's evidence inside its project", async () => {
  const box = await scratch();
  const properties = { id: 'k1', learned_in: locateProject(box.project).key, files: ['db.ts'], sources: ['[[raw/a]]'] };
  const file = box.note('Kestrel port', 'It is 5433.\n\n## Evidence\n\n> refused on 5432', properties);
  for (const name of ['kestrel PORT', 'k1', file, 'notes/Kestrel port.md']) {
    expect(await json(box, ['get', name])).toMatchObject({ quotes: ['refused on 5432'], files: ['db.ts'] });
  }
  const outside = await json(box, ['get', 'k1', '--all'], { cwd: box.home });
  expect(outside).toMatchObject({ text: 'It is 5433.', quotes: [], files: [], sources: [] });
});

test('get lists the candidates when a title is ambiguous, and reads no file that is not a lesson', async () => {
  const box = await scratch();
  box.note('Kestrel', 'One.', {}, 'a');
  box.note('Kestrel', 'Two.', {}, 'b');
  expect((await box.cli(['get', 'Kestrel'])).stderr).toMatch(/Several lessons[^]*a\.md/);
  const other = box.write(path.join(box.vault, 'Diary.md'), '# Diary');
  expect(await box.cli(['get', other])).toMatchObject({ code: 1, stdout: '' });
});

test('related takes a path from the current folder', async () => {
  const box = await scratch();
  fs.mkdirSync(path.join(box.project, '.git'));
  const cwd = path.dirname(box.write('project/src/db.ts', ''));
  box.note('Pool size', 'Keep it at 4.', { files: ['src/db.ts'] });
  expect(await json(box, ['related', '--file', 'db.ts'], { cwd })).toMatchObject([{ title: 'Pool size' }]);
  expect(await json(box, ['related', '--file', 'other.ts'], { cwd })).toEqual([]);
});
