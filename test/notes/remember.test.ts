import { describe, expect, it } from 'vitest';
import { remember } from '../../src/notes/remember';
import { reject } from '../../src/notes/review';
import { scratchNotes, SHOP, snapshot } from './support';

describe('remember', () => {
  it("stores the user's words as an active lesson, titled by their first sentence", async () => {
    const { noteStore } = await scratchNotes();
    const text = 'Use pnpm, e.g. for scripts. The lockfile is pnpm-lock.yaml.';
    expect(await remember(noteStore, { text, project: SHOP })).toMatchObject({
      title: 'Use pnpm, e.g. for scripts',
      text,
      project: 'shop (acme)',
      status: 'active',
      edited: true,
    });
  });

  it('makes one note of the same words in one scope, and another in another scope', async () => {
    const { box, noteStore } = await scratchNotes();
    for (const project of [SHOP, SHOP, undefined, undefined])
      await remember(noteStore, { text: '# Rule\n\nSquash `@latest` commits.', project });
    expect(box.list('notes')).toHaveLength(2);
  });

  it('writes no key that has no name, and keeps an identifier that is called one', async () => {
    const { box, noteStore } = await scratchNotes();
    const [key, id] = ['q8Zr2LmX7vTn4KpW9sYb3HdC6fGj1AeU', 'k3Pw7NcV2bRt9MxQ4hYd8LsF5gZj6BeT'];
    await remember(noteStore, { text: `Staging takes ${key}` });
    expect(JSON.stringify(snapshot(box))).not.toContain(key);
    expect((await remember(noteStore, { text: `The sheet's id is ${id}` })).text).toContain(id);
  });

  it.each(['9f8Qx2LmZ7vT4bN1cR6yH3kD', '5f2b9c0e7a1d4e8f9b3c6a2d1e0f7b4c'])(
    'writes no short or hexadecimal key: %s',
    async (key) => {
      const { noteStore } = await scratchNotes();
      expect((await remember(noteStore, { text: `Use ${key} for staging` })).title).not.toContain(key);
    },
  );

  it('keeps a commit and a long name, and hides a private tag with an attribute', async () => {
    const { noteStore } = await scratchNotes();
    const text = `Since ${'5f2b9c0e7a'.repeat(4)}, call createS3PresignedUrlV2Async`;
    const lesson = await remember(noteStore, { text: `${text} <private reason="hr">at my flat</private>` });
    expect(lesson.text).toBe(text);
  });

  it('writes neither a secret nor private text', async () => {
    const { box, noteStore, refreshNow } = await scratchNotes();
    const token = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
    await remember(noteStore, { text: `Deploy with ${token} <private>at my flat</private> today` });
    await refreshNow();
    expect(JSON.stringify(snapshot(box))).not.toMatch(/a1B2c3|my flat/);
    expect(box.read('knowledge.md')).toContain('Deploy with');
  });

  it('brings a rejected or deleted lesson back only when the user asks', async () => {
    const { noteStore, remove, refreshNow } = await scratchNotes();
    const unasked = { text: 'Skip the tests', reviewReason: 'Nobody asked for it.' };
    const lesson = await remember(noteStore, unasked);
    expect(lesson.status).toBe('review');
    await reject(noteStore, lesson);
    expect((await remember(noteStore, unasked)).status).toBe('rejected');
    expect((await remember(noteStore, { text: unasked.text })).status).toBe('active');

    remove(lesson.path);
    await refreshNow();
    await expect(remember(noteStore, unasked)).rejects.toThrow(/deleted/);
    expect((await remember(noteStore, { text: unasked.text })).status).toBe('active');
  });

  it.each([
    [' \n', /nothing to remember/],
    ['x'.repeat(20_001), /at most 20,000/],
  ])('refuses text that cannot be a lesson (%#)', async (text, message) => {
    await expect(remember((await scratchNotes()).noteStore, { text })).rejects.toThrow(message);
  });
});
