import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeSyntheticNotes } from '../../bench/synthetic-notes';
import { DOUBTS, REFUSALS } from '../../src/distill/reasons';
import { setConfidential } from '../../src/notes/project/actions';
import { accept, reject } from '../../src/notes/review';
import { assistant, BLOG, failed, idIn, ran, rule, SHOP, teaching, trap, TRAP_TURNS, user } from './teaching';

const OLD = 'Deploy staging with the make target';
const NEW = 'Push a tag to release to staging';

describe('a repeat', () => {
  test('of one trap in twelve transcripts is one note with twelve sources, though the model never notices', async () => {
    const { teach, noteStore } = await teaching();
    const titles = [
      trap().title,
      'No docker-compose binary: Compose is a subcommand',
      'Run docker compose, not docker-compose',
    ];
    for (let met = 0; met < 12; met++) await teach(TRAP_TURNS, [trap({ title: titles[met % 3] })]);
    expect(noteStore.lessons).toMatchObject([{ status: 'active', seen: 12 }]);
    expect(noteStore.lessons[0].sources).toHaveLength(12);
  });

  test('in other words is counted when the model names the known lesson', async () => {
    const { teach, state, noteStore } = await teaching();
    await state('Never use emoji');
    await teach([user('이모지 쓰지 마')], (request) => [rule('이모지 쓰지 마', { repeats: idIn(request, 'emoji') })]);
    expect(noteStore.lessons).toMatchObject([{ title: 'Never use emoji', seen: 2 }]);
  });

  test('of a source that was read before adds nothing', async () => {
    const { teach, noteStore } = await teaching();
    for (const title of [trap().title, 'Compose is a docker subcommand']) {
      await teach(TRAP_TURNS, [trap({ title })], { hash: 'the-same' });
    }
    expect(noteStore.lessons).toMatchObject([{ seen: 1 }]);
  });

  test('within one reply is one note, the best proven', async () => {
    const { teach, noteStore } = await teaching();
    await teach(TRAP_TURNS, [trap({ confidence: 'medium' }), trap({ title: 'Compose is a docker subcommand' })]);
    expect(noteStore.lessons).toMatchObject([{ status: 'active' }]);
  });

  test('of a hand-written note adds no note and keeps its text', async () => {
    const { teach, noteStore, box } = await teaching();
    box.note('Compose is a docker subcommand', 'There is no docker-compose binary any more.');
    await teach(TRAP_TURNS, [trap()]);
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
    await teach(TRAP_TURNS.slice(0, 2), [trap()]);
    await teach(TRAP_TURNS.slice(0, 2), [trap()]);
    expect(titles('review')).toHaveLength(1);
    await teach(TRAP_TURNS, [trap()]);
    expect([titles('active'), titles('review')]).toEqual([[trap().title], []]);
  });

  test.each([
    ['Deploying to staging needs the office VPN turned on', 'Deploying to production needs the office VPN turned on'],
    ['Node 18 needs the fetch flag', 'Node 16 needs the fetch flag'],
    ['Use tabs in makefiles', 'Use pnpm in the workspace'],
  ])('is not seen between "%s" and "%s"', async (first, second) => {
    const { state, titles } = await teaching();
    await state(first);
    await state(second);
    expect(titles('active')).toHaveLength(2);
  });
});

