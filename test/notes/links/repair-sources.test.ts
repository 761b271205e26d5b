import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { scanRaw } from '../../../src/ingest/scan';
import { graphOf, scratchNotes, WHOLE } from '../support';

describe('a link to a source', () => {
  it('is taken out when the source is deleted, and the quote stays', async () => {
    const { box, learn, now, remove, refreshNow } = await scratchNotes();
    const lesson = await learn('Trap');
    remove('raw/2026-03-01');
    await refreshNow();
    expect(now(lesson)).toMatchObject({ sources: [], quotes: lesson.quotes });
    expect(graphOf(box)).toEqual(WHOLE);
  });

  it('follows a source that was moved', async () => {
    const { box, noteStore, learn, file, move, now, refreshNow } = await scratchNotes();
    fs.utimesSync(box.write(file('raw/talk.md'), '# Talk\n\nWhat was said.\n'), 1, 1);
    const [{ hash, path }] = (await scanRaw(noteStore.vaultFolder)).sources;
    const lesson = await learn('Trap', {}, { source: path, hash });
    move(path, 'raw/archive/renamed.md');
    await refreshNow();
    expect(now(lesson).sources).toEqual(['raw/archive/renamed']);
  });

  it('stays when the source is kept on another machine', async () => {
    const [here, there] = [await scratchNotes(), await scratchNotes()];
    const lesson = await there.learn('Trap');
    for (const part of ['notes', 'records']) fs.cpSync(there.file(part), here.file(part), { recursive: true });
    await here.refreshNow();
    expect(here.box.read(lesson.path)).toBe(there.box.read(lesson.path));
  });
});
