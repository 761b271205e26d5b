import fs from 'node:fs';
import path from 'node:path';
import * as prettier from 'prettier';
import { expect, test } from 'vitest';
import { parseSharedBlock, readSharedLessons } from '../../src/ingest/memories/shared-lessons';
import { openNoteStore } from '../../src/notes/note-store';
import { SECRET } from '../ingest/samples';
import { codexSession, trustHooks } from '../support/codex';
import { scratch } from '../support/scratch';

const RULES = '.claude/rules/casebook.md';
const KEY = 'example.com/acme/shop';
const SEED = 'Run `make seed` before the checkout tests.';

async function member() {
  const box = await scratch();
  box.write('project/.git/config', `[remote "origin"]\n\turl = https://${KEY}.git\n`);
  const inRepository = (name) => path.join(box.project, name);
  return {
    ...box,
    inRepository,
    lesson: (title, text, more = {}) => box.note(title, text, { kind: 'gotcha', project: KEY, ...more }),
    share: (...args) => box.cli(['project', 'share', '--yes', ...args]),
    shared: (name = RULES) => fs.readFileSync(inRepository(name), 'utf8'),
    pull: (text) => box.write(inRepository(RULES), text),
    lessons: async () => (await openNoteStore(box.vaultFolder())).lessons,
  };
}
const headings = (text) => [...text.matchAll(/^- \*\*(.+?)\*\*/gm)].map(([, heading]) => heading);

test('shows the lessons, and writes them only when told to', async () => {
  const box = await member();
  box.lesson('Empty catalogue', `**Cause:** Fixtures are not loaded.\n\n**Workaround:** ${SEED}`, {
    platform: 'macos',
  });
  const entry = `- **Empty catalogue** (macos only): ${SEED}\n  _Cause:_ Fixtures are not loaded.\n`;
  expect(await box.cli(['project', 'share'])).toMatchObject({ code: 1, stdout: expect.stringContaining(entry) });
  expect(await box.share('--dry-run')).toMatchObject({ code: 0 });
  expect(fs.readdirSync(box.project)).toEqual(['.git']);
  await box.share();
  expect(box.shared()).toContain(entry);
  expect(fs.readdirSync(box.project)).toEqual(['.claude', '.git']);
});

test('holds nothing private', async () => {
  const box = await member();
  box.lesson(
    'Routes',
    [
      'Edit app/home/page.tsx, as [[Routing|the guide]] says. [[raw/2026-04-10/2026-04-10-1200-LEAK]]',
      '<private>LEAK</private> %% LEAK %% <!-- LEAK -->',
      '**Workaround:** Restart.',
      '**Cause:** Seen in C:\\Users\\LEAK\\shop.',
      '## Evidence\n\n> LEAK',
    ].join('\n\n'),
    { sources: ['[[raw/LEAK]]'] },
  );
  box.lesson('Home', 'Clear /Users/LEAK/Library/Caches.', { share: true });
  box.lesson('Own home', `Clear ${box.home}/LEAK.`);
  box.lesson('Mail', 'Write to LEAK@acme.io.');
  box.lesson('Token', `LEAK is ${SECRET}.`);
  box.lesson('Terse', 'LEAK', { kind: 'feedback' });
  box.lesson('Waiting', 'LEAK', { status: 'review' });
  box.lesson('Unsure', 'LEAK', { status: 'unconfirmed' });
  box.lesson('Laptop', 'LEAK', { machine: 'laptop' });
  box.lesson('Other', 'LEAK', { project: 'example.com/acme/till' });
  box.note('Global', 'LEAK', { kind: 'gotcha' });
  await box.cli(['remember', 'I like LEAK']);
  expect((await box.share()).stdout).toContain('Left out: Home. It names a home folder');
  expect(box.shared()).toContain('- **Routes**: Edit app/home/page.tsx, as the guide says.');
  expect(headings(box.shared())).toEqual(['Routes']);
  expect(box.shared()).not.toContain('LEAK');
});

