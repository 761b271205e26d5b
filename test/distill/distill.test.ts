import { describe, expect, test } from 'vitest';
import { assistant, call, failed, idIn, ran, rule, teaching, trap, TRAP_TURNS, user } from './teaching';

const ROUTINE = [ran('git commit -am "Add a footer"'), assistant('Committed.')];
const nothing = () => ({ ranges: [] });

describe('the heuristic', () => {
  test('turns a slice with no failure and no prompt away with a reason and no model call', async () => {
    const { teach, requests } = await teaching({ triage: true });
    expect((await teach(ROUTINE)).skipped).toBe('routine');
    expect(requests).toEqual([]);
  });

  test.each([
    ['a failed call', TRAP_TURNS],
    ...['Use pnpm in this repo.', 'pnpm 써', '今後は pnpm で。', '用 pnpm。', 'Nimm pnpm.', 'Usa pnpm.'].map(
      (words) => [words, [user(words), assistant('OK.')]],
    ),
    ["the assistant's long explanation", [assistant('キューはジョブの重複を防ぎます。'.repeat(10))]],
    ['a dropped document', [{ speaker: 'document', text: 'Staging listens on 5433.' }]],
  ])('lets %s through', async (_, turns) => {
    const { teach, requests } = await teaching();
    expect((await teach(turns)).skipped).toBeUndefined();
    expect(requests).toHaveLength(1);
  });

  test.each([{ force: true }, { arrival: 'saved' }])('is skipped, like triage, for %o', async (how) => {
    const { teach, requests } = await teaching({ triage: true });
    await teach(ROUTINE, [], how);
    expect(requests.map(({ stage }) => stage)).toEqual(['extract']);
    expect(requests[0].prompt).toContain('Add a footer');
  });
});

describe('triage', () => {
  const chatter = Array.from({ length: 20 }, (_, step) => assistant(`Step ${step} is done.`));

  test('reads the whole slice, and only what it names goes on', async () => {
    const { teach, requests } = await teaching({ triage: true });
    await teach([...chatter, ...TRAP_TURNS], [], { triage: () => ({ ranges: [{ first: 21, last: 22 }] }) });
    const [triaged, extracted] = requests;
    expect(triaged.prompt).toContain('[0 assistant] Step 0 is done.');
    expect(triaged.schema.properties).not.toHaveProperty('lessons');
    expect(extracted.prompt).toContain('command not found');
    expect(extracted.prompt).not.toContain('Step 0');
  });

  test("never leaves out a turn of the user's beside what it names", async () => {
    const { teach, requests } = await teaching({ triage: true });
    const turns = [user('Sign each commit.'), ...chatter, ...TRAP_TURNS];
    await teach(turns, [], { triage: () => ({ ranges: [{ first: 22, last: 23 }] }) });
    expect(requests[1].prompt).toContain('Sign each commit.');
  });

  test('leaves out the routine work inside a range that it names', async () => {
    const { teach, requests } = await teaching({ triage: true });
    const turns = [assistant('Let me read the router.'), ...TRAP_TURNS];
    await teach(turns, [], { triage: () => ({ ranges: [{ first: 0, last: 9 }] }) });
    expect(requests.map(({ prompt }) => prompt.includes('router'))).toEqual([true, false]);
  });

  test('skips with a reason when it names nothing', async () => {
    const { teach, requests } = await teaching({ triage: true });
    expect((await teach(TRAP_TURNS, [], { triage: nothing })).skipped).toBe('triage');
    expect(requests).toHaveLength(1);
  });

  test('has everything extracted when it names passages that do not exist', async () => {
    const { teach, requests } = await teaching({ triage: true });
    await teach(TRAP_TURNS, [], { triage: () => ({ ranges: [{ first: 400, last: 410 }] }) });
    expect(requests[1].prompt).toContain('command not found');
  });

  test('fails, and does not skip, on a reply of the wrong shape', async () => {
    const { teach } = await teaching({ triage: true });
    await expect(teach(TRAP_TURNS, [], { triage: () => ({ ranges: ['all'] }) })).rejects.toThrow('stays queued');
  });
});

describe('with triage off', () => {
  test.each([
    ['a diagnosis', assistant('The port is taken. Let me check the logs.'), 'The port is taken.', 'the logs'],
    ['a recap', assistant('Done.\n- Renamed the module\n- Pinned it, because 2.0 hangs'), 'because 2.0', 'Renamed'],
    ['a code block', assistant('It is:\n```js\nsetup();\n\nteardown();\n```\nThat is all.'), 'That is all', 'teardown'],
    [
      "a subagent's long report",
      { ...call('Agent', 'Explore', `${'It has a module.\n'.repeat(200)}It fails silently.`), speaker: 'assistant' },
      'fails silently',
      'a module',
    ],
  ])('sends what matters of %s', async (_, turn, kept, left) => {
    const { teach, requests } = await teaching();
    await teach([...TRAP_TURNS, turn]);
    expect(requests[0].prompt).toContain(kept);
    expect(requests[0].prompt).not.toContain(left);
  });

  test('sends the command that worked, although a step of the diagnosis came first', async () => {
    const { teach, requests } = await teaching();
    await teach([
      failed('tool export --all out', 'locked'),
      ran('tool --version'),
      ran('tool export --all --no-lock out'),
    ]);
    expect(requests[0].prompt).toContain('--no-lock');
  });

  test('sends the failure, its fix and what the user said, but not the routine around them', async () => {
    const { teach, requests } = await teaching();
    await teach([
      user('Get the build green.'),
      assistant('Let me look at the manifest.'),
      call('Read', 'package.json'),
      failed('node build.js', 'ReferenceError: __dirname is not defined'),
      call('Edit', 'build.js', '+ import.meta.dirname'),
      ran('node build.js --verbose'),
      ran('git status'),
    ]);
    const [{ prompt }] = requests;
    for (const kept of ['green', 'ReferenceError', 'import.meta.dirname', '--verbose']) expect(prompt).toContain(kept);
    for (const left of ['manifest', 'package.json', 'git status']) expect(prompt).not.toContain(left);
  });
});

