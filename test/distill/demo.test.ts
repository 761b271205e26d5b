import { expect, test } from 'vitest';
import { buildDemoVault } from '../../demo/build';
import { openNoteStore } from '../../src/notes/note-store';
import { scratch } from '../support/scratch';

test('the demo yields linked lessons in two languages, with a repeat, a contradiction and one for review', async () => {
  const box = await scratch();
  const outcomes = await buildDemoVault(box);
  const { lessons, projects } = await openNoteStore(box.vaultFolder());
  const titles = (wanted) => lessons.filter(wanted).map(({ title }) => title);

  expect(outcomes.flatMap(({ dropped }) => dropped)).toEqual([]);
  expect(projects.all).toHaveLength(2);
  expect(titles(({ status }) => status === 'active')).toHaveLength(15);
  expect(titles(({ title }) => /[가-힣]/.test(title))).toHaveLength(5);
  expect(titles(({ seen }) => seen === 2)).toEqual([expect.stringContaining('docker compose')]);
  expect(titles(({ status }) => status === 'superseded')).toEqual([expect.stringContaining('make deploy-staging')]);
  expect(titles(({ status }) => status === 'review')).toEqual([expect.stringContaining('Safari')]);
  expect(titles(({ sources }) => sources.length === 0)).toEqual([]);
}, 60_000);
