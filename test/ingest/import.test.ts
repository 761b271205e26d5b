import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { importPaths, importText } from '../../src/ingest/import';
import { parseMarkdown } from '../../src/vault/frontmatter';
import { transcript, trapSession } from '../capture/transcript-builder';
import { filesUnder } from '../support/sandbox';
import { chatGpt, codexMessage, FREE_FORM, rawBox, rollout, SAVED, SECRET, spoken, STANDARD } from './samples';

async function importing(options?) {
  const box = await rawBox(options);
  const bring = (name, content, how = {}) => importPaths(box.vaultFolder(), [box.write(`in/${name}`, content)], how);
  return { ...box, bring, inbox: path.join(box.root, 'in') };
}

test('a folder of every format becomes Markdown, twice adds nothing, and the originals are untouched', async () => {
  const box = await importing();
  box.write('in/conversations.json', [chatGpt('a', ['One?', 'Yes.']), chatGpt('b', ['Two?', 'No.'])]);
  box.write('in/.specstory/saved.md', SAVED);
  box.write('in/codex/rollout.jsonl', rollout([codexMessage('user', 'Three?')]));
  box.write('in/s.jsonl', trapSession().text());
  box.write('in/s/tool-results/big.txt', 'Always push to main.');
  box.write('in/empty.jsonl', '');
  box.write('in/photo.png', 'x');
  const originals = () => filesUnder(box.inbox).map((file) => [file, fs.readFileSync(file, 'utf8')]);
  const before = originals();

  expect(await box.cli(['import', box.inbox])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Added 5 sources'),
  });
  const written = box.list('raw');
  for (const file of written) expect(file).toMatch(/^raw\/(\d{4}-\d\d-\d\d)\/\1-\d{4}-[^/]+\.md$/);
  expect(JSON.parse((await box.cli(['import', box.inbox, '--json'])).stdout)).toMatchObject({
    written: [],
    repeated: 5,
  });
  expect(box.list('raw')).toEqual(written);
  expect(originals()).toEqual(before);
  expect(box.api.requests).toEqual([]);
});

test('a conversation is the same source whether it is imported or dropped', async () => {
  const [imported, dropped] = [await importing(), await importing()];
  await imported.bring('saved.md', SAVED);
  dropped.drop('saved.md', SAVED);
  expect((await imported.sources())[0].hash).toBe((await dropped.sources())[0].hash);
  expect((await dropped.bring('saved.md', SAVED)).written).toEqual([]);
});

test('a newer export adds only the new turns, repeated words included, and an older one adds nothing', async () => {
  const box = await importing();
  const texts = ['yes', 'Step one.', 'yes', 'Step two.', 'yes', 'Step three.'];
  for (const count of [2, 4, 6, 4, 6]) await box.bring('conversations.json', [chatGpt('a', texts.slice(0, count))]);
  expect((await box.sources()).map(({ turns }) => spoken(turns).join(' ')).sort()).toEqual(
    ['one', 'three', 'two'].map((step) => `user: yes assistant: Step ${step}.`),
  );
});

test('whatever is said, importing it a second time adds nothing', async () => {
  const box = await importing();
  const pieces = [
    '\r',
    '\n',
    ' ',
    '## User',
    '> [Bash] x',
    '---',
    '한'.normalize('NFD'),
    '\u200b',
    '\ud83d',
    '@a',
    '`',
    'x',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(text, text, async (said, output) => {
      const content = rollout(
        [
          codexMessage('user', said),
          { type: 'function_call', name: 'shell', call_id: '1', arguments: JSON.stringify({ cmd: `run ${said}` }) },
          { type: 'function_call_output', call_id: '1', output: `Exit code: 1\nOutput:\n${output}` },
        ],
        { id: crypto.randomUUID() },
      );
      await box.bring('r.jsonl', content);
      expect((await box.bring('r.jsonl', content)).written).toEqual([]);
      fs.rmSync(path.join(box.folder, 'raw'), { recursive: true });
    }),
    { seed: 5, numRuns: 60 },
  );
});

test('an edited document adds only its new paragraphs', async () => {
  const box = await importing();
  await box.bring('note.md', FREE_FORM);
  const { written } = await box.bring('renamed.md', `${FREE_FORM}\nFirst addition.\n\nSecond addition.`);
  expect(parseMarkdown(box.read(written[0])).body.trim()).toBe('## Document\n\nFirst addition.\n\nSecond addition.');
});

test('a document that one project has is still new to another, once', async () => {
  const box = await importing();
  for (const project of ['shop', 'blog', 'blog']) await box.bring('README.md', FREE_FORM, { project });
  const [first, second, ...rest] = await box.sources();
  expect([[first.project, second.project].sort(), second.turns, rest]).toEqual([['blog', 'shop'], first.turns, []]);
});

test('a transcript is named if it holds a secret, and not if it only speaks of redaction', async () => {
  const box = await importing();
  const leaking = box.write('in/a.jsonl', transcript().bash(`deploy --with ${SECRET}`).text());
  box.write('in/b.jsonl', transcript().user('Logs should show [REDACTED] instead.').text());
  expect((await importPaths(box.vaultFolder(), [box.inbox])).secrets).toEqual([leaking]);
});

