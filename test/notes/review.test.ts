import { describe, expect, it } from 'vitest';
import { dismissed } from '../../src/notes/dismissed';
import { accept, inbox, INBOX_LIMIT, reject, retire, setPinned, setScope, undo } from '../../src/notes/review';
import { BLOG, draft, scratchNotes, SHOP } from './support';

const WAITING = { confidence: 'medium', reviewReason: 'Medium confidence.' };

describe('review', () => {
  it('keeps a waiting lesson out of the digest until it is accepted', async () => {
    const { box, noteStore, learn, refreshNow } = await scratchNotes();
    const lesson = await learn('Doubtful', WAITING);
    expect(box.read('gotchas.md')).not.toContain('Doubtful');
    await accept(noteStore, lesson);
    await refreshNow();
    expect(box.read('gotchas.md')).toContain('Doubtful');
    expect(noteStore.byId(lesson.id).filing.tags).toEqual(['casebook/gotcha']);
  });

  it("follows a status typed into the note, and keeps the user's tags", async () => {
    const { noteStore, learn, set, now, refreshNow } = await scratchNotes();
    const lesson = await learn('Doubtful', WAITING);
    set(lesson.path, { status: 'Rejected', tags: ['mine', 'casebook/review'] });
    await refreshNow();
    expect(now(lesson).filing.tags).toEqual(['casebook/rejected', 'mine']);
    expect(await dismissed(noteStore)).toEqual([now(lesson)]);
  });

  it('undoes each decision in turn, back to the note as it was', async () => {
    const { noteStore, learn, now } = await scratchNotes();
    const lesson = await learn('Doubtful', { ...WAITING, project: SHOP });
    await reject(noteStore, lesson);
    await accept(noteStore, lesson);
    await setPinned(noteStore, lesson, true);
    await setScope(noteStore, lesson, BLOG);
    await setScope(noteStore, lesson, undefined);
    await retire(noteStore, lesson);

    const actions = [];
    for (let undone; (undone = await undo(noteStore));) actions.push(undone.action);
    expect(actions).toEqual(['retired', 'made global', 'moved to a project', 'pinned', 'accepted', 'rejected']);
    expect(now(lesson)).toEqual(lesson);
  });

  it('says so when the note has been deleted meanwhile', async () => {
    const { noteStore, learn, remove } = await scratchNotes();
    const lesson = await learn('Doubtful', WAITING);
    remove(lesson.path);
    await expect(accept(noteStore, lesson)).rejects.toThrow(/deleted/);
  });

  it('bounds the inbox by retiring the oldest, deletes nothing, and lets a repeat bring one back', async () => {
    const { box, noteStore, apply, evidence, now } = await scratchNotes();
    const changes = Array.from({ length: INBOX_LIMIT + 5 }, (_, number) => ({
      type: 'add',
      draft: draft(`Doubt ${number}`, WAITING),
      evidence: evidence(),
    }));
    const [oldest] = await apply(...changes);
    expect(inbox(noteStore)).toHaveLength(INBOX_LIMIT);
    expect(box.list('notes')).toHaveLength(INBOX_LIMIT + 5);
    expect([oldest.status, await dismissed(noteStore)]).toEqual(['retired', []]);

    await apply({ type: 'repeat', lesson: oldest, evidence: evidence() });
    expect(now(oldest).status).toBe('review');
    expect(inbox(noteStore)).toHaveLength(INBOX_LIMIT);
  });
});

describe('narrowing a lesson to one project', () => {
  const olds = [
    ['another project’s note', { project: BLOG }],
    ['a global one', {}],
  ];
  const proposing = async (scope) => {
    const vault = await scratchNotes();
    const old = await vault.learn('Old', scope);
    return { ...vault, old, heir: await vault.learn('New', { reviewReason: 'Unsure.' }, { replaces: old }) };
  };

  it.each(olds)('leaves %s in use, and undoing it brings the claim back', async (_, scope) => {
    const { noteStore, now, old, heir } = await proposing(scope);
    await setScope(noteStore, heir, SHOP);
    await accept(noteStore, heir);
    expect([now(old).status, now(heir).filing.supersedes]).toEqual(['active', []]);
    await undo(noteStore);
    await undo(noteStore);
    await accept(noteStore, heir);
    expect(now(old).status).toBe('superseded');
  });

  it.each(olds)('brings back %s that it had superseded', async (_, scope) => {
    const { noteStore, now, old, heir } = await proposing(scope);
    await accept(noteStore, heir);
    await setScope(noteStore, heir, SHOP);
    expect(now(old)).toMatchObject({ status: 'active', filing: { supersededBy: undefined } });
  });

  it('leaves another project’s note in use when it is done by editing the properties', async () => {
    const { now, old, heir, set, refreshNow } = await proposing({ project: BLOG });
    set(heir.path, { project: SHOP, status: 'active' });
    await refreshNow();
    expect(now(old).status).toBe('active');
  });
});