describe('extraction', () => {
  test.each([true, false])('splits a long slice to fit and leaves nothing out (triage: %s)', async (triage) => {
    const { teach, requests } = await teaching({ triage });
    const remarks = Array.from({ length: 600 }, (_, number) => `Never touch table t${number}x.`);
    const everything = () => ({ ranges: [{ first: 0, last: 9999 }] });
    const turns = [user(remarks.slice(0, 300).join(' ')), ...remarks.slice(300).map(user)];
    await teach(turns, [], { maxInputCharacters: 5000, triage: everything });

    for (const { system, prompt } of requests) expect(system.length + prompt.length).toBeLessThanOrEqual(5000);
    const sent = requests.flatMap(({ stage, prompt }) => (stage === 'extract' ? prompt : [])).join();
    expect(remarks.filter((remark) => !sent.includes(remark))).toEqual([]);
  });

  test('makes a plain active lesson from the five required fields alone', async () => {
    const { teach } = await teaching();
    const { lesson } = await teach(TRAP_TURNS, [trap({ how: undefined })]);
    expect(lesson).toMatchObject({ status: 'active', project: undefined, quotes: [trap().quote] });
  });

  test('takes an empty list for success, and a malformed lesson for failure', async () => {
    const { teach } = await teaching();
    expect(await teach(TRAP_TURNS, [])).toMatchObject({ changes: [], dropped: [] });
    await expect(teach(TRAP_TURNS, [{ kind: 'Rate limit reached' }])).rejects.toThrow('stays queued');
  });

  test('asks for Korean, and labels the note in Korean, although pasted logs outweigh the Korean', async () => {
    const { teach, requests, box } = await teaching();
    const turns = [user(`npm 말고 항상 pnpm을 써\n${'npm error unsupported protocol\n'.repeat(300)}`)];
    const { lesson } = await teach(turns, [rule('npm 말고 항상 pnpm을 써')]);
    expect(requests[0].prompt).toContain('in Korean');
    expect(box.read(lesson.path)).toContain('## 근거');
  });

  test.each([
    [{}, "in the language of the user's own words"],
    [{ language: 'en' }, 'in English'],
  ])('with the settings %o, asks for lessons %s', async (config, wanted) => {
    const { teach, requests } = await teaching(config);
    await teach([user('デプロイの前に必ずマイグレーションを実行してください。')]);
    expect(requests[0].prompt).toContain(wanted);
  });

  test('tells a later part what the earlier ones taught', async () => {
    const { teach, requests } = await teaching();
    const remarks = Array.from({ length: 300 }, (_, number) => user(`Look at table t${number}x.`));
    await teach([...TRAP_TURNS, ...remarks], [trap()], { maxInputCharacters: 8000 });
    expect(requests.slice(0, 2).map(({ prompt }) => prompt.includes(trap().title))).toEqual([false, true]);
  });

  test('keeps only the later word when a later part corrects an earlier one', async () => {
    const { teach, titles } = await teaching();
    const [first, last] = ['Always squash commits', 'Never squash commits'];
    const remarks = Array.from({ length: 300 }, (_, number) => user(`Look at table t${number}x.`));
    const said = (request) => [first, last].filter((words) => request.prompt.includes(`[user] ${words}`));
    const reply = (request) => said(request).map((words) => rule(words, { replaces: idIn(request, first) }));
    await teach([user(first), ...remarks, user(last)], reply, { maxInputCharacters: 8000 });
    expect(titles('active')).toEqual([last]);
  });

  test('sends schemas whose objects are closed, with every property required and no keyword that the API refuses', async () => {
    const { teach, requests } = await teaching({ triage: true });
    await teach(TRAP_TURNS, [], { triage: () => ({ ranges: [{ first: 0, last: 2 }] }) });
    const [triaged, extracted] = requests.map(({ schema }) => schema);
    for (const object of [triaged, triaged.properties.ranges.items, extracted, extracted.properties.lessons.items]) {
      expect(object).toMatchObject({ additionalProperties: false, required: Object.keys(object.properties) });
    }
    expect(JSON.stringify([triaged, extracted])).not.toMatch(/"(minimum|maximum|default|\$ref|\$schema)"/);
  });
});
