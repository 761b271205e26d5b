import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { reportProblem } from '../../src/machine/problems';
import { koCauses } from '../../src/obsidian/strings/ko-causes';
import { koChecks } from '../../src/obsidian/strings/ko-checks';
import { koErrors } from '../../src/obsidian/strings/ko-errors';
import { localDay } from '../../src/text/dates';
import { CHECKOUT, filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { useObsidian } from './harness/fixture';
import { WITH_KEY } from './harness/launch';

const open = useObsidian();

async function connected() {
  const box = await scratch();
  await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes']);
  return box;
}

it('leads with the week’s lessons, each of which opens its note, and keeps health to one line', async () => {
  const box = await connected();
  const [today, old] = [{ created: localDay() }, { created: '2020-01-01' }];
  for (const bird of ['Avocet', 'Bittern', 'Curlew', 'Dunlin', 'Egret'])
    box.note(`${bird} is new`, `${bird} text.`, today);
  box.note('Install with pnpm', 'The lock file is pnpm’s.', { ...old, kind: 'gotcha', avoid: ['npm install'] });
  box.note('The kestrel staging port is 5433', 'Not the usual one.', old);
  box.note('Docker fills the disk', 'Prune it weekly.', { ...old, kind: 'gotcha', seen: 4, last_seen: localDay() });
  box.note('Once common', 'Long gone.', { ...old, kind: 'gotcha', seen: 9, last_seen: '2020-02-01' });
  await box.cli(['reindex']);
  await box.hook('UserPromptSubmit', { prompt: 'what is the kestrel staging port?' });
  await box.hook('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'npm install' } });

  const obsidian = await open(box, WITH_KEY);
  await obsidian.command('sidebar');
  const region = (name) => obsidian.page.getByRole('region', { name, exact: true });
  expect(await region('This week').innerText()).toMatch(/5\s+Learned\s+1\s+Stopped\s+1\s+Recalled/);
  expect(await obsidian.page.locator('.casebook-sidebar section').first().getAttribute('aria-label')).toBe('This week');
  for (const [heading, text] of [
    ['Stopped', 'The lock file'],
    ['Recalled', 'Not the usual one'],
    ['Traps that keep coming back', 'Prune it weekly'],
  ]) {
    await region(heading).getByRole('button').click();
    await obsidian.sees(text, '.markdown-source-view');
  }
  await region('Learned').getByText('and 2 more').click();
  await (await obsidian.sees('Egret is new', '.prompt')).click();
  await obsidian.sees('Egret text', '.markdown-source-view');

  expect(await region('Health').locator('.casebook-row').count()).toBe(1);
  await region('Health').getByText('All is well').click();
  await obsidian.sees('Last capture');
});

it('gives causes and the set-up check in Korean, and opens every file of a long alert', async () => {
  const box = await connected();
  for (const name of ['가', '나', '다', '라'])
    box.write(path.join(box.folder, `notes/${name}.md`), '---\nproject: [shop\n---\n본문.\n');
  box.note('마', '본문.', { project: '장부' });
  fs.utimesSync(box.write(path.join(box.folder, 'raw/대화.txt'), 'binary\0data\0\0'), 1, 1);
  reportProblem(box.machine(), 'capture', 'A session is waiting to be captured.');
  const obsidian = await open(box, { ...WITH_KEY, language: 'ko' });
  const { page } = obsidian;
  await obsidian.command('sidebar');
  await obsidian.sees('UTF-8로 다시 저장하세요');
  await obsidian.sees('세션을 수집하지 못했습니다');
  const english = /[a-z]+ [a-z]+ [a-z]+/;
  expect(await page.innerText('.casebook-sidebar')).not.toMatch(english);
  await obsidian.click('외 2개');
  await obsidian.sees('“장부” 프로젝트에 연결된 폴더가 없습니다', '.prompt');
  await (await obsidian.sees('notes/라.md', '.prompt')).click();
  await obsidian.sees('project: [shop', '.markdown-source-view');

  await obsidian.command('doctor');
  await obsidian.setting('색인').waitFor();
  const rows = await page.locator('.modal .setting-item', { hasNotText: '보고된 문제' }).allInnerTexts();
  expect(rows.length).toBeGreaterThan(10);
  expect(rows.filter((row) => english.test(row))).toEqual([]);
});

it('has Korean for the code of every error and check that can reach Obsidian', () => {
  const korean = { ...koErrors, ...koCauses, ...koChecks };
  const commandLineOnly = /src.(cli|obsidian|chat|recall.(embeddings|lookup)|history.search.time)/;
  const codes = filesUnder(path.join(CHECKOUT, 'src'))
    .filter((file) => !commandLineOnly.test(file))
    .flatMap((file) => [
      ...fs.readFileSync(file, 'utf8').matchAll(/\b(?:CasebookError|ok|warning|failed)\(\s*'([\w-]+)'/g),
    ])
    .map(([, code]) => code);
  expect(codes.length).toBeGreaterThan(50);
  expect(codes.filter((code) => !korean[code])).toEqual([]);
});
