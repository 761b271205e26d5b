import fs from 'node:fs';
import { expect, test } from 'vitest';
import { syncVault } from '../../src/sync/sync';
import { nodeWriter } from '../../src/vault/writer';
import { twoMachines } from './machines';

/** A vault folder whose writer fails for good at the given write, as if the process had been killed just before it. */
function dyingAt(vaultFolder, fatal) {
  let writes = 0;
  const step =
    (method) =>
    (...args) =>
      ++writes >= fatal ? Promise.reject(new Error('killed')) : nodeWriter(vaultFolder)[method](...args);
  return { ...vaultFolder, writer: { update: step('update'), trash: step('trash') } };
}

test('a sync that dies at any write loses and doubles nothing', { timeout: 120_000 }, async () => {
  for (let fatal = 1, survived = false; !survived; fatal++) {
    const { a, b } = await twoMachines();
    for (const title of ['Clash', 'Gone', 'Merged']) a.note(title, 'One.\n\nTwo.');
    await a.sync();
    await b.sync();
    fs.rmSync(a.file('notes/Gone.md'));
    a.edit('notes/Clash.md', 'One', 'From a');
    b.edit('notes/Clash.md', 'One', 'From b');
    a.edit('notes/Merged.md', 'Two.', 'Two.\nAdded on a.');
    b.edit('notes/Merged.md', 'Two.', 'Two.\nAdded on b.');
    await a.sync();

    survived = await syncVault(dyingAt(b.vaultFolder(), fatal)).then(Boolean, () => false);
    await b.sync();
    const notes = b.list('notes').sort();
    expect(notes).toHaveLength(3);
    expect(
      notes
        .map(b.read)
        .join()
        .match(/From .|Added on ./g)
        .sort(),
    ).toEqual(['Added on a', 'Added on b', 'From a', 'From b']);
    expect(b.pushed()).toEqual(expect.arrayContaining(notes));
  }
});
