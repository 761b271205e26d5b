// Each `fixtures/vault-*` and its `state` were written by that release, and every later release must open them whole.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { configure } from '../../src/machine/machine';
import { deletedLessons } from '../../src/notes/deletions';
import { repository } from '../capture/slices';
import { CHECKOUT, filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';

/** Their lists are derived from the notes, and are written afresh in today's layout. */
const DIGEST = /[\\/](?:gotchas|knowledge|projects[\\/].*)\.md$/;

async function opened(release) {
  const fixture = path.join(CHECKOUT, `test/fixtures/vault-${release}`);
  const box = await scratch({ connected: false });
  fs.cpSync(path.join(fixture, 'Casebook'), box.folder, { recursive: true });
  fs.cpSync(path.join(fixture, 'state'), path.join(box.home, '.casebook'), { recursive: true });
  // With a key and an API that work, so that a model call would show.
  configure(box.machine(), { vault: box.vault, endpoint: box.api.url });
  const cli = (...args) => box.cli(args);
  const contents = () =>
    Object.fromEntries(
      filesUnder(box.folder)
        .filter((file) => !DIGEST.test(file))
        .map((file) => [file, fs.readFileSync(file, 'utf8')]),
    );
  return { ...box, cli, contents };
}

it('opens all that 0.1 stored, and rewrites only the digests and a review reason', async () => {
  const box = await opened('0.1');
  const before = box.contents();
  expect(await box.cli('distill')).toMatchObject({ code: 0 });
  const status = JSON.parse((await box.cli('status', '--json')).stdout);

  expect(status).toMatchObject({
    lessons: { active: 15, review: 1, superseded: 1 },
    withheld: [],
    queue: { waiting: [], parked: [], unreadable: [] },
    spend: { cap: 2.5, total: expect.toSatisfy((dollars) => dollars > 0) },
  });
  expect(status.queue.recent).toHaveLength(6);
  expect((await box.cli('search', '--all', 'pnpm')).stdout).toContain('Use pnpm');
  expect((await box.cli('search', '--all', '정정 전표')).stdout).toContain('마감된 달');
  const withCode = ([file, text]) => [file, text.replace(/(?<=^review_reason: ).*/m, '"page: $&"')];
  expect(box.contents()).toEqual(Object.fromEntries(Object.entries(before).map(withCode)));
  expect(box.api.requests).toEqual([]);
});

it('opens all that 0.2 stored, and rewrites nothing but the digests', async () => {
  const box = await opened('0.2');
  const before = box.contents();
  expect(await box.cli('distill')).toMatchObject({ code: 0 });
  const status = JSON.parse((await box.cli('status', '--json')).stdout);

  expect(status).toMatchObject({
    lessons: { active: 4, unconfirmed: 1, review: 0, retired: 0 },
    withheld: [],
    problems: [],
    queue: { waiting: [], parked: [], unreadable: [] },
    spend: { cap: 2.5, total: expect.closeTo(0.0216, 4) },
  });
  expect(status.queue.recent.map(({ lessons }) => lessons.length)).toEqual([1, 2, 2]);
  expect(box.read('gotchas.md')).toContain('ES modules have no __dirname');
  expect((await box.cli('search', '--all', '주문 마감')).stdout).toContain('서울 시간');
  expect(JSON.parse((await box.cli('history', '--all', '--json', 'harvest')).stdout)).toMatchObject([
    { lessons: { length: 4 } },
  ]);
  expect(await deletedLessons(box.vaultFolder())).toMatchObject([{ title: '영수증에 가게 표어를 넣는다' }]);

  const cwd = repository(box, 'orchard', 'https://example.com/demo/orchard.git');
  const { context } = await box.hook('SessionStart', { source: 'startup' }, { cwd });
  for (const text of ['The orchard has 40 trees.', 'Write weights in grams']) expect(context).toContain(text);
  for (const text of ['bundled font', '서울']) expect(context).not.toContain(text);
  expect(box.contents()).toEqual(before);
  expect(box.api.requests).toEqual([]);
});

it.each(['notes', 'raw', 'projects'])(
  'refuses a file in %s/ that a newer release wrote, and leaves it as it is',
  async (folder) => {
    const box = await opened('0.1');
    const [file] = box.list(folder);
    const newer = box.read(file).replace('casebook: 1', 'casebook: 2');
    box.write(path.join(box.folder, file), newer);
    await box.cli('distill');
    expect((await box.cli('status')).stdout).toContain('newer Casebook');
    expect(box.read(file)).toBe(newer);
  },
);
