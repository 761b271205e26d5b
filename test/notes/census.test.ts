import fs from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { publish } from '../../src/distill/publish';
import { readCensus } from '../../src/notes/census';
import { shelf, SHOP } from './support';

async function published() {
  const vault = await shelf();
  const [moved, gone] = [await vault.learn('Moved', { project: SHOP }), await vault.learn('Gone')];
  vault.move(moved.path, 'notes/Elsewhere.md');
  vault.remove(gone.path);
  await vault.noteStore.refresh();
  await publish(vault.noteStore);
  return { ...vault, moved, gone, census: () => readCensus(vault.box.vaultFolder()) };
}

it('counts the lessons and finds one by its id without loading the note store', async () => {
  const { census, moved, gone } = await published();
  const loads = vi.spyOn(fs.promises, 'readFile');
  onTestFinished(() => loads.mockRestore());
  const { counts, byId } = await census();
  expect([counts.active, byId(moved.id).path, byId(gone.id)]).toEqual([1, 'notes/Elsewhere.md', undefined]);
  expect(loads).not.toHaveBeenCalled();
});

it('follows a note that was edited in place, and a hub that was broken', async () => {
  const { census, edit } = await published();
  edit('notes/Elsewhere.md', (text) => text.replace('status: active', 'status: review'));
  expect((await census()).counts).toMatchObject({ active: 0, review: 1 });
  edit('projects/shop (acme).md', (text) => text.replace('confidential: false', 'confidential: [no'));
  expect((await census()).withheld).toMatchObject([{ path: 'projects/shop (acme).md' }]);
});