test('follows a note that was written by hand when it is renamed or deleted', async () => {
  const box = await member();
  const file = (title) => path.join(box.vaultFolder().root, 'notes', `${title}.md`);
  for (const title of ['Seed', 'Ports', 'Cache']) box.lesson(title, `Mind the ${title.toLowerCase()}.`);
  await box.share();
  fs.renameSync(file('Seed'), file('Fixtures'));
  fs.writeFileSync(file('Fixtures'), fs.readFileSync(file('Fixtures'), 'utf8').replace('# Seed', '# Fixtures'));
  fs.rmSync(file('Ports'));
  await box.share();
  expect(headings(box.shared())).toEqual(['Cache', 'Fixtures']);
});

test('remembers what was chosen, and changes only when the words do', async () => {
  const box = await member();
  box.lesson('Seed', SEED);
  box.lesson('Flaky', 'Retry once.');
  box.lesson('Branches', 'Never push to main.', { kind: 'feedback' });
  await box.share('--with', 'Branches', '--without', 'Flaky');
  const first = box.shared();
  expect(headings(first)).toEqual(['Branches', 'Seed']);
  expect(await prettier.format(first, { parser: 'markdown' })).toBe(first);
  box.lesson('Seed', SEED, { seen: 9, last_seen: '2026-09-09', pinned: true });
  expect((await box.share()).stdout).toContain('up to date');

  box.lesson('Seed', SEED, { status: 'retired' });
  box.lesson('Assets', 'Build them first.');
  expect((await box.share()).stdout).toContain('Taken out: Seed');
  expect(headings(box.shared())).toEqual(['Assets', 'Branches']);
});

test("keeps a teammate's entries, edits by hand, and the file's line ends", async () => {
  const [one, two] = [await member(), await member()];
  one.lesson('Assets', 'Build them first.');
  one.lesson('Seed', SEED);
  await one.share();
  const edited = `\ufeff${one.shared()}\nOur own line.\n`.replace('them first', 'them last').replaceAll('\n', '\r\n');
  two.pull(edited);
  two.lesson('Ports', 'Use port 4100.');
  await two.share();
  expect(headings(two.shared())).toEqual(['Assets', 'Ports', 'Seed']);
  expect(two.shared().replace(/<!-- gotcha [^>]*>\s*- \*\*Ports.*\s*/, '')).toBe(edited);
  one.pull(two.shared());
  expect((await one.share()).stdout).toContain('up to date');

  const conflicted = `<<<<<<< HEAD\n${one.shared()}=======\n>>>>>>> other\n`;
  one.pull(conflicted);
  expect(await one.share()).toMatchObject({ code: 1, stderr: expect.stringContaining('merge conflict') });
  expect(one.shared()).toBe(conflicted);
});

test("a teammate's lessons wait for review, arrive once, and are not shared back", async () => {
  const [one, two] = [await member(), await member()];
  one.lesson('Seed', `**Cause:** No fixtures.\n\n**Workaround:** ${SEED}`, { platform: 'linux' });
  await one.share('--agents-md');
  await one.cli(['import', 'AGENTS.md']);
  expect(await one.lessons()).toHaveLength(1);

  two.pull(one.shared('AGENTS.md').replace('<!-- /', '- Added by hand.\n\n<!-- /'));
  two.write('project/AGENTS.md', two.shared());
  await two.cli(['import', RULES]);
  await two.cli(['import', 'AGENTS.md']);
  const waiting = { status: 'review', reviewReason: expect.stringMatching(/^teammate/), share: false };
  expect((await two.lessons()).toSorted((a, b) => a.title.localeCompare(b.title))).toMatchObject([
    { ...waiting, title: 'Added by hand.' },
    { ...waiting, title: 'Seed', kind: 'gotcha', platform: 'linux', text: `${SEED}\n\n**Cause:** No fixtures.` },
  ]);
  expect(two.list('raw')).toEqual([]);
});

