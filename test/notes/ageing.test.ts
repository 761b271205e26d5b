import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { noticeFolder } from '../../src/notes/project/folders';
import { scratchNotes, SHOP } from './support';

const code = (name, count = 60) =>
  Array.from({ length: count }, (_, line) => `const ${name}${line} = load(${line});\n`).join('');

async function tiedToFile() {
  const vault = await scratchNotes();
  const source = vault.box.write('project/src/db.ts', code('old'));
  await noticeFolder(vault.noteStore.vaultFolder, { key: SHOP, root: vault.box.project });
  await vault.learn('Older lesson', { project: SHOP });
  const lesson = await vault.learn('About the database', {
    project: SHOP,
    files: ['src/db.ts', 'dist/never-built.js'],
  });
  async function needsCheck() {
    await vault.refreshNow();
    return vault.now(lesson).needsCheck;
  }
  return { ...vault, source, lesson, needsCheck };
}

describe('ageing', () => {
  it('marks and sinks a lesson whose file is gone, and clears the mark when it is back', async () => {
    const { box, source, needsCheck } = await tiedToFile();
    expect(await needsCheck()).toBe(false);
    fs.rmSync(source);
    expect(await needsCheck()).toBe(true);
    expect(box.read('projects/shop (acme).md')).toMatch(/Older lesson[^]*About the database/);
    fs.writeFileSync(source, code('old'));
    expect(await needsCheck()).toBe(false);
  });

  it('marks a rewrite, but neither a small edit nor growth', async () => {
    const { source, needsCheck } = await tiedToFile();
    fs.writeFileSync(source, code('old', 55) + code('added', 500));
    expect(await needsCheck()).toBe(false);
    fs.writeFileSync(source, code('new'));
    expect(await needsCheck()).toBe(true);
  });

  it('does not mark a lesson again that the user has checked', async () => {
    const { source, lesson, set, needsCheck } = await tiedToFile();
    fs.rmSync(source);
    await needsCheck();
    set(lesson.path, { needs_check: false });
    expect([await needsCheck(), await needsCheck()]).toEqual([false, false]);
  });

  it('clears the mark when the lesson is met again', async () => {
    const { source, lesson, apply, evidence, needsCheck } = await tiedToFile();
    fs.writeFileSync(source, code('new'));
    await needsCheck();
    await apply({ type: 'repeat', lesson, evidence: evidence() });
    expect(await needsCheck()).toBe(false);
  });

  it('marks a lesson whose files were gone before it was learned, unless its project is not on this machine', async () => {
    const { box, learn } = await scratchNotes();
    const here = await learn('Here', { project: box.project, files: ['gone.ts'] });
    const elsewhere = await learn('Elsewhere', { project: SHOP, files: ['gone.ts'] });
    expect([here.needsCheck, elsewhere.needsCheck]).toEqual([true, false]);
  });
});
