import { expect, it } from 'vitest';
import { Shortlist } from '../../src/distill/shortlist';
import { shelf } from '../notes/support';

it('finds the nearest wanted lesson among hundreds, as it reads after an edit', async () => {
  const { box, noteStore } = await shelf();
  for (let number = 0; number < 300; number++) box.note(`The build breaks on step ${number}`, 'Text.');
  box.note('The zebra build breaks', 'Text.', { kind: 'gotcha' }, 'One');
  box.note('The zebra build breaks too', 'Text.', { kind: 'feedback' }, 'Two');
  const shortlist = new Shortlist();
  async function nearest(text) {
    await noteStore.reload();
    return (await shortlist.nearest(noteStore, ({ kind }) => kind !== 'feedback', text, 5)).map(({ title }) => title);
  }
  expect((await nearest('why does the zebra build break?'))[0]).toBe('The zebra build breaks');
  expect(await nearest('zebra')).toEqual(['The zebra build breaks']);

  box.note('Quokkas need feeding', 'Text.', { kind: 'gotcha' }, 'One');
  expect([await nearest('zebra'), await nearest('quokkas')]).toEqual([[], ['Quokkas need feeding']]);
});
