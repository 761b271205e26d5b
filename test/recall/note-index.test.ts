import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesUnder } from '../support/sandbox';
import { indexed, titles } from './index-support';

const SHOP = 'example.com/acme/shop';
const at = (key, platforms = ['linux', 'bash']) => ({ key, root: path.resolve('/work/shop'), platforms });

test.each([
  ['Korean with particles', '인증서가 만료되면', '만료된 인증서를 갱신한다'],
  ['a Korean compound', '데이터베이스', '데이터베이스마이그레이션 순서'],
  ['a two-letter Chinese word', '迁移', '数据库迁移失败'],
  ['Japanese', 'キャッシュ', 'ビルドキャッシュを削除する'],
  ['Cyrillic', 'миграции', 'Миграция базы данных'],
  ['part of an identifier', 'exhaustive dependencies', 'Silence useExhaustiveDependencies'],
])('searches %s', async (_, query, title) => {
  const { search } = await indexed([
    [title.normalize('NFD'), 'Text.'],
    ['Another note', 'Unrelated.'],
  ]);
  expect(search(query)).toEqual([title]);
});

test('ranks a word in the title above the same word in the text', async () => {
  const { search } = await indexed([
    ['Deploy order', 'Mind the kestrel.'],
    ['Kestrel order', 'Mind the deploy.'],
  ]);
  expect(search('kestrel')).toEqual(['Kestrel order', 'Deploy order']);
});

describe('scope', () => {
  test('serves a lesson to its own project, and to others only when asked for everywhere', async () => {
    const { search } = await indexed([['Kestrel', 'Text.', { project: SHOP }]]);
    expect(search('kestrel', at(SHOP))).toEqual(['Kestrel']);
    expect(search('kestrel', at('example.com/other/shop'))).toEqual([]);
    expect(search('kestrel', 'everywhere')).toEqual(['Kestrel']);
  });

  test('serves a lesson of an unknown project nowhere, until a hub gives that project a key', async () => {
    const { search, hub, update, using } = await indexed([['Kestrel', 'Text.', { project: '[[Shop]]' }]]);
    expect(search('kestrel', 'everywhere')).toEqual([]);
    hub('Shop', `keys:\n  - ${SHOP}`);
    expect(using((index) => index.isStale())).toBe(true);
    await update();
    expect(search('kestrel', at(SHOP))).toEqual(['Kestrel']);
  });

  test('keeps what a confidential project taught inside it', async () => {
    const { search, hub, update } = await indexed([['Kestrel', 'Text.', { learned_in: SHOP }]]);
    expect(search('kestrel')).toEqual(['Kestrel']);
    hub('Shop', `confidential: true\nkeys:\n  - ${SHOP}`);
    await update();
    expect(search('kestrel')).toEqual([]);
    expect(search('kestrel', at(SHOP))).toEqual(['Kestrel']);
  });

  test('serves a lesson only on its platform', async () => {
    const { search } = await indexed([['Kestrel', 'Text.', { platform: 'macos' }]]);
    expect(search('kestrel', at(SHOP))).toEqual([]);
    expect(search('kestrel', at(SHOP, ['macos', 'zsh']))).toEqual(['Kestrel']);
  });

  test.each(['status: review', 'status: superseded', 'status: odd', 'project: [a, b]', 'kind: [', 'casebook: 99'])(
    'never serves a note with `%s`',
    async (property) => {
      const { box, search, update } = await indexed();
      box.write(path.join(box.folder, 'notes/a.md'), `---\n${property}\n---\n# Kestrel\n`);
      expect(await update()).toBe(0);
      expect(search('kestrel', 'everywhere')).toEqual([]);
    },
  );
});

