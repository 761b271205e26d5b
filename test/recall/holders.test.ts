import { expect, test } from 'vitest';
import { termOf } from '../../src/recall/index/format';
import { closeStore, openStore } from '../../src/recall/index/store';
import { View } from '../../src/recall/index/view';
import { Searcher } from '../../src/recall/query';
import { Holders } from '../../src/recall/holders';
import { wordsOf } from '../../src/recall/tokens';
import { indexed } from './index-support';

const common = (number) => [`Note ${number}`, 'A kestrel.', number % 3 ? {} : { project: 'example.com/other/app' }];

async function withView(check) {
  const { box, vaultFolder, place, update } = await indexed(Array.from({ length: 300 }, (_, number) => common(number)));
  box.note('Note 1', 'An osprey.', {});
  box.note('Note 2', 'An osprey and a kestrel.', {});
  await update();
  const store = openStore(vaultFolder);
  check(new View(store, place));
  closeStore(store);
}

test('counts a common term only in the current notes that are in scope', () =>
  withView((view) => expect(new Holders(view, termOf('kestrel')).count).toBe(199)));

test('a common term that is past the budget still decides between the leaders', () =>
  withView((view) => {
    const searcher = new Searcher(view);
    const query = searcher.lookUp(wordsOf('osprey kestrel'));
    expect(searcher.rank(query, 2, 10)).toEqual(searcher.rank(query, 2, Infinity));
  }));
