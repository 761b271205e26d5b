import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { captureTranscript } from '../../src/capture/capture';
import { UNPLACED } from '../../src/capture/privacy/consent';
import { isExcluded } from '../../src/capture/privacy/exclusions';
import { projectAt } from '../../src/capture/session-project';
import { configure } from '../../src/machine/machine';
import { listProblems } from '../../src/machine/problems';
import { locateProject } from '../../src/machine/project-key';
import { parseSetting } from '../../src/machine/settings';
import { noticeFolder } from '../../src/notes/project/folders';
import { ensureHub } from '../../src/notes/project/hub';
import { readProjects, sameProject } from '../../src/notes/projects';
import { scratch } from '../support/scratch';

const SHOP = 'github.com/acme/shop';

function excluding(box, typed) {
  const machine = box.machine();
  configure(machine, parseSetting('exclude', typed));
  return machine;
}

const clone = (box, name, url) =>
  path.dirname(path.dirname(box.write(`${name}/.git/config`, `[remote "origin"]\n\turl = ${url}\n`)));

async function removedWorktree({ seen = true, place = 'feature' } = {}) {
  const box = await scratch();
  const [shop, tree] = [path.join(box.root, 'clients/shop'), path.join(box.root, place)];
  fs.mkdirSync(shop, { recursive: true });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: shop,
      env: box.env,
      stdio: 'pipe',
    });
  git('init');
  git('remote', 'add', 'origin', `https://${SHOP}`);
  git('commit', '--allow-empty', '-m', 'Start');
  git('worktree', 'add', tree);
  if (seen) await noticeFolder(box.vaultFolder(), locateProject(tree, box.home));
  git('worktree', 'remove', tree);
  return { box, shop, tree };
}

describe('a worktree that was removed', () => {
  it.each([
    ['a session was seen in it', {}],
    ['it lay inside its repository', { seen: false, place: 'clients/shop/.worktrees/feature' }],
  ])('keeps its project and its exclusions if %s', async (_, how) => {
    const { box, shop, tree } = await removedWorktree(how);
    expect(projectAt(box.machine(), tree, path.join(tree, 'src'))).toBe(SHOP);
    for (const entry of ['github.com/acme', shop, path.dirname(shop)]) {
      expect(isExcluded(excluding(box, entry), tree)).toBe(true);
    }
    expect(isExcluded(excluding(box, 'github.com/other'), tree)).toBe(false);
  });

  it('waits for the user to name its project, if it cannot be placed and may be excluded', async () => {
    const { box, tree } = await removedWorktree({ seen: false });
    const line = { type: 'user', uuid: 'a', cwd: tree, sessionId: 's', message: { role: 'user', content: 'Ship it.' } };
    const transcript = box.write('s.jsonl', `${JSON.stringify(line)}\n`);
    const machine = excluding(box, 'github.com/acme');
    const capture = (options) => captureTranscript(box.vaultFolder(), transcript, options);

    expect(await capture({ arrival: 'live' })).toMatchObject({ slices: [], skipped: UNPLACED });
    expect(listProblems(machine)[0].message).toContain('--project');
    expect((await capture({ arrival: 'imported', project: SHOP })).slices).toEqual([]);
    expect((await capture({ arrival: 'imported', project: 'github.com/me/blog' })).slices).toHaveLength(1);
  });
});

describe('an alias of a remote', () => {
  async function withAliases() {
    const box = await scratch();
    box.write('home/.ssh/config', 'Include conf.d/*\nHost github.com\n  HostName ssh.github.com\n  Port 443\n');
    box.write(
      'home/.ssh/conf.d/work',
      'Host other github-* work.github.com\r\n  User git\r\n  Hostname=github.com\r\n',
    );
    box.write(
      'home/.gitconfig',
      '[include]\n\tpath = ~/.short\n[url "https://mirror.example/"]\n\tinsteadOf = https://github.com/\n',
    );
    box.write(
      'home/.short',
      '[url "git@github.com:"]\n\tinsteadOf = gh:\n[url "git@github-work:acme/"]\n\tinsteadOf = "gh:@"\n',
    );
    return box;
  }

  it.each([
    'git@github-work:acme/shop.git',
    'ssh://git@work.github.com/acme/shop',
    'git@github.com:acme/shop',
    'https://github.com/acme/shop',
    'ssh://git@ssh.github.com:443/acme/shop',
    'gh:acme/shop',
    'gh:@shop',
  ])('leaves %s in its project, and under its exclusion', async (url) => {
    const box = await withAliases();
    const folder = clone(box, 'shop', url);
    expect(locateProject(folder, box.home).key).toBe(SHOP);
    expect(isExcluded(excluding(box, 'github.com/acme'), folder)).toBe(true);
  });

  it('keeps a hub and an exclusion that were made for the alias', async () => {
    const box = await withAliases();
    const [vaultFolder, folder] = [box.vaultFolder(), clone(box, 'shop', 'git@github-work:acme/shop')];
    for (const key of [SHOP, 'github-work/acme/shop']) await ensureHub(vaultFolder, readProjects(vaultFolder), key);
    await noticeFolder(vaultFolder, locateProject(folder, box.home));
    expect(sameProject(readProjects(vaultFolder), SHOP, 'github-work/acme/shop')).toBe(true);
    expect(isExcluded(excluding(box, 'github-work/acme'), folder)).toBe(true);
  });
});

describe('an exclusion as people type it', () => {
  it.each([
    '"D:\\clients\\secret"',
    "'d:/Clients/'",
    '/d/clients',
    '/mnt/d/clients/*',
    'C:\\other;D:\\clients',
    '"C:\\Acme, Inc"; "D:\\clients"',
  ])('%s covers D:\\clients\\secret', async (typed) => {
    const box = await scratch();
    const stored = { ...box.machine(), config: { ...box.machine().config, exclude: [typed] } };
    for (const machine of [excluding(box, typed), stored]) {
      expect(isExcluded(machine, 'D:\\clients\\secret\\app')).toBe(true);
      expect(isExcluded(machine, 'D:\\work\\app')).toBe(false);
    }
  });

  it.each(['%USERPROFILE%\\clients', '$env:USERPROFILE\\clients', '$HOME/clients'])(
    '%s is in the home',
    async (typed) => {
      const box = await scratch();
      expect(isExcluded(excluding(box, typed), path.join(box.home, 'clients/app'))).toBe(true);
    },
  );

  it.each(['~/clients/acme-*', 'github.com/*/shop', 'file:///clients'])(
    'is refused as %s, which would match nothing',
    (typed) => {
      expect(() => parseSetting('exclude', typed)).toThrow('full paths');
    },
  );

  it('is refused with a variable that a hook may not have', () => {
    expect(() => parseSetting('exclude', '%CLIENTS%\\app')).toThrow('full paths');
  });
});
