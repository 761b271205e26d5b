import { describe, expect, it } from 'vitest';
import { scratchNotes } from '../../notes/support';

async function waiting() {
  const vault = await scratchNotes();
  const old = await vault.learn('Use the quokka port');
  const lesson = await vault.learn(
    'Use the wombat port',
    { reviewReason: 'You edited the other note.' },
    { replaces: old },
  );
  const review = (...args) => vault.box.cli(['review', ...args]);
  const search = async (query) =>
    JSON.parse((await vault.box.cli(['search', query, '--json'])).stdout).map(({ title }) => title);
  return { ...vault, lesson, review, search };
}

describe('casebook review', () => {
  it('lists a waiting lesson with its quote, its reason and what it would replace', async () => {
    const { lesson, review } = await waiting();
    const { stdout } = await review();
    for (const words of [
      lesson.id.slice(0, 8),
      'Quote: output of session 2',
      'Would replace: Use the quokka port',
      'You edited',
    ])
      expect(stdout).toContain(words);
    expect(JSON.parse((await review('--json')).stdout)).toMatchObject([{ id: lesson.id }]);
  });

  it('takes the superseded lesson out of search and the digest on accept, and puts it back on undo', async () => {
    const { box, lesson, review, search } = await waiting();
    await review('accept', lesson.id.slice(0, 8));
    expect(await search('port')).toEqual(['Use the wombat port']);
    expect(box.read('gotchas.md')).not.toContain('quokka');

    expect((await review('undo')).stdout).toBe('No longer accepted: Use the wombat port\n');
    expect(await search('port')).toEqual(['Use the quokka port']);
  });

  it('changes nothing when one of the names is unknown', async () => {
    const { box, lesson, review } = await waiting();
    expect(await review('reject', lesson.title, 'Nonesuch')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('"Nonesuch"'),
    });
    expect(box.read(lesson.path)).toContain('status: review');
  });

  it("applies what is changed in the user's editor", async () => {
    const { box, lesson } = await waiting();
    const script = `const fs = require('fs'), file = process.argv[2];
      fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('status: review', 'status: active').replace('other way', 'edited way'));`;
    await box.cli(['review', 'edit', lesson.title], {
      env: { EDITOR: `node "${box.write('my editor.cjs', script)}"` },
    });
    expect(box.read('gotchas.md')).toContain('edited way');
  });
});
