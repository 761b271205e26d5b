import { describe, expect, it } from 'vitest';
import { addSlice } from '../../distill/queue-support';
import { BLOG, scratchNotes, SHOP } from '../../notes/support';

describe('casebook project', () => {
  it('links, protects and merges projects, whose lessons then reach the folder', async () => {
    const { box, learn } = await scratchNotes();
    await learn('Quokka checkout', { project: SHOP });
    await learn('Quokka feed', { project: BLOG });
    for (const args of [['link', 'shop'], ['confidential'], ['merge', 'blog', '.']])
      expect((await box.cli(['project', ...args])).stderr).toBe('');

    expect(JSON.parse((await box.cli(['project', '--json'])).stdout)).toMatchObject([
      { name: 'shop (acme)', keys: { length: 3 }, confidential: true, lessons: 2 },
    ]);
    expect(JSON.parse((await box.cli(['search', 'quokka', '--json'])).stdout)).toHaveLength(2);
  });

  it('shows a project that only a note names', async () => {
    const { box } = await scratchNotes();
    box.note('Mine', 'Text.', { project: 'shpo' });
    expect((await box.cli(['project'])).stdout).toMatch(/shpo: 1 lesson\n +No folder is linked/);
  });

  it('forgets a folder that has slices and no lesson yet', async () => {
    const { box } = await scratchNotes();
    addSlice(box, 1, { project: box.project });
    const kept = addSlice(box, 2);
    expect((await box.cli(['project', 'forget', '.', '--yes'])).stderr).toBe('');
    expect(box.list('raw')).toEqual([kept]);
  });

  it('previews what it would forget, and goes ahead only when told to', async () => {
    const { box, learn } = await scratchNotes();
    const { path } = await learn('Trap', { project: SHOP });
    expect(await box.cli(['project', 'forget', 'shop'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(path),
    });
    expect(box.list('notes')).toEqual([path]);
    await box.cli(['project', 'forget', 'shop', '--yes']);
    expect([box.list('notes'), box.list('projects')]).toEqual([[], []]);
  });
});
