import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeSyntheticNotes } from '../../bench/synthetic-notes';
import { reasonFor } from '../../src/notes/doubts';
import { setConfidential } from '../../src/notes/project/actions';
import { accept, reject, retire } from '../../src/notes/review';
import { refresh } from '../../src/refresh/refresh';
import {
  assistant,
  BLOG,
  failed,
  idIn,
  judging,
  metAgain,
  page,
  ran,
  rule,
  SHOP,
  teaching,
  trap,
  TRAP_TURNS,
  user,
} from './teaching';

const OLD = 'Deploy staging with the make target';
const NEW = 'Push a tag to release to staging';

describe('a repeat', () => {
  test('of one trap in twelve transcripts is one note with twelve sources, by its id or its title', async () => {
    const { teach, noteStore } = await teaching();
    for (let met = 0; met < 12; met++) await teach(TRAP_TURNS, met % 2 ? metAgain('Compose', trap().quote) : [trap()]);
    expect(noteStore.lessons).toMatchObject([{ status: 'active', seen: 12 }]);
    expect(noteStore.lessons[0].sources).toHaveLength(12);
  });

  test('is not counted when its quote is not in the source', async () => {
    const { teach, noteStore } = await teaching();
    await teach(TRAP_TURNS, [trap()]);
    expect((await teach(TRAP_TURNS, metAgain('Compose', 'an invented line'))).reasons).toEqual(['noQuote']);
    expect(noteStore.lessons).toMatchObject([{ seen: 1 }]);
  });

  test('in other words is counted when the model names the known lesson', async () => {
    const { teach, state, noteStore } = await teaching();
    await state('Never use emoji');
    await teach([user('이모지 쓰지 마')], (request) => [rule('이모지 쓰지 마', { repeats: idIn(request, 'emoji') })]);
    expect(noteStore.lessons).toMatchObject([{ title: 'Never use emoji', seen: 2 }]);
  });

  test('of a source that was read before adds nothing', async () => {
    const { teach, noteStore } = await teaching();
    for (const reply of [[trap()], metAgain('Compose', trap().quote)])
      await teach(TRAP_TURNS, reply, { hash: 'the-same' });
    expect(noteStore.lessons).toMatchObject([{ seen: 1 }]);
  });

  test('within one reply is one note, the best proven', async () => {
    const { teach, noteStore } = await teaching();
    await teach(TRAP_TURNS, [trap({ confidence: 'medium' }), trap()]);
    expect(noteStore.lessons).toMatchObject([{ status: 'active' }]);
  });

  test('of a hand-written note adds no note and keeps its text', async () => {
    const { teach, noteStore, box } = await teaching();
    box.note('Compose is a docker subcommand', 'There is no docker-compose binary any more.');
    await teach(TRAP_TURNS, metAgain('Compose', trap().quote));
    expect(noteStore.lessons).toMatchObject([{ text: 'There is no docker-compose binary any more.' }]);
  });

  test('with a doubtful quote does not put that quote in the active note', async () => {
    const { teach } = await teaching();
    await teach(TRAP_TURNS, [trap()]);
    const clipped = [{ speaker: 'page', text: 'Compose moved, says a stranger' }];
    const { lesson } = await teach(clipped, [trap({ quote: clipped[0].text })]);
    expect(lesson).toMatchObject({ seen: 2, quotes: [trap().quote] });
  });

  test('with proof takes the place of a note that waited for it', async () => {
    const { teach, titles } = await teaching();
    for (let met = 0; met < 2; met++) await teach([page(trap().quote)], [trap()]);
    expect(titles('review')).toHaveLength(1);
    await teach(TRAP_TURNS, [trap()]);
    expect([titles('active'), titles('review')]).toEqual([[trap().title], []]);
  });

  test.each([
    ['Deploying to staging needs the office VPN turned on', 'Deploying to production needs the office VPN turned on'],
    ['Node 18 needs the fetch flag', 'Node 16 needs the fetch flag'],
    ['Prefer npm to pnpm here', 'Prefer pnpm to npm here'],
    ['Keep the build cache on', 'Keep the build cache off'],
    ['Use tabs in makefiles', 'Use pnpm in the workspace'],
  ])('is not seen between "%s" and "%s"', async (first, second) => {
    const { state, titles } = await teaching();
    await state(first);
    await state(second);
    expect(titles('active')).toHaveLength(2);
  });
});

