// `fixtures/vault-0.1` and its `state` were written by release 0.1, and every later release must open them whole.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { CHECKOUT, filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';

const FIXTURE = path.join(CHECKOUT, 'test/fixtures/vault-0.1');
/** Their lists are derived from the notes, and are written afresh in today's layout. */
const DIGEST = /[\\/](?:gotchas|knowledge|projects[\\/].*)\.md$/;

async function opened() {
  const box = await scratch({ connected: false });
  fs.cpSync(path.join(FIXTURE, 'Casebook'), box.folder, { recursive: true });
  fs.cpSync(path.join(FIXTURE, 'state'), path.join(box.home, '.casebook'), { recursive: true });
  const cli = (...args) => box.cli(args, { env: { CASEBOOK_VAULT: box.vault, ANTHROPIC_API_KEY: '' } });
  const contents = () =>
    Object.fromEntries(
      filesUnder(box.folder)
        .filter((file) => !DIGEST.test(file))
        .map((file) => [file, fs.readFileSync(file, 'utf8')]),
    );
  return { ...box, cli, contents };
}

it('opens every note, slice, record, setting and ledger line, and rewrites only the digests and a review reason', async () => {
  const box = await opened();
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
});

it.each(['notes', 'raw', 'projects'])(
  'refuses a file in %s/ that a newer release wrote, and leaves it as it is',
  async (folder) => {
    const box = await opened();
    const [file] = box.list(folder);
    const newer = box.read(file).replace('casebook: 1', 'casebook: 2');
    box.write(path.join(box.folder, file), newer);
    await box.cli('distill');
    expect((await box.cli('status')).stdout).toContain('newer Casebook');
    expect(box.read(file)).toBe(newer);
  },
);