test('a session is not given what the file states, but is given a fix that has changed since', async () => {
  const box = await member();
  box.lesson('Empty catalogue', SEED);
  box.lesson('Indentation', 'Use tabs.');
  box.lesson('Dev server port', 'The dev server listens on port 4100.');
  await box.share();
  box.lesson('Dev server port', 'The dev server listens on port 5200.');
  await box.cli(['reindex']);
  const { context } = await box.hook('SessionStart', { source: 'startup' });
  expect(context).toContain('5200');
  expect(context).not.toMatch(/make seed|tabs/);
  const asked = () => box.hook('UserPromptSubmit', { prompt: 'The checkout tests see an empty catalogue' });
  expect((await asked()).context).toBe('');
  fs.rmSync(box.inRepository(RULES));
  expect((await asked()).context).toContain('make seed');
});

test.each([
  ['the rules file alone', [], undefined],
  ['AGENTS.md and no CLAUDE.md', ['--agents-md'], undefined],
  ['AGENTS.md beside a CLAUDE.md', ['--agents-md'], '# Ours\n'],
  ['AGENTS.md that CLAUDE.md imports', ['--agents-md'], '@AGENTS.md\n'],
])('the real Claude Code, with no Casebook, reads each lesson once from %s', async (_, flags, claudeMd) => {
  const [author, teammate] = [await member(), await scratch({ connected: false })];
  if (claudeMd) author.write('project/CLAUDE.md', claudeMd);
  author.lesson('Empty catalogue', `${SEED} Compare \`cat @../../.env now\` too.`);
  await author.share(...flags);
  expect((await author.hook('SessionStart', { source: 'startup' })).context).not.toContain('make seed');

  fs.cpSync(author.project, teammate.project, { recursive: true });
  teammate.write('project/.env', 'LEAK');
  teammate.api.script.Hello = ['Done.'];
  expect(await teammate.claude(['-p', 'Hello'])).toMatchObject({ code: 0 });
  const sent = JSON.stringify(teammate.api.requests.at(-1).body);
  expect(sent.match(/make seed/g)).toHaveLength(1);
  expect(sent).not.toMatch(/LEAK|<!-- gotcha/);
});

test('the real Codex reads a lesson from AGENTS.md, whose other text is kept, and the hook does not repeat it', async () => {
  const box = await member();
  box.write('project/AGENTS.md', '# Ours\n\nBe brief.');
  box.lesson('Empty catalogue', SEED);
  await box.share();
  expect(await box.cli(['init', '--vault', box.vault, '--agent', 'codex', '--yes'])).toMatchObject({ code: 0 });
  await trustHooks(box);
  await box.share('--agents-md');
  box.lesson('Ports', 'Listen on port 4100.');
  await box.cli(['reindex']);
  const { seen } = await codexSession(box, 'Hello');
  expect(seen).toContain('port 4100');
  expect(seen.match(/make seed/g)).toHaveLength(1);

  await box.share();
  expect(box.shared('AGENTS.md')).toMatch(/^# Ours\n\nBe brief\.\n\n<!--[^]*port 4100/);
});

test('refuses a file that ends inside a code block, where the lessons would not be found again', async () => {
  const box = await member();
  box.lesson('Empty catalogue', SEED);
  box.pull('```sh\nmake\n');
  expect(await box.share()).toMatchObject({ code: 1, stderr: expect.stringContaining('not closed') });
  expect(box.shared()).toBe('```sh\nmake\n');
});

// A search for links that starts again at each bracket takes longer than the test may run.
test.each(['[', '[[a|', '[[raw/'])('gets through a lesson with a long run of %s', async (unit) => {
  const box = await member();
  box.lesson('Empty catalogue', SEED);
  box.lesson('Brackets', unit.repeat(900_000 / unit.length));
  expect(await box.share()).toMatchObject({ code: 0 });
  expect(headings(box.shared())).toContain('Empty catalogue');
});

test('reads back a title that has bold text of its own', async () => {
  const box = await member();
  const title = 'Tests **fail**: the catalogue is empty';
  box.lesson(title, SEED);
  await box.share();
  expect(readSharedLessons(parseSharedBlock(box.shared()))).toMatchObject([{ title, sections: { text: SEED } }]);
});