test('ties lessons to a file and its folders, and a global lesson to the files of its own project alone', async () => {
  const { using } = await indexed([
    ['Folder', 'Text.', { project: SHOP, files: ['src/db/'] }],
    ['File', 'Text.', { project: SHOP, files: ['./src/db/pool.ts'] }],
    ['Sibling', 'Text.', { project: SHOP, files: ['src/db/pool.tsx'] }],
    ['Foreign', 'Text.', { learned_in: 'example.com/other/app', files: ['src/db/pool.ts'] }],
  ]);
  const tiedTo = (file) => titles(using((index) => index.forFile(path.resolve(file), at(SHOP))));
  expect(tiedTo('/work/shop/src/db/pool.ts')).toEqual(['File', 'Folder']);
  expect(tiedTo('/work/elsewhere/src/db/pool.ts')).toEqual([]);
});

test("starts with the project's lessons and standing preferences, best first", async () => {
  const { using } = await indexed([
    ['Old', 'Text.', { project: SHOP, created: '2020-01-01' }],
    ['Pinned', 'Text.', { project: SHOP, created: '2019-01-01', pinned: true }],
    ['Preference', 'Text.', { kind: 'feedback', created: '2024-01-01' }],
    ['This platform', 'Text.', { platform: 'linux', created: '2022-01-01' }],
    ['Global fact', 'Text.'],
    ['Foreign', 'Text.', { project: 'example.com/other/app' }],
  ]);
  expect(titles(using((index) => index.forStart(at(SHOP))))).toEqual(['Pinned', 'Preference', 'This platform', 'Old']);
});

test('lists only the guards that a command line could match', async () => {
  const { using, place } = await indexed([
    ['Zorp', 'Text.', { avoid: ['zorp build'] }],
    ['배포', 'Text.', { avoid: ['./배포'] }],
    ['Force', 'Text.', { avoid: ['git push --force'] }],
  ]);
  const guards = (command?) => titles(using((index) => index.guards(place, command))).sort();
  expect(guards()).toEqual(['Force', 'Zorp', '배포']);
  expect(guards('./배포 --now')).toEqual(['배포']);
  expect(guards('cd web && ZORP.exe "build"')).toEqual(['Zorp']);
  expect(guards('git status')).toEqual([]);
});

test('serves a copy left by sync only once its original is gone', async () => {
  const { box, using, place, update } = await indexed([
    ['Kestrel', 'Mine.', { id: 'k1' }],
    ['Kestrel', 'Copied.', { id: 'k1' }, 'Kestrel 2'],
    ['Osprey', 'Mine.', {}],
    ['Osprey', 'Theirs.', {}, 'Osprey (conflicted copy laptop)'],
  ]);
  const summaries = (query) => using((index) => index.search(query, place, 5)).map(({ summary }) => summary.fix);
  expect(summaries('kestrel osprey')).toEqual(['Mine.', 'Mine.']);
  fs.rmSync(path.join(box.folder, 'notes/Osprey.md'));
  await update();
  expect(summaries('osprey')).toEqual(['Theirs.']);
});

test('keeps the index outside the vault, and a secret out of the index', async () => {
  const secret = `ghp_${'Ab1'.repeat(12)}`;
  const { box, vaultFolder } = await indexed([['Token', `Use ${secret} here.`, { error: `bad ${secret}` }]]);
  const stored = filesUnder(path.join(vaultFolder.machine.home, 'cache/index')).map((file) =>
    fs.readFileSync(file, 'latin1'),
  );
  expect(stored.join()).toContain('Token');
  expect(stored.join()).not.toContain(secret);
  expect(box.list('')).toEqual(['notes/Token.md']);
});

test('of two copies with names of one length, serves the one that the note store keeps', async () => {
  const { using, place } = await indexed([
    ['Kestrel', 'First, in longer words.', { id: 'k1' }, 'Kestrel 1'],
    ['Kestrel', 'First, in words.', { id: 'k1' }, 'Kestrel 2'],
  ]);
  expect(using((index) => index.search('kestrel', place, 5))).toMatchObject([{ path: 'notes/Kestrel 1.md' }]);
});
