import fs from 'node:fs';
import { expect, it } from 'vitest';
import { configure, languageFor } from '../../src/machine/machine';
import { scratch } from '../support/scratch';

it('sets and gets values of each type', async () => {
  const box = await scratch();
  for (const [key, value] of [
    ['triage', 'false'],
    ['dailyBudget', '2.5'],
    ['savePhrases', 'keep it, 보관'],
  ]) {
    await box.cli(['config', 'set', key, value]);
  }
  expect(box.machine().config).toMatchObject({ triage: false, dailyBudget: 2.5, savePhrases: ['keep it', '보관'] });
  expect((await box.cli(['config', 'get', 'triage'])).stdout).toBe('false\n');
});

it.each([
  ['triage', 'maybe', 'true or false'],
  ['dailyBudget', '1,5', 'a number'],
  ['exclude', '~/clients, .', '"." is not one'],
  ['language', 'kr', 'one of auto, en, ko'],
  ['endpoint', 'http://example.com', 'not a setting. `casebook init` changes it'],
])('refuses %s = %s', async (key, value, cause) => {
  const run = await (await scratch()).cli(['config', 'set', key, value]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
});

it.each([
  ['{"exclude":["C:\\Users"]}', 'Bad escaped character'],
  ['{"vault":', 'not a JSON object'],
  ['{"exclude":"/work"}', 'needs a list for "exclude"'],
  ['{"backend":"Local"}', 'needs one of cli, api, local'],
  ['{"format":2}', 'newer Casebook'],
])('reports the config %s and does not replace it', async (text, cause) => {
  const box = await scratch();
  const file = box.write('home/.casebook/config.json', text);
  expect((await box.cli(['config', 'set', 'triage', 'false'])).stderr).toContain(cause);
  expect(fs.readFileSync(file, 'utf8')).toBe(text);
});

it('chooses the language by setting, environment, text and locale, in that order', async () => {
  const machine = (await scratch()).machine();
  expect(languageFor(machine, '123')).toBe('en');
  machine.env.LANG = 'ko_KR.UTF-8';
  expect([languageFor(machine, '123'), languageFor(machine, 'The build')]).toEqual(['ko', 'en']);
  expect(languageFor(machine, 'npm run build 실패')).toBe('ko');
  machine.env.CASEBOOK_LANG = 'en';
  expect(languageFor(machine, '빌드 실패')).toBe('en');
  configure(machine, { language: 'ko' });
  expect(languageFor(machine, 'The build')).toBe('ko');
});
