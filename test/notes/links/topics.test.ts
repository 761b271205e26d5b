import { describe, expect, it } from 'vitest';
import { topicKey } from '../../../src/notes/links/topic-name';
import { BLOG, graphOf, scratchNotes, SHOP, snapshot, WHOLE } from '../support';

describe('topics', () => {
  it.each([
    ['Node.js', 'node js'],
    ['GitHub Actions', 'github-action'],
    ['dependencies', 'Dependency'],
    ['환경 변수', '환경변수'.normalize('NFD')],
    ['APIs', 'api'],
  ])('treats %s and %s as one', (a, b) => expect(topicKey(a)).toBe(topicKey(b)));

  it('keeps C, C# and C++ apart', () => expect(new Set(['C', 'C#', 'C++'].map(topicKey)).size).toBe(3));

  it('has a hub while two lessons share it, in any spelling', async () => {
    const { box, learn, now, remove, refreshNow } = await scratchNotes();
    const first = await learn('First', { topics: ['Node.js'], project: SHOP });
    expect(box.list('topics')).toEqual([]);
    const second = await learn('Second', { topics: ['nodejs'], project: SHOP });
    expect(box.list('topics')).toEqual(['topics/Node.js.md']);
    for (const lesson of [first, second])
      expect(now(lesson).filing.topics).toEqual(['[[Casebook/topics/Node.js|Node.js]]']);

    remove(second.path);
    await refreshNow();
    expect([box.list('topics'), now(first).filing.topics]).toEqual([[], ['Node.js']]);
  });

  it('keeps what the user wrote on a hub, also when it is no longer needed', async () => {
    const { box, learn, edit, remove, refreshNow } = await scratchNotes();
    await learn('First', { topics: ['git'] });
    const second = await learn('Second', { topics: ['git'] });
    edit(
      'topics/git.md',
      (text) => `${text.replace('<!--', 'Above the list.\n\n<!--')}Below it.\n\nAnd more.\n- [[topics/git]]\n`,
    );
    remove(second.path);
    await refreshNow();
    expect(box.read('topics/git.md')).toMatch(/Above the list\.\n\nBelow it\.\n\nAnd more\.\n- \[\[topics\/git\]\]\n$/);
  });

  it('keeps every page small with many lessons, leaves none an orphan, and touches one page for a new one', async () => {
    const { box, refreshNow } = await scratchNotes();
    for (let number = 0; number < 1500; number++)
      box.note(`Note ${number}`, 'Text.', { topics: number % 2 ? ['git'] : [] });
    await refreshNow();
    for (const page of box.list('topics')) expect(box.read(page).split('\n').length).toBeLessThan(450);
    expect(graphOf(box)).toEqual(WHOLE);

    const before = snapshot(box);
    box.note('One more', 'Text.');
    await refreshNow();
    const rewritten = Object.entries(snapshot(box)).filter(
      ([file, [, text]]) => file.includes('topics') && text !== before[file]?.[1],
    );
    expect(rewritten).toHaveLength(1);
  });
});

describe('relatives', () => {
  it("are the lessons that share the most, never another project's, and are followed when they move", async () => {
    const { learn, move, now, refreshNow } = await scratchNotes();
    await learn('Distant', { entities: ['postgres'] });
    const close = await learn('Close', { entities: ['postgres', 'pgbouncer'], project: SHOP });
    await learn('Foreign', { entities: ['postgres', 'pgbouncer'], project: BLOG });
    const lesson = await learn('New', { entities: ['Postgres', 'PgBouncer'], project: SHOP });
    expect(lesson.filing.related).toEqual(['[[Casebook/notes/Close|Close]]', '[[Casebook/notes/Distant|Distant]]']);

    move(close.path, 'notes/Moved.md');
    await refreshNow();
    expect(now(lesson).filing.related).toContain('[[Casebook/notes/Moved|Moved]]');
  });
});
