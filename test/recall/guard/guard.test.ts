import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { guardFolders } from '../../../src/distill/guard-folders';
import { recall } from '../../../src/recall/events';
import { indexed } from '../index-support';

const GUARD = { kind: 'gotcha', avoid: ['zorp test'] };

async function project(notesFor) {
  const { box, vaultFolder, place, update } = await indexed();
  const files = notesFor(box).map((note) => box.note(...note));
  await update();
  const refresher = { isBehind: (index) => index.isStale(), flush: update };
  let sessions = 0;
  function session(agent = 'claude-code') {
    const context = { vaultFolder, place: { ...place, agent }, refresher, session: `s${++sessions}` };
    const callOf = (command, folder) => ({
      shellCall: { command, shell: 'bash', cwd: path.join(box.project, folder) },
      files: [],
    });
    return {
      tell: (event) => recall(context, event),
      stops: async (command, folder = '.') =>
        (await recall(context, { type: 'beforeCall', call: callOf(command, folder) }))?.stopsCall === true,
      ran: (command, output, failed = false, folder = '.') =>
        recall(context, { type: 'afterCalls', results: [{ ...callOf(command, folder), output, failed }] }),
    };
  }
  return { box, files, session, stops: (...call) => session().stops(...call) };
}

describe('a guard with a folder', () => {
  async function monorepo(folder) {
    const made = await project((box) => [
      ['Own runner', 'No.', { ...GUARD, project: box.project, avoid_in: [folder] }],
    ]);
    for (const name of ['web', 'api'])
      made.box.write(path.join(made.box.project, 'packages', name, 'package.json'), '{}');
    return made;
  }

  it('applies in that package alone, however the command gets there', async () => {
    const { box, stops } = await monorepo('packages/web');
    expect(await stops('zorp test', 'packages/web')).toBe(true);
    expect(await stops('zorp test', 'packages/web/src')).toBe(true);
    expect(await stops('cd ../web/ && zorp test', 'packages/api')).toBe(true);
    expect(await stops(`cd '${box.project}/packages/web' && zorp test`)).toBe(true);
    expect(await stops('zorp test', 'packages/api')).toBe(false);
    expect(await stops('zorp test')).toBe(false);
    expect(await stops('cd ../api && zorp test', 'packages/web')).toBe(false);
    expect(await stops('(cd packages/web && make); zorp test')).toBe(false);
  });

  it('at the root covers plain folders, and not other packages', async () => {
    const { stops } = await monorepo('.');
    expect([await stops('zorp test', 'docs'), await stops('cd packages/api && zorp test')]).toEqual([true, false]);
  });

  it.each([
    [{ input: 'zorp test' }, ['.']],
    [{ input: 'cd web && zorp test', folder: 'packages' }, ['packages/web']],
    [{ input: 'cd /d/shop/web && zorp test' }, ['web']],
    [{ input: 'Set-Location D:\\shop\\web; zorp test', tool: 'PowerShell' }, ['web']],
    [{ input: 'cd "$APP" && zorp test' }, []],
    [{ input: 'cd /elsewhere && zorp test' }, []],
  ])('is learned from %j', (call, folders) => {
    const turns = [{ call: { tool: 'Bash', failed: true, ...call } }];
    expect(guardFolders(['zorp test'], { turns, project: 'd:/shop' })).toEqual(folders);
  });
});

it.each([
  ['Use `zorp test --serial <file>`.', 'zorp test --serial a.ts', false],
  ['Run zorp test --serial and wait.', 'zorp test --serial', false],
  ['Run `CI=1 zorp test`.', 'CI=1 zorp test', false],
  ['Run `timeout 60 zorp test`.', 'timeout 60 zorp test', false],
  ['Use `zorp test --serial`.', 'zorp test --serial; zorp test', true],
  ['Use `zorp test --serial`.', 'zorp test --watch', true],
  ['Run `zorp test` from a terminal.', 'zorp test', true],
  ['Use `make check` instead of `zorp test --all`.', 'zorp test --all', true],
  ['Do not use `zorp test --all`.', 'zorp test --all', true],
  ['`zorp test --all` hangs.', 'zorp test --all', true],
])('with another lesson that says %j, %j is stopped: %s', async (text, command, stopped) => {
  const { stops } = await project(() => [
    ['The suite hangs', 'It waits for a lock.', GUARD],
    ['The queue', text],
  ]);
  expect(await stops(command)).toBe(stopped);
});