describe('an unconfirmed lesson', () => {
  const unsure = [trap({ confidence: 'medium' })];
  const again = metAgain('Compose', trap().quote);

  test('is shown whole to the extractor, and a second session confirms it', async () => {
    const { teach, requests } = await teaching();
    const how = `${'Check the daemon first. '.repeat(20)}Then run docker compose.`;
    expect((await teach(TRAP_TURNS, [{ ...unsure[0], how }])).lesson.status).toBe('unconfirmed');
    expect((await teach(TRAP_TURNS, again)).lesson).toMatchObject({ status: 'active', reviewReason: undefined });
    expect(requests.at(-1).prompt).toContain(how);
  });

  test('is not confirmed by a later slice of its own session', async () => {
    const { teach } = await teaching();
    await teach(TRAP_TURNS, unsure, { sessionId: 'one' });
    expect((await teach(TRAP_TURNS, again, { sessionId: 'one' })).lesson.status).toBe('unconfirmed');
  });

  test.each([
    ['a page', [page(trap().quote)], trap().quote],
    [
      'the assistant saying it back',
      [failed('make', 'no rule'), assistant('Run docker compose.')],
      'Run docker compose.',
    ],
  ])('is not confirmed by %s', async (_, turns, quote) => {
    const { teach, titles } = await teaching();
    await teach(TRAP_TURNS, unsure);
    await teach(turns, metAgain('Compose', quote));
    expect(titles('unconfirmed')).toEqual([trap().title]);
  });

  test('whose fix was never seen to work needs a session in which it does', async () => {
    const { teach } = await teaching();
    await teach(TRAP_TURNS.slice(0, 2), [trap()]);
    expect((await teach(TRAP_TURNS.slice(0, 2), again)).lesson.status).toBe('unconfirmed');
    expect((await teach(TRAP_TURNS, again)).lesson.status).toBe('active');
  });

  test('gives way to an unsure lesson that contradicts it, which an active one does not', async () => {
    const { state, titles } = await teaching();
    await state(OLD, { confidence: 'medium' });
    await state(NEW, { confidence: 'medium', replaces: OLD });
    expect([titles('superseded'), titles('unconfirmed')]).toEqual([[OLD], [NEW]]);
    await state(NEW);
    const { lesson } = await state('Release by hand', { confidence: 'medium', replaces: NEW });
    expect([lesson.reviewReason, titles('active')]).toEqual([reasonFor('conflict'), [NEW]]);
  });
});

describe('a refinement', () => {
  const FULLER = 'Use docker compose in scripts and Makefiles too';
  const refining = (fields) => (request) => [trap({ title: FULLER, refines: idIn(request, 'Compose'), ...fields })];

  test('takes the place of the note, with its scope, sources and guard', async () => {
    const { teach, titles } = await teaching();
    await teach(TRAP_TURNS, [trap({ avoid: ['docker-compose'] })]);
    const { lesson } = await teach(TRAP_TURNS, refining({ scope: 'project' }));
    expect(lesson).toMatchObject({ status: 'active', project: undefined, seen: 2, avoid: ['docker-compose'] });
    expect([lesson.sources.length, titles('superseded')]).toEqual([2, [trap().title]]);
  });

  test('by a second session confirms an unconfirmed lesson, and an unsure one leaves an active lesson alone', async () => {
    const { teach, titles } = await teaching();
    await teach(TRAP_TURNS, [trap({ confidence: 'medium' })]);
    await teach(TRAP_TURNS, refining({ confidence: 'medium' }));
    await teach(TRAP_TURNS, (request) => [
      trap({ title: 'More', confidence: 'medium', refines: idIn(request, FULLER) }),
    ]);
    expect([titles('active'), titles('unconfirmed'), titles('review')]).toEqual([[FULLER], [], []]);
  });

  test('of a global lesson that another project taught waits for review', async () => {
    const { teach, titles } = await teaching();
    await teach(TRAP_TURNS, [trap()]);
    const { lesson } = await teach(TRAP_TURNS, refining(), { project: BLOG });
    expect([lesson.reviewReason, titles('active')]).toEqual([reasonFor('wider'), [trap().title]]);
  });
});

