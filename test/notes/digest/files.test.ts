import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { listProblems } from '../../../src/machine/problems';
import { TOP_BUDGET } from '../../../src/notes/digest/format';
import { isInDigest } from '../../../src/notes/digest/listed';
import { remember } from '../../../src/notes/remember';
import { retire, undo } from '../../../src/notes/review';
import { entryTitles, scratchNotes, SHOP, snapshot, withoutLine } from '../support';

const HUB = 'projects/shop (acme).md';
const statuses = ({ lessons }) => lessons.map(({ status }) => status);

describe('the digests', () => {
  it("put a global lesson in the digest of its kind, and a project's in its hub alone", async () => {
    const { box, learn } = await scratchNotes();
    await learn('Global trap');
    await learn('Global rule', { kind: 'feedback' });
    await learn('Shop trap', { project: SHOP });
    await learn('Mac trap', { platform: 'macos' });
    const titles = (file) => entryTitles(box.read(file));
    expect(['gotchas.md', 'knowledge.md', HUB].map(titles)).toEqual([['Global trap'], ['Global rule'], ['Shop trap']]);
  });

  it('give the title as a link and the fix first, and show Claude no hash', async () => {
    const { box, learn, set, refreshNow } = await scratchNotes();
    await learn('Plain title');
    set((await learn('A title: with a colon')).path, { needs_check: true });
    await refreshNow();
    expect(
      box
        .read('gotchas.md')
        .replace(/^---[^]*?---|<!--.*-->/g, '')
        .trim()
        .split('\n'),
    ).toEqual([
      '# Gotchas from earlier sessions (reference; may be out of date)',
      '',
      '- [[Plain title]]: Do it the other way. _Symptom:_ What Plain title looks like.',
      '- [[A title with a colon|A title: with a colon]] (needs a check): Do it the other way. _Symptom:_ What A title: with a colon looks like.',
    ]);
  });

  it('make a handbook of a hub: its lessons by kind, then the sessions that taught them', async () => {
    const { box, file, learn } = await scratchNotes();
    const source = 'raw/2026-03-01/2026-03-01-0930-abc.md';
    box.write(file(source), 'A session.\n');
    for (const kind of ['knowledge', 'procedure', 'gotcha', 'feedback'])
      await learn(`A ${kind}`, { kind, project: SHOP }, { source });
    expect(
      box
        .read(HUB)
        .match(/(?<=^### ).*|(?<=\|).*?(?=\]\])|\d lessons/gm)
        .join(', '),
    ).toBe(
      'Rules, A feedback, Gotchas, A gotcha, Procedures, A procedure, Facts and decisions, A knowledge, 2026-03-01 09:30, 4 lessons',
    );
  });

  it('leave out a lesson that is unconfirmed', async () => {
    const { box, refreshNow } = await scratchNotes();
    box.note('Perhaps a trap', 'Perhaps.', { kind: 'gotcha', status: 'unconfirmed' });
    await refreshNow();
    expect(box.read('gotchas.md')).not.toContain('Perhaps');
  });

  it('move private text out of a file that Claude Code imports, and lose none of it', async () => {
    const { box, edit, learn, refreshNow } = await scratchNotes();
    await learn('Trap');
    const passage = 'The login is <private>zebra\n\ncanyon</private>, from the safe.';
    edit('gotchas.md', (text) => `${text}Before.\n${passage}\nAfter.\n<private>never closed`);
    await refreshNow();
    expect(box.read('gotchas.md')).toContain('Before.\nThe login is , from the safe.\nAfter.');
    expect(box.read('gotchas.md')).toContain('[[Trap]]');
    expect(box.read('gotchas.md')).not.toMatch(/zebra|canyon|never closed/);
    expect(box.read('private.md')).toContain(`${passage}\nAfter.\n<private>never closed`);
  });

  it('put a typed @path where Claude Code does not follow it, once', async () => {
    const { box, edit, refreshNow } = await scratchNotes();
    await refreshNow();
    edit('gotchas.md', (text) => `${text}Write to me@example.com.\n\nPasted:\n- see @~/.ssh/id_rsa\n`);
    await refreshNow();
    await refreshNow({ rebuild: true });
    expect(box.read('gotchas.md')).toContain(
      '\nWrite to me@example.com.\n\n```\nPasted:\n- see @~/.ssh/id_rsa\n```\n\n#',
    );
  });

  it('close a block of code that the user left open above the list', async () => {
    const { box, edit, refreshNow } = await scratchNotes();
    await refreshNow();
    edit('gotchas.md', (text) => `${text}~~~sh\nls\n\ncat @file\n`);
    await refreshNow();
    await refreshNow({ rebuild: true });
    expect(box.read('gotchas.md')).toContain('\n\n~~~sh\nls\n\ncat @file\n~~~\n\n# Gotchas');
  });

  it("hold none of a global lesson's quotes, files, sources or project", async () => {
    const { box, learn } = await scratchNotes();
    await learn('Global trap', { files: ['src/payroll.ts'] }, { quote: 'salary table' });
    expect(box.read('gotchas.md')).not.toMatch(/salary|payroll|session 1|acme/);
  });

  it('tell a hook which lessons every session has been given', async () => {
    const { noteStore, learn } = await scratchNotes();
    const lessons = [await learn('Global trap'), await learn('Shop trap', { project: SHOP })];
    expect(lessons.map(({ id }) => isInDigest(noteStore.vaultFolder, id))).toEqual([true, false]);
  });

  it('carry no live @path, even from a note written by hand', async () => {
    const { box, refreshNow } = await scratchNotes();
    box.note('Read @~/a', 'See `cat @~/.ssh/id_rsa` and \\@/etc/passwd <!-- x', { kind: 'gotcha' }, 'name @secret');
    await refreshNow();
    expect(box.read('gotchas.md')).toContain('id_rsa');
    expect(box.read('gotchas.md')).not.toMatch(/@(?!\u200b)|<!-- x/);
  });

  it('stay within the budget, and keep the newest correction when they overflow', async () => {
    const { box, noteStore, refreshNow } = await scratchNotes();
    for (let number = 0; number < 300; number++) box.note(`Old ${number}`, 'Some words. '.repeat(50));
    for (let number = 0; number < 40; number++)
      await remember(noteStore, { text: `Rule ${number} is this. ${'Why. '.repeat(60)}` });
    await remember(noteStore, { text: 'Never push on Fridays' });
    await refreshNow();
    const entries = box.read('knowledge.md').match(/^- .*\n/gm);
    expect(entries.join('').length).toBeLessThanOrEqual(TOP_BUDGET.total);
    expect(entries[0]).toContain('Never push on Fridays');
    expect(box.read('knowledge.md')).toContain('`search` finds the others');
  });

  it('are not written again when nothing has changed, even years later', async () => {
    const { box, learn, refreshNow } = await scratchNotes();
    await learn('One', { topics: ['git'] });
    await learn('Two', { topics: ['git'], project: SHOP });
    const before = snapshot(box);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(2040, 0) });
    onTestFinished(() => vi.useRealTimers());
    await refreshNow();
    expect(snapshot(box)).toEqual(before);
  });

  it('are the same bytes on a machine with other settings and file times', async () => {
    const [here, there] = [await scratchNotes(), await scratchNotes({ config: { language: 'ko' } })];
    for (const title of ['B', 'A', 'C']) await here.learn(title);
    here.box.note('한글 노트', 'Text.', { kind: 'gotcha' });
    await here.refreshNow();
    for (const file of here.box.list('notes').toReversed())
      there.box.write(there.file(file.normalize('NFD')), here.box.read(file));
    await there.refreshNow();
    expect(there.box.read('gotchas.md')).toBe(here.box.read('gotchas.md'));
  });

  it.each([
    ['a newer Casebook wrote them', '---\ncasebook: 2\n---\nFuture.\n', 'newer Casebook'],
    ['more was pasted in than a note can hold', 'x'.repeat(10_000_000), 'over 1 MB'],
  ])('are left alone and reported when %s', async (_, text, cause) => {
    const { box, file, learn } = await scratchNotes();
    box.write(file('gotchas.md'), text);
    await learn('Trap');
    expect(box.read('gotchas.md') === text).toBe(true);
    expect(listProblems(box.machine())).toMatchObject([{ message: expect.stringContaining(cause) }]);
  });
});