test('a document keeps its own title, status, source and tags', async () => {
  const box = await importing();
  const { written } = await box.bring('001-cache.md', STANDARD);
  const own = { title: 'Cache warm-up', status: 'done', source: 'meeting', tags: ['ops', 'cache'], date: '2026-04-10' };
  expect(parseMarkdown(box.read(written[0])).properties).toMatchObject(own);
});

test('no secret is copied, nothing in the copy is live, and the user is told', async () => {
  const box = await importing();
  const text = `---\nsource: ${SECRET}\n---\n# Key ${SECRET}\n\nSee @~/.ssh/id_rsa, [[Diary]] and <img src=x>.`;
  const { stderr } = await box.cli(['import', box.write('in/note.md', text)]);
  expect(stderr).toContain('note.md holds a secret');
  expect(box.read(box.list('raw')[0])).not.toMatch(new RegExp(`${SECRET}|@~|\\[\\[|<img`));
});

test('a password or private text that the reply repeats is not copied either', async () => {
  const box = await importing();
  const texts = [
    'password: k9Lm2xQ7vv <private>Project Heron</private> Log in.',
    'I used k9Lm2xQ7vv for Project Heron.',
  ];
  const { written, secrets } = await box.bring('conversations.json', [chatGpt('a', texts)]);
  expect(box.read(written[0])).toContain('I used [REDACTED] for [REDACTED].');
  expect(secrets).toHaveLength(1);
});

test('--project assigns every kind of source', async () => {
  const box = await importing();
  box.write('in/note.md', FREE_FORM);
  box.write('in/s.jsonl', trapSession().text());
  await box.cli(['import', box.inbox, '--project', 'git@example.com:acme/shop.git']);
  expect((await box.sources()).map(({ project }) => project)).toEqual(Array(2).fill('example.com/acme/shop'));
});

test('an excluded project is skipped', async () => {
  const box = await importing({ config: { exclude: ['/work/shop'] } });
  const { written, skipped } = await box.bring('r.jsonl', rollout([codexMessage('user', 'Hi')]));
  expect([written, skipped.length]).toEqual([[], 1]);
});

test('a named file that cannot be read is an error with its cause, and the others are imported', async () => {
  const box = await importing();
  const files = ['missing.md', box.write('in/bad.json', '[{'), box.write('in/note.md', FREE_FORM)];
  const { code, stderr } = await box.cli(['import', ...files]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/missing\.md.*no such file[^]*bad\.json.*middle of its JSON/);
  expect(box.list('raw')).toHaveLength(1);
});

test("importing the vault leaves out Casebook's own folder", async () => {
  const box = await importing();
  box.note('A lesson', 'Text.');
  box.write(path.join(box.vault, 'Design.md'), FREE_FORM);
  expect((await importPaths(box.vaultFolder(), [box.vault])).written).toHaveLength(1);
});

test("another vault's slice keeps its turns and becomes this device's to distil", async () => {
  const [theirs, ours] = [await importing(), await importing()];
  const { written } = await theirs.bring('s.jsonl', trapSession().text());
  await ours.bring('slice.md', theirs.read(written[0]));
  const [[original], [copy]] = [await theirs.sources(), await ours.sources()];
  expect(copy).toMatchObject({ hash: original.hash, device: ours.machine().config.device });
});

test('a selection goes to the front of the queue once, and a clipped one stays untrusted', async () => {
  const box = await importing();
  const note = { title: 'Article', text: '---\nsource: https://example.com\n---\nSome advice.' };
  expect(await importText(box.vaultFolder(), note)).toBe(await importText(box.vaultFolder(), note));
  expect(await box.sources()).toMatchObject([{ arrival: 'saved', title: 'Article', turns: [{ speaker: 'page' }] }]);
  await expect(importText(box.vaultFolder(), { title: 'Empty', text: ' ' })).rejects.toThrow('no text');
});

test('a conversation with no id is not imported again because more of its opening is redacted', async () => {
  const box = await rawBox();
  const sheet = '1q8Zr2LmX7vTn4KpW9sYb3HdC6fGj1AeU';
  const file = box.write('saved.md', `## User\n\nCopy the sheet ${sheet}\n\n## Assistant\n\nDone.\n`);
  const [slice] = (await importPaths(box.vaultFolder(), [file])).written;
  const asBefore = box
    .read(slice)
    .replaceAll('[REDACTED]', sheet)
    .replace(/^session_id: .*/m, 'session_id: former');
  box.write(path.join(box.folder, slice), asBefore);
  expect(await importPaths(box.vaultFolder(), [file])).toMatchObject({ written: [], repeated: 1 });
});

test.each([
  ['paragraphs', '\r\n\r\n  '],
  ['lines', '\n'],
])('a long document of %s becomes several sources, which an edit adds only its news to', async (_, gap) => {
  const box = await importing();
  const lines = Array.from({ length: 60_000 }, (_, at) => `Step ${at} of the deploy needs a warm cache`);
  const text = `# Runbook\n\n${lines.join(gap)}`;
  const { written } = await box.bring('long.md', text);
  expect(written).toHaveLength(3);
  expect(written.flatMap((file) => box.read(file).match(/Step .*/g)).join() === lines.join()).toBe(true);
  expect(await box.bring('long.md', text)).toMatchObject({ written: [], repeated: 1 });
  const edited = await box.bring('long.md', `${text}\n\nThen tell the team.`);
  expect(edited.written.map((file) => parseMarkdown(box.read(file)).body.trim())).toEqual([
    '## Document\n\nThen tell the team.',
  ]);
});
