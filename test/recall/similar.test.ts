import { expect, test } from 'vitest';
import { nearestLessons } from '../../src/recall/similar';
import { refreshVault } from '../../src/refresh/refresh';
import { scratch } from '../support/scratch';
import { titles } from './index-support';

test('ranks lessons of any status by the words that they share with a text', async () => {
  const box = await scratch();
  box.note('Osprey headers', 'The sandbox needs a tenant.');
  box.note('Backups', 'The database is dumped nightly.');
  box.note('Kestrel database', 'It listens on port 5433.', { status: 'review' });
  const noteStore = await refreshVault(box.vaultFolder());
  const nearest = async (limit) =>
    titles(await nearestLessons(noteStore, noteStore.lessons, 'ports of the kestrel database', limit));
  expect(await nearest(5)).toEqual(['Kestrel database', 'Backups']);
  expect(await nearest(1)).toEqual(['Kestrel database']);
});