describe('a near note that the extractor did not see', () => {
  const [FIRST, SECOND] = ['Prefer npm to pnpm here', 'Prefer pnpm to npm here'];

  test('costs a second request, and a note that it saw costs none', async () => {
    const { state, noteStore, requests } = await teaching();
    const { lesson } = await state(FIRST);
    await state('Prefer npm to yarn here');
    expect(requests).toHaveLength(2);
    await retire(noteStore, lesson);
    await state(SECOND);
    expect(requests.slice(2).map(({ prompt }) => prompt.includes(FIRST))).toEqual([false, true]);
  });

  test.each([
    ['repeats', []],
    ['replaces', [SECOND]],
  ])('that was retired and that the candidate %s leaves %j active', async (relation, active) => {
    const { state, noteStore, titles } = await teaching();
    await retire(noteStore, (await state(FIRST)).lesson);
    await state(SECOND, {}, { compare: judging(relation, FIRST) });
    expect(titles('active')).toEqual(active);
  });

  test('that the extractor did not see is compared, however few words it shares', async () => {
    const { state, noteStore, titles } = await teaching();
    const known = 'Fold corrections into the commit that introduced them';
    await retire(noteStore, (await state(known)).lesson);
    await state(
      'Make a fixup commit, autosquash, then force push with lease',
      {},
      { compare: judging('repeats', known) },
    );
    expect(titles('active')).toEqual([]);
  });

  test('that waits for review gains the source, and is never shown to the extractor', async () => {
    const { teach, noteStore, requests } = await teaching();
    await teach([page(trap().quote)], [trap()]);
    const reworded = [trap({ title: 'The hyphenated command is gone' })];
    await teach([page(trap().quote)], reworded, { compare: judging('repeats', 'Compose is') });
    expect(noteStore.lessons).toMatchObject([{ status: 'review', seen: 2 }]);
    expect(requests[1].prompt).not.toContain(trap().title);
  });
});

describe('an assistant that repeats a known lesson', () => {
  const SAID = 'Run docker compose, as compose is a docker subcommand.';
  const asked = user('Why is there no such command?');

  test.each([
    ['in its own words', SAID, metAgain('Compose', SAID)],
    ['word for word', trap().title, [trap({ title: 'Containers start through the main binary', quote: trap().title })]],
  ])('teaches nothing %s', async (_, said, reply) => {
    const { teach, noteStore } = await teaching();
    await teach(TRAP_TURNS, [trap()]);
    expect((await teach([asked, assistant(said)], reply)).reasons).toEqual(['echo']);
    expect(noteStore.lessons).toMatchObject([{ seen: 1 }]);
  });

  test('counts once the trap has been hit again', async () => {
    const { teach } = await teaching();
    await teach(TRAP_TURNS, [trap()]);
    const turns = [asked, failed('docker-compose ps', 'not found'), assistant(SAID), ran('docker compose ps')];
    expect((await teach(turns, [trap({ quote: SAID })])).lesson.seen).toBe(2);
  });
});

test('two rules that one reply draws from one sentence are two', async () => {
  const { teach, titles } = await teaching();
  const quote = 'Never put emoji or links in commit messages.';
  const rules = ['No emoji in commit messages', 'No links in commit messages'];
  await teach(
    [user(quote)],
    rules.map((title) => rule(title, { quote })),
  );
  expect(titles('active')).toEqual(rules);
});

test('lessons about C++ and C# are two', async () => {
  const { state, titles } = await teaching();
  for (const language of ['C++', 'C#']) await state(`Always build ${language} with warnings on`);
  expect(titles('active')).toHaveLength(2);
});

