// Two machines learn one lesson, and a sync tool other than git brings their notes together.
import { expect, it } from 'vitest';
import { scratchNotes, SHOP } from './support';

const TITLE = 'The cache must be warmed';

/** Copies the other's note under the name that iCloud would give it. */
async function learnedOnBoth() {
  const [here, there] = [await scratchNotes(), await scratchNotes()];
  for (const vault of [here, there]) await vault.learn(TITLE, { project: SHOP });
  for (const file of there.box.list('records')) here.box.write(here.file(file), there.box.read(file));
  here.box.write(here.file(`notes/${TITLE} 2.md`), there.box.read(`notes/${TITLE}.md`));
  return here;
}

it('makes one lesson of them, until the user brings the other back', async () => {
  const { noteStore, refreshNow, set } = await learnedOnBoth();
  await refreshNow();
  expect(noteStore.served).toMatchObject([{ path: `notes/${TITLE}.md`, seen: 2 }]);

  set(`notes/${TITLE} 2.md`, { status: 'active' });
  await refreshNow();
  await refreshNow();
  expect(noteStore.served).toHaveLength(2);
});

it('keeps the one that the user edited', async () => {
  const { noteStore, refreshNow, edit } = await learnedOnBoth();
  edit(`notes/${TITLE} 2.md`, (text) => text.replace('the other way', 'my way'));
  await refreshNow();
  expect(noteStore.served).toMatchObject([{ path: `notes/${TITLE} 2.md`, seen: 2 }]);
});

it('leaves two lessons that one machine has told apart', async () => {
  const { noteStore, learn } = await scratchNotes();
  for (const title of ['Warm the cache', 'Clear the lock'])
    await learn(title, { error: 'E42' }, { quote: 'Failed with E42' });
  expect(noteStore.served).toHaveLength(2);
});
