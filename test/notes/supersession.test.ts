import { describe, expect, it } from 'vitest';
import { findLesson } from '../../src/notes/find';
import { accept, undo } from '../../src/notes/review';
import { graphOf, scratchNotes, WHOLE } from './support';

async function contradicted(more = {}) {
  const vault = await scratchNotes();
  const old = await vault.learn('Deploy with rsync');
  return { ...vault, old, heir: await vault.learn('Deploy with CI', more, { replaces: old }) };
}

describe('supersession', () => {
  it('keeps the old note, links both ways, and takes it out of the digest', async () => {
    const { box, old, heir, now } = await contradicted();
    expect(now(old)).toMatchObject({ status: 'superseded', text: old.text, filing: { tags: ['casebook/superseded'] } });
    expect(box.read(old.path)).toContain('superseded_by: "[[Casebook/notes/Deploy with CI|');
    expect(box.read(heir.path)).toContain('[[Casebook/notes/Deploy with rsync|');
    expect(box.read('gotchas.md')).not.toContain('rsync');
  });

  it('waits while the new lesson is in review, and follows its status property both ways', async () => {
    const { old, heir, now, set, refreshNow } = await contradicted({
      reviewReason: 'It would replace an edited note.',
    });
    const seen = [now(old).status];
    for (const status of ['active', 'review', 'accepted', 'rejected']) {
      set(heir.path, { status });
      await refreshNow();
      seen.push(now(old).status);
    }
    expect(seen).toEqual(['active', 'superseded', 'active', 'superseded', 'active']);
  });

  it.each([
    ['its status property', ({ set, old }) => set(old.path, { status: 'active' })],
    [
      'its status, taking the link out too',
      ({ set, old }) => set(old.path, { status: 'active', superseded_by: undefined }),
    ],
    ['undo', ({ noteStore, old }) => undo(noteStore, old)],
  ])('leaves a lesson active that the user brought back with %s', async (_, revive) => {
    const vault = await contradicted();
    await revive(vault);
    await vault.refreshNow();
    await vault.refreshNow();
    expect(vault.now(vault.old)).toMatchObject({ status: 'active', filing: { supersededBy: undefined } });
    expect(vault.now(vault.heir)).toMatchObject({ status: 'active', replaces: [], filing: { supersedes: [] } });
  });

  it('keeps both links alive through renames, and the old lesson out when the new one is deleted', async () => {
    const { box, old, heir, now, move, remove, refreshNow } = await contradicted();
    move(old.path, 'notes/a/Old.md');
    move(heir.path, 'notes/b/New.md');
    await refreshNow();
    expect([now(old).filing.supersededBy, now(heir).filing.supersedes]).toEqual([
      '[[Casebook/notes/b/New|New]]',
      ['[[Casebook/notes/a/Old|Old]]'],
    ]);

    remove('notes/b/New.md');
    await refreshNow();
    expect(now(old).status).toBe('superseded');
    expect(graphOf(box)).toEqual(WHOLE);
  });

  it('supersedes a note that sync delivers after its successor', async () => {
    const { box, learn, file, remove, set, now, refreshNow } = await scratchNotes();
    const old = await learn('Old way');
    const heir = await learn('New way', { reviewReason: 'Wider.' }, { replaces: old });
    const text = box.read(old.path);
    remove(old.path);
    set(heir.path, { status: 'active' });
    await refreshNow();
    box.write(file(old.path), text);
    await refreshNow();
    expect(now(old).status).toBe('superseded');
  });

  it('follows a hand-written note that is renamed, and spares a new one under its old name', async () => {
    const { box, noteStore, learn, move, now, refreshNow } = await scratchNotes();
    box.note('Mine', 'First words.');
    await refreshNow();
    const heir = await learn('Newer', {}, { replaces: findLesson(noteStore, 'Mine') });
    move('notes/Mine.md', 'notes/Archive.md');
    await refreshNow();
    box.note('Mine', 'Other words.');
    await refreshNow();
    expect(now(heir).filing.supersedes).toEqual(['[[Casebook/notes/Archive|Archive]]']);
    expect(noteStore.at('notes/Mine.md').status).toBe('active');
  });

  it('changes only the properties of a hand-written note, and restores it on undo', async () => {
    const { box, noteStore, learn, file, refreshNow } = await scratchNotes();
    box.write(file('notes/Mine.md'), 'My own words.\n');
    await refreshNow();
    await accept(
      noteStore,
      await learn('Newer', { reviewReason: 'You wrote it.' }, { replaces: findLesson(noteStore, 'Mine') }),
    );
    expect(findLesson(noteStore, 'Mine')).toMatchObject({ status: 'superseded', text: 'My own words.' });
    await undo(noteStore);
    expect(findLesson(noteStore, 'Mine')).toMatchObject({ status: 'active', text: 'My own words.' });
  });
});
