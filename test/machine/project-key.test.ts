import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { folderKey, isFolderKey, isWithin, locateProject, remoteKey } from '../../src/machine/project-key';
import { isKey, normalKey } from '../../src/notes/projects';
import { scratch } from '../support/scratch';

function repository(box, name, remote?) {
  const root = path.join(box.home, name);
  fs.mkdirSync(path.join(root, 'src'), { recursive: true });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: root,
      env: box.env,
      stdio: 'pipe',
    });
  git('init');
  git('commit', '--allow-empty', '-m', 'Start');
  if (remote) git('remote', 'add', 'origin', remote);
  return { root, git };
}

it.each([
  'git@example.com:Acme/shop.git',
  'https://example.com/acme/shop',
  'https://user:p@ss@example.com/acme/shop.git/',
  'ssh://git@example.com:2222/acme/shop.git',
])('gives one key, without credentials, for the remote %s', (url) => {
  expect(remoteKey(url)).toBe('example.com/acme/shop');
});

it('takes no key from a remote on disk', () => {
  expect(['../shop', '/srv/shop.git', 'file:///srv/shop', 'C:\\repos\\shop'].map((url) => remoteKey(url))).toEqual(
    Array(4).fill(undefined),
  );
});

it('unites clones, subfolders and worktrees', async () => {
  const box = await scratch();
  const first = repository(box, 'work/shop', 'git@example.com:acme/shop.git');
  const second = repository(box, 'other/copy', 'https://example.com/acme/shop');
  const local = repository(box, 'local');
  local.git('worktree', 'add', '../feature');

  expect(locateProject(path.join(first.root, 'src'))).toEqual({ key: 'example.com/acme/shop', root: first.root });
  expect(locateProject(second.root).key).toBe('example.com/acme/shop');
  expect(locateProject(path.join(box.home, 'feature')).key).toBe(locateProject(local.root).key);
});

it('keeps folders of the same name apart', async () => {
  const box = await scratch();
  const keys = ['외주/app', '개인/app'].map((name) => locateProject(repository(box, name).root).key);
  expect(new Set(keys).size).toBe(2);
});

it('does not make one project of a home folder that is kept in git', async () => {
  const box = await scratch();
  repository(box, '.', 'git@example.com:me/dotfiles.git');
  const folder = path.join(box.home, 'src');
  expect(locateProject(folder, box.home).key).toBe(folderKey(folder));
});

it('spells a Windows or decomposed folder one way', () => {
  expect(folderKey('C:\\Users\\Dev\\App\\')).toBe(folderKey('c:/users/dev/app'));
  expect(folderKey('/Users/dev/한글'.normalize('NFD'))).toBe('/Users/dev/한글');
});

it('takes the top of a drive for a folder, also as release 0.1 spelled it', () => {
  expect(['E:\\', 'e:/', 'e:'].map(normalKey)).toEqual(['e:/', 'e:/', 'e:/']);
  expect([isKey('e:'), isFolderKey(folderKey('E:\\')), isWithin('/e/src', 'E:\\')]).toEqual([true, true, true]);
});
