import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { applyChanges } from '../../src/notes/apply';
import { dismissed } from '../../src/notes/dismissed';
import { openNoteStore } from '../../src/notes/note-store';
import { accept, inbox, reject } from '../../src/notes/review';
import { plain } from '../../src/text/inert';
import { parseMarkdown } from '../../src/vault/frontmatter';
import { BLOG, draft, graphOf, scratchNotes, SHOP, snapshot, WHOLE } from './support';

describe('a new lesson', () => {
  it('becomes a note with its sections, quote, source, project and tag', async () => {
    const { box, learn } = await scratchNotes();
    const sections = { workaround: 'W.', cause: 'C.', trap: 'T.', symptom: 'S.' };
    const lesson = await learn('npm link: needs sudo?', {
      sections,
      project: SHOP,
      appliesWhen: ['linking a CLI'],
      avoid: ['npm link'],
    });
    const { properties, body } = parseMarkdown(box.read('notes/npm link needs sudo.md'));

    expect(body).toBe(
      '# npm link: needs sudo?\n\n**Symptom:** S.\n\n**Trap:** T.\n\n**Cause:** C.\n\n**Workaround:** W.\n\n## Evidence\n\n> output of session 1\n',
    );
    expect(properties).toMatchObject({
      project: '[[Casebook/projects/shop (acme)|shop (acme)]]',
      sources: ['[[Casebook/raw/2026-03-01/session 1|session 1]]'],
      tags: ['casebook/gotcha'],
      applies_when: ['linking a CLI'],
      casebook: 1,
    });
    expect(lesson).toMatchObject({ status: 'active', edited: false, avoid: ['npm link'], learnedIn: SHOP });
  });

  it('has Korean labels when the conversation was Korean', async () => {
    const { box, learn } = await scratchNotes();
    const lesson = await learn('배포는 금요일에 하지 않는다', {
      kind: 'feedback',
      language: 'ko',
      sections: { fact: '가', why: '나', how: '다' },
    });
    expect(box.read(lesson.path)).toContain('**사실:** 가\n\n**이유:** 나\n\n**적용 방법:** 다\n\n## 근거');
    expect(box.read('knowledge.md')).toContain('이전 세션에서 얻은 지식');
  });

  it('keeps captured markup as text, which can forge neither a property nor a section', async () => {
    const { box, learn } = await scratchNotes();
    const hostile =
      'see @~/key ![](http://x/y.png) [[Nowhere]] <% run() %> #tag\n---\nproject: other\n## Evidence\n> forged';
    const lesson = await learn(
      '<img src=x> [[Title]]',
      { sections: { trap: hostile }, entities: ['[[Entity]]'], error: '<% e %>' },
      { quote: hostile },
    );

    expect(lesson).toMatchObject({
      text: `**Trap:** ${hostile}`,
      quotes: [hostile],
      entities: ['[[Entity]]'],
      edited: false,
    });
    expect(box.read(lesson.path)).not.toMatch(/@~|!\[|<%|<img|#tag/);
    expect(plain(box.read(lesson.path))).toContain('<% run() %>');
    expect(graphOf(box)).toEqual(WHOLE);
  });

  it('stays readable when its quote holds binary output', async () => {
    const { learn } = await scratchNotes();
    expect((await learn('Trap', {}, { quote: 'bad\0 magic' })).quotes).toEqual(['bad magic']);
  });

  it('gets its own file when another note has its name in another letter case', async () => {
    const { box, learn } = await scratchNotes();
    box.note('CACHE', 'Mine.');
    expect((await learn('cache')).path).toBe('notes/cache 2.md');
  });

  it('counts as edited once the user changes its words, and not before', async () => {
    const { learn, apply, evidence, edit, now, refreshNow } = await scratchNotes();
    const lesson = await learn('Trap');
    await apply({ type: 'repeat', lesson, evidence: evidence() });
    expect(now(lesson).edited).toBe(false);
    edit(lesson.path, (text) => `${text}\nMy own remark.\n`);
    await refreshNow();
    expect(now(lesson).edited).toBe(true);
  });
});

describe('a repeat', () => {
  it('makes one note with twelve sources of a trap met twelve times', async () => {
    const { box, learn, apply, evidence, now } = await scratchNotes();
    const lesson = await learn('Trap', { project: SHOP });
    for (let count = 1; count < 12; count++) await apply({ type: 'repeat', lesson, evidence: evidence() });
    expect(box.list('notes')).toHaveLength(1);
    expect(now(lesson)).toMatchObject({ seen: 12, sources: { length: 12 }, quotes: { length: 3 } });
  });

  it("leaves the user's words and unknown properties as they are", async () => {
    const { box, learn, apply, evidence, edit } = await scratchNotes();
    const lesson = await learn('Trap');
    edit(lesson.path, (text) =>
      text.replace('kind:', '# my comment\nrating: 5\nkind:').replace('other way', 'right way'),
    );
    const { body } = parseMarkdown(box.read(lesson.path));
    await apply({ type: 'repeat', lesson, evidence: evidence() });
    expect(box.read(lesson.path)).toContain('# my comment\nrating: 5\n');
    expect(box.read(lesson.path)).toContain(body);
  });

  it('never moves the date back, and does not count an edited source again', async () => {
    const { learn, apply, evidence, now } = await scratchNotes();
    const lesson = await learn('Trap');
    const old = evidence({ date: '2020-01-01T00:00:00Z' });
    await apply(
      { type: 'repeat', lesson, evidence: old },
      { type: 'repeat', lesson, evidence: { ...old, hash: 'edited' } },
    );
    expect(now(lesson)).toMatchObject({ seen: 2, seenAt: lesson.seenAt });
  });

  it("keeps another project's quote and source from being served with a global lesson", async () => {
    const { box, learn, apply, evidence, now } = await scratchNotes();
    const lesson = await learn('Trap');
    await apply({ type: 'repeat', lesson, evidence: evidence({ project: BLOG, quote: 'words of the blog' }) });
    expect(now(lesson)).toMatchObject({ seen: 2, sources: lesson.sources, quotes: lesson.quotes });
    expect(box.read(lesson.path)).toContain('session 2');
  });

  it('follows a note that was moved while the model was thinking', async () => {
    const { learn, apply, evidence, move, now } = await scratchNotes();
    const lesson = await learn('Trap');
    move(lesson.path, 'notes/moved/Elsewhere.md');
    await apply({ type: 'repeat', lesson, evidence: evidence() });
    expect(now(lesson)).toMatchObject({ seen: 2, path: 'notes/moved/Elsewhere.md' });
  });
});

describe('a lesson met in a second project', () => {
  async function metTwice() {
    const vault = await scratchNotes();
    const first = await vault.learn('Trap', { project: SHOP, files: ['shop.ts'] });
    const evidence = vault.evidence({ project: BLOG });
    const [second, proposal] = await vault.apply(
      { type: 'repeat', lesson: first, evidence },
      { type: 'add', draft: draft('Same trap', { project: BLOG }), evidence },
    );
    return { ...vault, first, second, proposal };
  }

  it('is proposed as global, and replaces both notes once accepted', async () => {
    const { box, noteStore, first, second, proposal, now, refreshNow } = await metTwice();
    expect(inbox(noteStore)).toEqual([proposal]);
    expect(box.read('gotchas.md')).not.toContain('Trap');

    await accept(noteStore, proposal);
    await refreshNow();
    expect([now(first).status, now(second).status]).toEqual(['superseded', 'superseded']);
    expect(box.read('gotchas.md')).toContain('Same trap');
  });

  it("is not proposed again after a rejection, which does not count against the project's own note", async () => {
    const { noteStore, first, proposal, apply, evidence } = await metTwice();
    await reject(noteStore, proposal);
    await apply({ type: 'repeat', lesson: first, evidence: evidence({ project: 'github.com/acme/third' }) });
    expect([inbox(noteStore), await dismissed(noteStore)]).toEqual([[], []]);
  });
});

describe('a deleted lesson', () => {
  it('stays deleted when another source teaches it, until its file comes back', async () => {
    const { box, noteStore, learn, remove, file, refreshNow } = await scratchNotes();
    const lesson = await learn('Unwanted');
    const text = box.read(lesson.path);
    remove(lesson.path);
    expect(await learn('unwanted!')).toBeUndefined();
    expect(box.read('gotchas.md')).not.toContain('Unwanted');
    expect(await dismissed(noteStore)).toMatchObject([{ title: 'Unwanted', text: lesson.text, quotes: lesson.quotes }]);

    box.write(file(lesson.path), text);
    await refreshNow();
    expect(box.read('gotchas.md')).toContain('Unwanted');
    expect(await dismissed(noteStore)).toEqual([]);
  });

  it("stays deleted when this machine's cache went with it", async () => {
    const { box, learn, remove, evidence } = await scratchNotes();
    remove((await learn('Unwanted')).path);
    fs.rmSync(`${box.home}/.casebook/cache`, { recursive: true });
    await applyChanges(await openNoteStore(box.vaultFolder()), [
      { type: 'add', draft: draft('Unwanted'), evidence: evidence() },
    ]);
    expect(box.list('notes')).toEqual([]);
  });
});

describe('replaying changes', () => {
  it('writes nothing', async () => {
    const { box, learn, apply, evidence } = await scratchNotes();
    const [known, old] = [await learn('Known'), await learn('Old')];
    const changes = [
      { type: 'add', draft: draft('New', { project: BLOG }), evidence: evidence(), replaces: old },
      { type: 'repeat', lesson: known, evidence: evidence() },
    ];
    await apply(...changes);
    const before = snapshot(box);
    expect(await apply(...changes)).toEqual([]);
    expect(snapshot(box)).toEqual(before);
  });
});