describe('a contradiction', () => {
  test.each(['indexed', 'newer than the index'])(
    "supersedes the project's own note among hundreds, %s",
    async (age) => {
      const { state, titles, box, noteStore } = await teaching();
      writeSyntheticNotes(box.folder, 300);
      if (age === 'indexed') await state(OLD);
      await refresh(noteStore);
      if (age !== 'indexed') await state(OLD);
      await state(NEW, { replaces: OLD });
      expect(titles('superseded')).toEqual([OLD]);
      expect(titles('active')).toContain(NEW);
    },
  );

  test.each([
    ['a global lesson', { scope: 'global' }, {}],
    ['a lesson for every platform', {}, { platform: 'zsh' }],
  ])('of %s waits for review', async (_, old, fresh) => {
    const { state, titles } = await teaching();
    await state(OLD, old);
    const { lesson } = await state(NEW, { ...fresh, replaces: OLD });
    expect([lesson.reviewReason, titles('active')]).toEqual([reasonFor('wider'), [OLD]]);
  });

  test('of a note that the user edited waits for review, once however often it is met', async () => {
    const { state, titles, box, noteStore } = await teaching();
    const old = (await state(OLD)).lesson;
    box.write(path.join(box.folder, old.path), box.read(old.path).replace(`# ${OLD}\n`, '$&\nOnly on Fridays.\n'));
    const { lesson } = await state(NEW, { replaces: OLD });
    await state(NEW, { replaces: OLD });
    expect([lesson.reviewReason, titles('active'), titles('review')]).toEqual([reasonFor('usersNote'), [OLD], [NEW]]);
    await accept(noteStore, lesson);
    expect(titles('active')).toEqual([NEW]);
  });

  test('from an older source never supersedes a newer lesson', async () => {
    const { state, titles } = await teaching();
    await state(NEW, {}, { date: '2026-03-01T15:00:00Z' });
    const { reasons } = await state(OLD, { replaces: NEW }, { date: '2026-03-01T09:00:00Z' });
    expect([reasons, titles('active')]).toEqual([['outdated'], [NEW]]);
  });

  test('is not undone by meeting the superseded lesson again, unless the model says so', async () => {
    const { state, titles } = await teaching();
    await state(OLD);
    await state(NEW, { replaces: OLD });
    expect((await state(OLD, {}, { date: '2025-01-01' })).reasons).toEqual(['outdated']);
    await state(OLD, { replaces: NEW });
    expect(titles('active')).toEqual([OLD]);
  });
});

describe('another project', () => {
  test("proposes a global lesson that holds none of the first project's own details", async () => {
    const { state, noteStore } = await teaching();
    await state(OLD, { why: 'The host build.acme.internal has no other way in.' });
    await state(OLD, {}, { project: BLOG });
    expect(noteStore.lessons.find(({ project }) => !project).text).not.toContain('acme');
  });

  test("never has its notes shown to the extractor, nor a global note's quote", async () => {
    const { state, teach, requests } = await teaching();
    await state(OLD);
    await teach(TRAP_TURNS, [trap()]);
    await state(NEW, {}, { project: BLOG });
    const { prompt } = requests.at(-1);
    expect(prompt).toContain(trap().title);
    for (const hidden of [OLD, trap().quote]) expect(prompt).not.toContain(hidden);
  });

  test('gets its own note of the same lesson, and a global one is proposed', async () => {
    const { state, noteStore } = await teaching();
    await state(OLD);
    await state(OLD, {}, { project: BLOG });
    const scopes = noteStore.lessons.map(({ status, project }) => `${status} ${project?.split(' ')[0] ?? 'global'}`);
    expect(scopes.sort()).toEqual(['active blog', 'active storefront', 'review global']);
  });

  test('that is confidential proposes nothing', async () => {
    const { state, noteStore, titles } = await teaching();
    await state(OLD);
    await setConfidential(noteStore, SHOP, true);
    await state(OLD, {}, { project: BLOG });
    expect([titles('active'), titles('review')]).toEqual([[OLD, OLD], []]);
  });
});

describe.each([
  ['rejected', ({ noteStore }, lesson) => reject(noteStore, lesson)],
  ['deleted', ({ box }, lesson) => fs.rmSync(path.join(box.folder, lesson.path))],
])('a lesson that was %s', (_, remove) => {
  test.each([
    ['in the same words', {}],
    ['under another title', { title: 'The hyphenated command is gone' }],
    ['in another scope', { scope: 'project' }],
  ])('does not come back %s', async (_, fields) => {
    const vault = await teaching();
    await remove(vault, (await vault.teach(TRAP_TURNS, [trap({ confidence: 'medium' })])).lesson);
    expect((await vault.teach(TRAP_TURNS, [trap(fields)])).reasons).toEqual(['dismissed']);
    expect(vault.titles('active')).toEqual([]);
  });
});