describe.each([
  ['gotchas.md', undefined],
  [HUB, SHOP],
])('editing %s', (digest, project) => {
  async function withThree() {
    const vault = await scratchNotes();
    const lessons = [];
    for (const title of ['Alpha', 'Beta', 'Gamma'])
      lessons.push(await vault.learn(title, { project, avoid: [`run ${title}`] }));
    return { ...vault, beta: lessons[1] };
  }

  it('retires the lesson of a removed entry, keeps its note, and can undo that', async () => {
    const { box, noteStore, edit, refreshNow } = await withThree();
    edit(digest, withoutLine('Beta'));
    await refreshNow();
    expect(statuses(noteStore)).toEqual(['active', 'retired', 'active']);
    await undo(noteStore);
    await refreshNow();
    expect(box.read(digest)).toContain('Beta');
  });

  it.each([
    ['typed again below the list', (entry, _, now) => `${now}${entry}\n`],
    ["restored by the editor's undo", (_, before) => before],
  ])('revives a lesson whose entry is %s', async (_, putBack) => {
    const { box, noteStore, edit, refreshNow } = await withThree();
    const before = box.read(digest);
    edit(digest, withoutLine('Beta'));
    await refreshNow();
    edit(digest, (now) => putBack(/^.*Beta.*/m.exec(before)[0], before, now));
    await refreshNow();
    expect(statuses(noteStore)).toEqual(['active', 'active', 'active']);
    expect(box.read(digest)).toBe(before);
  });

  it.each([true, false])('keeps a lesson whose entry is moved to another digest (in one step: %s)', async (atOnce) => {
    const { box, noteStore, edit, refreshNow } = await withThree();
    const before = [digest, 'knowledge.md'].map((file) => box.read(file));
    edit(digest, withoutLine('Beta'));
    if (!atOnce) await refreshNow();
    edit('knowledge.md', (text) => `${text}${/^.*Beta.*/m.exec(before[0])[0]}\n`);
    await refreshNow();
    expect(statuses(noteStore)).toEqual(['active', 'active', 'active']);
    expect([digest, 'knowledge.md'].map((file) => box.read(file))).toEqual(before);
  });

  it('does not revive a retired lesson for an old copy that still lists it', async () => {
    const { box, noteStore, beta, edit, refreshNow } = await withThree();
    const old = box.read(digest);
    await retire(noteStore, beta);
    await refreshNow();
    edit(digest, () => old);
    await refreshNow();
    expect(statuses(noteStore)).toEqual(['active', 'retired', 'active']);
    expect(box.read(digest)).not.toContain('Beta');
  });

  it('keeps typed text byte for byte, makes no note of it, and lets it be deleted and typed again', async () => {
    const { box, noteStore, learn, edit, refreshNow } = await withThree();
    const typed = '## Rules\r\n\r\nAsk\u00a0before  [[Deploying]]. \n\n\n- [[Alpha]]\n=======\n\t- Also on Fridays';
    for (const title of ['Delta', 'Epsilon']) {
      edit(digest, (text) => `${text}\n${typed}`);
      await learn(title, { project });
      expect(box.read(digest)).toContain(`\n${typed}\n`);
      edit(digest, (text) => text.replace(typed, ''));
      await refreshNow();
      expect(box.read(digest)).not.toContain('Fridays');
    }
    expect(statuses(noteStore)).toEqual(Array(5).fill('active'));
  });

  it.each([
    ['reworded', (line) => line.replace('the other way', 'by hand')],
    ['given a remark', (line) => `${line}\n  - Not on Fridays.`],
  ])("keeps an entry that was %s as the user's text, and leaves its note alone", async (_, change) => {
    const { box, beta, edit, now, refreshNow } = await withThree();
    const [entry] = /^.*Beta.*/m.exec(box.read(digest));
    edit(digest, (text) => text.replace(entry, change(entry)));
    await refreshNow();
    await refreshNow({ rebuild: true });
    expect(now(beta)).toMatchObject({ status: 'active', text: beta.text });
    expect(box.read(digest)).toContain(change(entry));
    expect(box.read(digest).match(/^.*Beta.*/gm)).toHaveLength(1);
  });

  it('waits while the file is open in an editor', async () => {
    const { box, noteStore, edit, refreshNow } = await withThree();
    edit(digest, (text) => `${text}Half a sen`);
    await refreshNow({ leave: [digest] });
    expect(noteStore.lessons).toHaveLength(3);
    expect(box.read(digest)).toMatch(/Half a sen$/);
  });

  it.each([
    ['an old copy', (old) => old],
    ['an emptied file', () => ''],
    ['a deleted heading', (_, now) => now.replace(/^#.*\n/m, '')],
    ['bare carriage returns', (_, now) => now.replaceAll('\n', '\r')],
    ['a file cut short in an entry', (_, now) => now.slice(0, now.indexOf('Beta looks'))],
    ['a file cut short in its list', (_, now) => now.slice(0, -30)],
    ['two copies joined', (old, now) => old + now.slice(now.indexOf('<!--'))],
    ['conflict markers', (old, now) => `<<<<<<< HEAD\n${old}=======\n${now}>>>>>>> theirs\n`],
    ['old entries under a new list', (old, now) => old.replace(/<!-- casebook:.*/, /<!-- casebook:.*/.exec(now)[0])],
    [
      'CRLF, a byte-order mark and other bullets',
      (_, now) => `\ufeff${now.replace(/^- /gm, '* ').replaceAll('\n', '\r\n')}`,
    ],
    ['entries made into tasks', (_, now) => now.replace(/^- /gm, '- [ ] ')],
    ['a link that Obsidian has respelled', (_, now) => now.replace(/\[\[.*Beta\]\]/, '[[notes/Beta|Beta]]')],
    [
      "a linter's capitals and blank lines",
      (_, now) => now.replace(/^#.*/gm, (line) => line.toUpperCase()).replace(/^- /gm, '\n- '),
    ],
  ])('changes no lesson and keeps no stray text for %s', async (_, mangle) => {
    const { box, noteStore, learn, edit, refreshNow } = await withThree();
    const old = box.read(digest);
    await learn('Delta', { project });
    const body = () => box.read(digest).slice(box.read(digest).indexOf('<!--'));
    const whole = body();
    edit(digest, (now) => mangle(old, now));
    await refreshNow();
    if (!project || !box.read(digest).includes('<<<<<<<')) expect(body()).toBe(whole);
    expect(statuses(noteStore)).toEqual(['active', 'active', 'active', 'active']);
  });

  it("leaves a file alone, and says so, when it breaks off in the user's text", async () => {
    const { box, edit, refreshNow } = await withThree();
    edit(digest, (text) => `${text}Delete the uploads bucket only after the backup.`);
    await refreshNow();
    edit(digest, (text) => text.split(' only after')[0]);
    await refreshNow();
    expect(box.read(digest)).toMatch(/uploads bucket$/);
    expect(listProblems(box.machine())).toMatchObject([{ message: expect.stringContaining('only part of it') }]);
  });

  it('does not retire a lesson whose note has not arrived yet, or take its entry for typing', async () => {
    const { box, noteStore, beta, file, remove, refreshNow } = await withThree();
    const note = box.read(beta.path);
    remove(beta.path);
    await refreshNow();
    box.write(file(beta.path), note);
    await refreshNow();
    expect(statuses(noteStore)).toEqual(['active', 'active', 'active']);
  });

  it('keeps what was typed into a conflict copy, and retires nothing for it', async () => {
    const { box, noteStore, file, refreshNow } = await withThree();
    const copy = file(digest.replace('.md', ' (conflicted copy 2026-03-02).md'));
    box.write(copy, `${withoutLine('Beta')(box.read(digest))}\nTyped on the laptop\n`);
    await refreshNow();
    expect(statuses(noteStore)).toEqual(['active', 'active', 'active']);
    expect(box.read(digest)).toContain('Typed on the laptop');
    expect(fs.existsSync(copy)).toBe(false);
  });

  it('brings the file back after it was deleted', async () => {
    const { box, remove, refreshNow } = await withThree();
    const before = box.read(digest);
    remove(digest);
    await refreshNow();
    expect(box.read(digest)).toBe(before);
  });
});

describe('digests in the first format', () => {
  async function released() {
    const vault = await scratchNotes();
    fs.cpSync(path.join(import.meta.dirname, '../../fixtures/vault-0.1/Casebook'), vault.box.folder, {
      recursive: true,
    });
    await vault.noteStore.reload();
    const retired = () => vault.noteStore.lessons.flatMap(({ status, title }) => (status === 'retired' ? title : []));
    return { ...vault, retired };
  }

  it('carry over with every lesson and no seal', async () => {
    const { box, noteStore, refreshNow } = await released();
    const before = statuses(noteStore);
    const files = ['gotchas.md', 'knowledge.md', ...box.list('projects')];
    const entries = () =>
      files.map(
        (file) =>
          box
            .read(file)
            .split(/Recent sessions|최근 세션/)[0]
            .match(/^- /gm).length,
      );
    const counts = entries();
    await refreshNow();
    expect(statuses(noteStore)).toEqual(before);
    expect(entries()).toEqual(counts);
    for (const file of files) expect(box.read(file)).not.toMatch(/ \^[\da-f]{6}|^- \*\*/m);
  });

  it('keep what was typed, edited and removed since the last refresh', async () => {
    const { box, edit, retired, refreshNow } = await released();
    const before = retired();
    const [entry] = /^.*GITHUB_TOKEN.*/m.exec(box.read('gotchas.md'));
    edit(
      'gotchas.md',
      (text) => `${withoutLine('GITHUB_TOKEN')(text).replace('the old hyphenated', 'my own')}Typed.\n`,
    );
    await refreshNow();
    expect(retired().filter((title) => !before.includes(title))).toEqual([
      'A push made with GITHUB_TOKEN starts no workflow',
    ]);
    expect(box.read('gotchas.md')).toMatch(/Typing my own command.*arguments\.\n\nTyped\./);
    edit('knowledge.md', (text) => `${text}${entry}\n`);
    await refreshNow();
    expect(retired()).toEqual(before);
  });
});
