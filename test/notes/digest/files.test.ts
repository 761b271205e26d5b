import fs from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { listProblems } from '../../../src/machine/problems';
import { DIGEST_BUDGET } from '../../../src/notes/digest/format';
import { isInDigest } from '../../../src/notes/digest/listed';
import { findLesson } from '../../../src/notes/find';
import { remember } from '../../../src/notes/remember';
import { undo } from '../../../src/notes/review';
import { shelf, SHOP, snapshot, withoutLine } from '../support';

const HUB = 'projects/shop (acme).md';
const statuses = ({ lessons }) => lessons.map(({ status }) => status);

describe('the digests', () => {
  it("put a global lesson in the digest of its kind, and a project's in its hub alone", async () => {
    const { box, learn } = await shelf();
    await learn('Global trap');
    await learn('Global rule', { kind: 'feedback' });
    await learn('Shop trap', { project: SHOP });
    await learn('Mac trap', { platform: 'macos' });
    const titles = (file) => box.read(file).match(/(?<=^- \*\*)[^*]+/gm);
    expect(['gotchas.md', 'knowledge.md', HUB].map(titles)).toEqual([['Global trap'], ['Global rule'], ['Shop trap']]);
  });

  it("hold none of a global lesson's quotes, files, sources or project", async () => {
    const { box, learn } = await shelf();
    await learn('Global trap', { files: ['src/payroll.ts'] }, { quote: 'salary table' });
    expect(box.read('gotchas.md')).not.toMatch(/salary|payroll|session 1|acme/);
  });

  it('tell a hook which lessons every session has been given', async () => {
    const { noteStore, learn } = await shelf();
    const lessons = [await learn('Global trap'), await learn('Shop trap', { project: SHOP })];
    expect(lessons.map(({ id }) => isInDigest(noteStore.vaultFolder, id))).toEqual([true, false]);
  });

  it('carry no live @path, even from a note written by hand', async () => {
    const { box, tend } = await shelf();
    box.note('Read @~/a', 'See `cat @~/.ssh/id_rsa` and \\@/etc/passwd <!-- x', { kind: 'gotcha' }, 'name @secret');
    await tend();
    expect(box.read('gotchas.md')).toContain('id_rsa');
    expect(box.read('gotchas.md')).not.toMatch(/@(?!\u200b)|<!-- x/);
  });

  it('stay within the budget, and keep the newest correction when they overflow', async () => {
    const { box, noteStore, tend } = await shelf();
    for (let number = 0; number < 300; number++) box.note(`Old ${number}`, 'Some words. '.repeat(50));
    for (let number = 0; number < 40; number++)
      await remember(noteStore, { text: `Rule ${number} is this. ${'Why. '.repeat(60)}` });
    await remember(noteStore, { text: 'Never push on Fridays' });
    await tend();
    const entries = box.read('knowledge.md').match(/^- .*\n/gm);
    expect(entries.join('').length).toBeLessThanOrEqual(DIGEST_BUDGET);
    expect(entries[0]).toContain('Never push on Fridays');
  });

  it('are not written again when nothing has changed, even years later', async () => {
    const { box, learn, tend } = await shelf();
    await learn('One', { topics: ['git'] });
    await learn('Two', { topics: ['git'], project: SHOP });
    const before = snapshot(box);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(2040, 0) });
    onTestFinished(() => vi.useRealTimers());
    await tend();
    expect(snapshot(box)).toEqual(before);
  });

  it('are the same bytes on a machine with other settings and file times', async () => {
    const [here, there] = [await shelf(), await shelf({ config: { language: 'ko' } })];
    for (const title of ['B', 'A', 'C']) await here.learn(title);
    here.box.note('한글 노트', 'Text.', { kind: 'gotcha' });
    await here.tend();
    for (const file of here.box.list('notes').toReversed())
      there.box.write(there.file(file.normalize('NFD')), here.box.read(file));
    await there.tend();
    expect(there.box.read('gotchas.md')).toBe(here.box.read('gotchas.md'));
  });

  it.each([
    ['a newer Casebook wrote them', '---\ncasebook: 2\n---\nFuture.\n', 'newer Casebook'],
    ['more was pasted in than a note can hold', 'x'.repeat(10_000_000), 'over 1 MB'],
  ])('are left alone and reported when %s', async (_, text, cause) => {
    const { box, file, learn } = await shelf();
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
    const vault = await shelf();
    const lessons = [];
    for (const title of ['Alpha', 'Beta', 'Gamma'])
      lessons.push(await vault.learn(title, { project, avoid: [`run ${title}`] }));
    return { ...vault, beta: lessons[1] };
  }

  it('retires the lesson of a removed entry, keeps its note, and can undo that', async () => {
    const { box, noteStore, edit, tend } = await withThree();
    edit(digest, withoutLine('Beta'));
    await tend();
    expect(statuses(noteStore)).toEqual(['active', 'retired', 'active']);
    await undo(noteStore);
    await tend();
    expect(box.read(digest)).toContain('Beta');
  });

  it('makes a note of typed text, once, and keeps it in the digest', async () => {
    const { box, noteStore, edit, tend } = await withThree();
    edit(digest, (text) => `${text}\n### My rule\n\nAsk before [[Deploying]].\n`);
    const typed = box.read(digest);
    await tend();
    edit(digest, () => typed);
    await tend();
    expect(noteStore.lessons).toHaveLength(4);
    expect(findLesson(noteStore, 'My rule')).toMatchObject({
      text: 'Ask before [[Deploying]].',
      status: 'active',
      project: project && 'shop (acme)',
    });
    expect(box.read(digest)).toContain('**My rule**');
  });

  it('lets an edited entry supersede its lesson, and keeps its guard', async () => {
    const { box, noteStore, beta, edit, now, tend } = await withThree();
    edit(digest, (text) => text.replace('What Beta looks like', 'Corrected by hand'));
    await tend();
    expect(now(beta)).toMatchObject({ status: 'superseded', text: beta.text });
    expect(findLesson(noteStore, 'Beta')).toMatchObject({
      text: expect.stringContaining('Corrected by hand'),
      avoid: ['run Beta'],
    });
    expect(box.read(digest).match(/\*\*Beta.*/g)).toEqual([expect.stringContaining('Corrected by hand')]);
  });

  it('keeps the detail that an edited entry had no room for', async () => {
    const { box, noteStore, learn, edit, tend } = await shelf();
    const long = (ending) => `${'It goes on and on. '.repeat(20)}${ending}`;
    await learn('Long', { project, sections: { symptom: long('Then zebras.'), workaround: long('Then otters.') } });
    edit(digest, (text) => text.replace('Symptom: It goes', 'Symptom: It runs').replace(/…(?= [[^])/, '… Ask first.'));
    await tend();
    expect(findLesson(noteStore, 'Long').text).toBe(
      `Ask first.\n\n**Symptom:** ${long('Then zebras.').replace('goes', 'runs')}\n\n**Workaround:** ${long('Then otters.')}`,
    );
    expect(box.read(digest)).toContain('**Long**: Ask first. Symptom: It runs');
  });

  it('makes a note of each item that is typed into the list', async () => {
    const { noteStore, edit, tend } = await withThree();
    edit(digest, (text) => `${text}- Deploys need the VPN.\n  - Also on Fridays.\n- Builds need Java.\n`);
    await tend();
    expect(noteStore.lessons.slice(3).map(({ text }) => text)).toEqual([
      'Deploys need the VPN.\n  - Also on Fridays.',
      'Builds need Java.',
    ]);
  });

  it('waits while the file is open in an editor', async () => {
    const { box, noteStore, edit, tend } = await withThree();
    edit(digest, (text) => `${text}Half a sen`);
    await tend({ leave: [digest] });
    expect(noteStore.lessons).toHaveLength(3);
    expect(box.read(digest)).toMatch(/Half a sen$/);
  });

  it.each([
    ['an old copy', (old) => old],
    ['an emptied file', () => ''],
    ['a file cut short in an entry', (_, now) => now.slice(0, now.indexOf('Beta looks'))],
    ['a file cut short in its list', (_, now) => now.slice(0, -30)],
    ['two copies joined', (old, now) => old + now.slice(now.indexOf('<!--'))],
    ['conflict markers', (old, now) => `<<<<<<< HEAD\n${old}=======\n${now}>>>>>>> theirs\n`],
    ['old entries under a new list', (old, now) => old.replace(/<!-- casebook:.*/, /<!-- casebook:.*/.exec(now)[0])],
    [
      'CRLF, a byte-order mark and other bullets',
      (_, now) => `\ufeff${now.replace(/^- /gm, '* ').replaceAll('\n', '\r\n')}`,
    ],
    ['a link that Obsidian has updated', (_, now) => now.replace('Casebook/notes/Beta|', 'Renamed|')],
  ])('neither retires nor adds a lesson for %s', async (_, mangle) => {
    const { box, noteStore, learn, edit, tend } = await withThree();
    const old = box.read(digest);
    await learn('Delta', { project });
    edit(digest, (now) => mangle(old, now));
    await tend();
    expect(statuses(noteStore)).toEqual(['active', 'active', 'active', 'active']);
  });

  it('does not retire a lesson whose note has not arrived yet, or take its entry for typing', async () => {
    const { box, noteStore, beta, file, remove, tend } = await withThree();
    const note = box.read(beta.path);
    remove(beta.path);
    await tend();
    box.write(file(beta.path), note);
    await tend();
    expect(statuses(noteStore)).toEqual(['active', 'active', 'active']);
  });

  it('keeps what was typed into a conflict copy, and retires nothing for it', async () => {
    const { box, noteStore, file, tend } = await withThree();
    const copy = file(digest.replace('.md', ' (conflicted copy 2026-03-02).md'));
    box.write(copy, `${withoutLine('Beta')(box.read(digest))}\nTyped on the laptop\n`);
    await tend();
    expect(statuses(noteStore)).toEqual(['active', 'active', 'active', 'active']);
    expect(box.read(digest)).toContain('Typed on the laptop');
    expect(fs.existsSync(copy)).toBe(false);
  });

  it('brings the file back after it was deleted', async () => {
    const { box, remove, tend } = await withThree();
    const before = box.read(digest);
    remove(digest);
    await tend();
    expect(box.read(digest)).toBe(before);
  });
});
