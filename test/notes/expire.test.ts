import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expireSlices } from '../../src/notes/expire';
import { graphOf, scratchNotes, WHOLE } from './support';

const slice = (path, more = {}) => ({ path, date: '2020-01-01T00:00:00Z', sessionId: 'one', arrival: 'live', ...more });

describe('expiring slices', () => {
  it('is off by default', async () => {
    const { box, noteStore, learn } = await scratchNotes();
    await learn('Trap');
    expect(
      await expireSlices(
        noteStore,
        box.list('raw').map((path) => slice(path)),
      ),
    ).toEqual([]);
  });

  it('trashes only old, processed slices, and leaves the quotes and no dead link', async () => {
    const { box, noteStore, learn, evidence, now, refreshNow } = await scratchNotes({
      config: { expireSlicesDays: 30 },
    });
    const lesson = await learn('Trap');
    const [recent, dropped, waiting] = [evidence().source, evidence().source, evidence().source];
    const old = `${lesson.sources[0]}.md`;
    await expireSlices(noteStore, [
      slice(old),
      slice(recent, { date: new Date().toISOString() }),
      slice(dropped, { arrival: 'dropped' }),
    ]);
    await refreshNow();

    expect(box.list('raw').sort()).toEqual([recent, dropped, waiting]);
    expect(fs.existsSync(`${box.vault}/.trash/Casebook/${old}`)).toBe(true);
    expect(now(lesson)).toMatchObject({ sources: [], quotes: lesson.quotes, edited: false });
    expect(graphOf(box)).toEqual(WHOLE);
  });
});