describe('an assistant that repeats a known lesson', () => {
  const SAID = 'Run docker compose, as compose is a docker subcommand.';
  const asked = user('Why is there no such command?');

  test.each([trap().title, 'Containers start through the main binary'])('teaches nothing as "%s"', async (title) => {
    const { teach, noteStore } = await teaching();
    await teach(TRAP_TURNS, [trap()]);
    const { reasons } = await teach([asked, assistant(SAID)], [trap({ title, quote: SAID })]);
    expect(reasons).toEqual([REFUSALS.echo]);
    expect(noteStore.lessons).toMatchObject([{ seen: 1 }]);
  });

  test('is a witness once the trap has been hit again', async () => {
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
  test.each([
    ['Use tabs for indentation', 'Use spaces for indentation, not tabs'],
    ['Use spaces for indentation, not tabs', 'Use tabs for indentation'],
  ])('of "%s" by "%s" is not counted as a repeat', async (old, newer) => {
    const { state, noteStore } = await teaching();
    await state(old);
    await state(newer);
    expect(noteStore.lessons).toMatchObject([
      { title: old, seen: 1 },
      { title: newer, reviewReason: DOUBTS.conflict.en },
    ]);
  });

  test("supersedes the project's own note, which is found by similarity among hundreds", async () => {
    const { state, titles, box } = await teaching();
    await state(OLD);
    writeSyntheticNotes(box.folder, 300);
    await state(NEW, { replaces: OLD });
    expect(titles('superseded')).toEqual([OLD]);
    expect(titles('active')).toContain(NEW);
  });

  test.each([
    ['a global lesson', { scope: 'global' }, {}],
    ['a lesson for every platform', {}, { platform: 'zsh' }],
  ])('of %s waits for review', async (_, old, fresh) => {
    const { state, titles } = await teaching();
    await state(OLD, old);
    const { lesson } = await state(NEW, { ...fresh, replaces: OLD });
    expect([lesson.reviewReason, titles('active')]).toEqual([DOUBTS.wider.en, [OLD]]);
  });

  test('of a note that the user edited waits for review, once however often it is met', async () => {
    const { state, titles, box, noteStore } = await teaching();
    const old = (await state(OLD)).lesson;
    box.write(path.join(box.folder, old.path), box.read(old.path).replace(`# ${OLD}\n`, '$&\nOnly on Fridays.\n'));
    const { lesson } = await state(NEW, { replaces: OLD });
    await state(NEW, { replaces: OLD });
    expect([lesson.reviewReason, titles('active'), titles('review')]).toEqual([DOUBTS.usersNote.en, [OLD], [NEW]]);
    await accept(noteStore, lesson);
    expect(titles('active')).toEqual([NEW]);
  });

  test('from an older source never supersedes a newer lesson', async () => {
    const { state, titles } = await teaching();
    await state(NEW, {}, { date: '2026-03-01T15:00:00Z' });
    const { reasons } = await state(OLD, { replaces: NEW }, { date: '2026-03-01T09:00:00Z' });
    expect([reasons, titles('active')]).toEqual([[REFUSALS.outdated], [NEW]]);
  });

  test('is not undone by meeting the superseded lesson again, unless the model says so', async () => {
    const { state, titles } = await teaching();
    await state(OLD);
    await state(NEW, { replaces: OLD });
    expect((await state(OLD, {}, { date: '2025-01-01' })).reasons).toEqual([REFUSALS.outdated]);
    await state(OLD, { replaces: NEW });
    expect(titles('active')).toEqual([OLD]);
  });

  test.each([
    ['Use pnpm, not yarn', 'Use yarn, not pnpm'],
    ['Always squash commits', 'Never squash commits'],
    ['yarn 대신 pnpm 사용', 'pnpm 대신 yarn 사용'],
  ])('that the model missed, "%s" then "%s", waits and is no repeat', async (first, second) => {
    const { state, titles } = await teaching();
    await state(first);
    await state(second);
    expect([titles('active'), titles('review')]).toEqual([[first], [second]]);
  });

  test('within one source leaves only the later word active', async () => {
    const { teach, titles } = await teaching();
    const rules = ['Always squash commits', 'Never squash commits'];
    await teach(rules.map(user), [rule(rules[0]), rule(rules[1])]);
    expect(titles('active')).toEqual([rules[1]]);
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
    expect((await vault.teach(TRAP_TURNS, [trap(fields)])).reasons).toEqual([REFUSALS.dismissed]);
    expect(vault.titles('active')).toEqual([]);
  });
});
