// What users install, run outside the checkout.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { trapSession } from '../capture/transcript-builder';
import { CHECKOUT, filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { structured } from '../support/scripted-api';

const MEGABYTE = 1_000_000;
const LESSON = {
  kind: 'gotcha',
  title: 'ES modules have no __dirname',
  confidence: 'high',
  scope: 'global',
  quote: '__dirname is not defined in ES module scope',
  how: 'Use import.meta.dirname.',
};

it('runs the main job from the npm package, which is small and has no dependency', async () => {
  const box = await scratch({ connected: false });
  const npm = (command) => execSync(`npm ${command} --offline --silent`, { cwd: box.root, encoding: 'utf8' }).trim();
  // npm 10 runs `prepare` whatever it is told, which would rebuild `dist/` under the other tests.
  const manifest = JSON.parse(fs.readFileSync(path.join(CHECKOUT, 'package.json'), 'utf8'));
  box.write('copy/package.json', { ...manifest, scripts: {} });
  for (const name of manifest.files)
    fs.cpSync(path.join(CHECKOUT, name), path.join(box.root, 'copy', name), { recursive: true });
  box.write('package.json', {});
  npm(`install ./${npm('pack ./copy')}`);
  const modules = path.join(box.root, 'node_modules');
  expect(fs.readdirSync(modules).filter((name) => !name.startsWith('.'))).toEqual(['casebook']);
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