describe('a guard that is overridden', () => {
  async function overridden(outcomes, properties = {}) {
    const made = await project(() => [['The suite hangs', 'Wait.', { ...GUARD, ...properties }]]);
    for (const [output, failed] of outcomes) {
      const { stops, ran } = made.session();
      expect([await stops('zorp test'), await stops('zorp test')]).toEqual([true, false]);
      await ran('zorp test', output, failed);
    }
    return made;
  }
  const WORKED = ['12 passing', false];

  it('stands down once it has worked in two sessions, until the user has checked its lesson', async () => {
    const { stops, files } = await overridden([WORKED, WORKED]);
    const marked = fs.readFileSync(files[0], 'utf8');
    expect(marked).toContain('needs_check: true');
    expect(await stops('zorp test')).toBe(false);
    fs.writeFileSync(files[0], marked.replace('needs_check: true\n', ''));
    expect(await stops('zorp test')).toBe(true);
  });

  it.each([
    ['one session', [WORKED], {}],
    ['a failure in between', [WORKED, ['Exit code 1', true], WORKED], {}],
    ['a failure that exits 0', [WORKED, ['FAIL queue.test', false]], {}],
    ["the user's own rule", [WORKED, WORKED], { kind: 'feedback' }],
  ])('stays after %s', async (_, outcomes, properties) => {
    expect(await (await overridden(outcomes, properties)).stops('zorp test')).toBe(true);
  });
});

describe('a lesson about an action', () => {
  const rule = (title, properties = {}) => [title, 'As agreed.', { kind: 'feedback', ...properties }];

  it.each([
    [rule('Bump the schema', { before: ['zorp ship'] }), 'cd web && zorp ship --now'],
    [rule('Update the changelog with every commit'), 'git add . && git -C web commit -m "x"'],
    [rule('Write in the imperative', { applies_when: ['commit this'] }), 'proxy git commit -m "x"'],
    [rule('Pull requests target the next branch'), 'gh pr create --fill'],
    [['The CDN', 'Purge the cache before you deploy.', { kind: 'gotcha' }], './scripts/deploy.sh'],
    [['Seeds', 'Dump the tables before running `zorp reset`.', { kind: 'gotcha' }], 'zorp reset'],
    [rule('커밋 전에 변경 내역을 적는다'), 'git commit'],
  ])('%j holds %j, once a session', async (note, command) => {
    const { stops } = (await project(() => [note])).session();
    expect([await stops(command), await stops(`${command} --again`)]).toEqual([true, false]);
  });

  it.each([
    [rule('Update the changelog with every commit'), 'git log --grep commit'],
    [rule('Update the changelog with every commit'), 'echo git commit'],
    [['Sign off every commit', 'Use `git commit -s`.', { kind: 'feedback' }], 'git commit -s -m x'],
    [rule('Bump the version for a release'), 'git tag | grep v2'],
    [rule('Never push to main'), 'git stash push'],
    [rule('Ask before you deploy'), 'mkdir deploy && ls deploy'],
    [rule('Sign every commit', { status: 'unconfirmed' }), 'git commit'],
    [['Amend the author of a commit', 'A clipping.'], 'git commit'],
  ])('%j does not hold %j', async (note, command) => {
    expect(await (await project(() => [note])).stops(command)).toBe(false);
  });

  it('holds nothing when the session has been given it', async () => {
    const { session } = await project((box) => [rule('Sign every commit', { project: box.project })]);
    const { tell, stops } = session();
    expect((await tell({ type: 'start' })).text).toContain('Sign every commit');
    expect(await stops('git commit')).toBe(false);
  });
});

it("serves a lesson about one agent's tools to that agent alone", async () => {
  const { session } = await project(() => [['Own tools', 'No.', { ...GUARD, agent: 'codex' }]]);
  expect([await session('codex').stops('zorp test'), await session().stops('zorp test')]).toEqual([true, false]);
});
