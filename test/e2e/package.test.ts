// What users install, run outside the checkout.
import { exec, execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { trapSession } from '../capture/transcript-builder';
import { CHECKOUT, filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { structured } from '../support/scripted-api';

const shell = promisify(exec);

const PACKAGE = JSON.parse(fs.readFileSync(path.join(CHECKOUT, 'package.json'), 'utf8'));
const NOT_SOURCE = ['.git', 'node_modules', 'dist', 'main.js', 'demo-vault', 'test'];
const MEGABYTE = 1_000_000;
const LESSON = {
  kind: 'gotcha',
  title: 'ES modules have no __dirname',
  confidence: 'high',
  scope: 'global',
  quote: '__dirname is not defined in ES module scope',
  how: 'Use import.meta.dirname.',
};

/** Connects, imports and distils with the package that is installed in `modules`. */
async function expectToWork(box, modules) {
  expect(fs.readdirSync(modules).filter((name) => !name.startsWith('.'))).toEqual(['casebook']);
  expect(fs.existsSync(path.join(modules, 'casebook/node_modules'))).toBe(false);
  expect(filesUnder(modules).reduce((sum, file) => sum + fs.statSync(file).size, 0)).toBeLessThan(10 * MEGABYTE);

  box.api.answer = (body) => structured(body, { lessons: [LESSON] });
  const transcript = trapSession({ cwd: box.project }).write(box);
  for (const args of [
    ['init', '--vault', box.vault, '--backend', 'api', '--yes'],
    ['import', transcript],
    ['distill', '--force'],
  ]) {
    expect(await box.run(process.execPath, [path.join(modules, 'casebook/dist/casebook.cjs'), ...args])).toMatchObject({
      code: 0,
    });
  }
  expect(box.read('gotchas.md')).toContain(LESSON.title);
  expect(fs.statSync(path.join(box.vault, '.obsidian/plugins/casebook/main.js')).size).toBeLessThan(2.5 * MEGABYTE);
}

it('runs the main job from the npm package, which is small and has no dependency', async () => {
  const box = await scratch({ connected: false });
  const npm = (command) => execSync(`npm ${command} --offline --silent`, { cwd: box.root, encoding: 'utf8' }).trim();
  // npm 10 runs `prepare` whatever it is told, which would rebuild `dist/` under the other tests.
  box.write('copy/package.json', { ...PACKAGE, scripts: {} });
  for (const name of PACKAGE.files)
    fs.cpSync(path.join(CHECKOUT, name), path.join(box.root, 'copy', name), { recursive: true });
  box.write('package.json', {});
  npm(`install ./${npm('pack ./copy')}`);
  await expectToWork(box, path.join(box.root, 'node_modules'));
});

// npm clones it, installs the locked build tools and builds. It finds the registry and its cache by the variables that
// `npm test` and `npx` set, and asks the registry only for what that cache lacks.
it('builds itself and runs the main job after `npm install -g` of a git URL', { timeout: 900_000 }, async () => {
  const box = await scratch({ connected: false });
  const [repository, prefix] = ['repository', 'global'].map((name) => path.join(box.root, name));
  for (const name of fs.readdirSync(CHECKOUT).filter((one) => !NOT_SOURCE.includes(one)))
    fs.cpSync(path.join(CHECKOUT, name), path.join(repository, name), { recursive: true });
  const commit = 'git -c user.name=Test -c user.email=test@example.com commit -qm Source';
  await shell(`git init -q && git add . && ${commit}`, { cwd: repository });

  const flags = `-g --prefix "${prefix}" --prefer-offline --no-audit --no-fund`;
  await shell(`npm install ${flags} "git+${pathToFileURL(repository)}"`, { cwd: box.root });
  fs.rmSync(repository, { recursive: true });

  const [bin, lib] = process.platform === 'win32' ? ['', ''] : ['bin', 'lib'];
  const { stdout } = await shell(`"${path.join(prefix, bin, 'casebook')}" --version`, { env: box.env });
  expect(stdout.trim()).toBe(PACKAGE.version);
  await expectToWork(box, path.join(prefix, lib, 'node_modules'));
});

it('bumps the three version files with one command', async () => {
  const box = await scratch({ connected: false });
  for (const file of ['package.json', 'manifest.json', 'versions.json', 'scripts/bump-version.mjs']) {
    box.write(`project/${file}`, fs.readFileSync(path.join(CHECKOUT, file)));
  }
  execSync('git init -q && npm version 9.8.7 --no-git-tag-version --silent', { cwd: box.project });
  const read = (file) => JSON.parse(fs.readFileSync(path.join(box.project, file), 'utf8'));
  expect([read('package.json').version, read('manifest.json').version]).toEqual(['9.8.7', '9.8.7']);
  expect(read('versions.json')['9.8.7']).toBe(read('manifest.json').minAppVersion);
});
