import path from 'node:path';
import { expect, it } from 'vitest';
import { transcript } from '../capture/transcript-builder';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';
import { useObsidian } from './harness/fixture';

const open = useObsidian();
const waiting = (more = {}) => ({ kind: 'gotcha', status: 'review', casebook: 1, ...more });

async function reviewing(box, options?) {
  const obsidian = await open(box, options);
  await obsidian.command('review');
  await obsidian.page.locator('.casebook-review-bar').waitFor();
  const press = async (key, result) => {
    await obsidian.page.keyboard.press(key);
    await obsidian.sees(result, '.casebook-review-bar');
  };
  return { ...obsidian, press };
}

it('shows a lesson beside its quote and what it would replace, and accepts and undoes with a key each', async () => {
  const box = await scratch();
  box.note('Install with npm', 'The lockfile is npm’s.', { id: 'old', kind: 'gotcha' });
  box.note(
    'Install with pnpm',
    'We moved.\n\n## Evidence\n\n> use pnpm from now on',
    waiting({ id: 'new', replaces: ['old'], avoid: ['npm install'] }),
  );
  const { page, press } = await reviewing(box);
  expect(await page.getByRole('region', { name: 'Quote' }).innerText()).toContain('use pnpm from now on');
  expect(await page.getByRole('region', { name: 'It would replace' }).innerText()).toContain('Install with npm');
  expect(await page.getByRole('region', { name: 'Commands that it would stop' }).innerText()).toContain('npm install');

  await press('a', 'Accepted: Install with pnpm');
  await eventually(() => box.read('gotchas.md')).toContain('Install with pnpm');
  expect(box.read('notes/Install with npm.md')).toContain('status: superseded');
  expect(await page.innerText('.casebook-review-panes')).toBe('No lesson is waiting for review.');

  await press('u', 'No longer accepted: Install with pnpm');
  await eventually(() => box.read('gotchas.md')).toContain('Install with npm');
  expect(box.read('notes/Install with pnpm.md')).toContain('status: review');
});

it('moves, pins, changes scope, rejects and edits from the keyboard', async () => {
  const box = await scratch();
  box.write(path.join(box.folder, 'projects/shop.md'), '---\nkeys: [example.com/shop]\n---\n');
  box.note('First', 'One.', waiting({ id: 'first', seen: 9 }));
  box.note('Second', 'Two.', waiting({ id: 'second' }));
  const { page, press, sees } = await reviewing(box);
  await page.keyboard.press('j');
  await press('p', 'Pinned: Second');
  await page.keyboard.press('s');
  await sees('shop', '.prompt');
  await page.keyboard.type('shop');
  await press('Enter', 'Scope changed: Second');
  await press('r', 'Rejected: Second');
  for (const property of [/pinned: true/, /project: .*shop/, /status: rejected/])
    expect(box.read('notes/Second.md')).toMatch(property);

  await page.keyboard.press('e');
  await sees('# First', '.markdown-source-view');
  expect(box.read('notes/First.md')).toContain('status: review');
});

it('keeps its place, says what it undid and whose notes it would replace, under a Korean layout', async () => {
  const box = await scratch();
  for (const name of ['shop', 'blog'])
    box.write(path.join(box.folder, `projects/${name}.md`), `---\nkeys: [example.com/${name}]\n---\n`);
  box.note('Of the blog', 'Old.', { id: 'blog', project: 'blog' });
  box.note('Of all', 'Old.', { id: 'all' });
  box.note('First', 'One.', waiting({ id: 'first', seen: 9 }));
  box.note('Second', '**Fix:** ```sh\nmake clean\n```\n\nThen build.', waiting({ id: 'second', seen: 5 }));
  box.note('Third', 'Three.', waiting({ id: 'third', replaces: ['blog', 'all'] }));
  const { page, press, sees } = await reviewing(box);
  const pressAt = (code, key) => page.dispatchEvent('body', 'keydown', { code, key });
  const replaced = page.getByRole('region', { name: 'It would replace' });

  await pressAt('KeyJ', 'ㅓ');
  expect(await page.innerText('.casebook-review-lesson pre')).toBe('make clean');
  expect(await page.innerText('.casebook-review-lesson')).not.toContain('```');
  await pressAt('KeyP', 'Process');
  await sees('Pinned: Second');
  expect(await page.locator('.casebook-review-list .casebook-row-title').allInnerTexts()).toEqual([
    'First',
    'Second',
    'Third',
  ]);
  await pressAt('KeyU', 'ㅕ');
  await sees('No longer pinned: Second');
  await page.keyboard.press('Control+a');
  await pressAt('KeyJ', 'ㅓ');
  expect(await replaced.innerText()).toMatch(/Of the blog\s+blog[^]*Of all\s+Every project/);

  await page.keyboard.press('s');
  await sees('shop', '.prompt');
  await page.keyboard.type('shop');
  await press('Enter', 'Scope changed: Third');
  await eventually(() => replaced.count()).toBe(0);
  await press('a', 'Accepted: Third');
  for (const old of ['Of the blog', 'Of all']) expect(box.read(`notes/${old}.md`)).not.toContain('superseded');
  expect(box.read('notes/Second.md')).toContain('status: review');
});

it('decides one lesson, however long the key is held', async () => {
  const box = await scratch();
  for (const title of ['First', 'Second']) box.note(title, 'Text.', waiting({ id: title }));
  const { page, sees } = await reviewing(box);
  await page.keyboard.down('a');
  await sees('Accepted: First');
  await page.keyboard.down('a');
  await eventually(() => box.read('gotchas.md')).toContain('First');
  expect(box.read('notes/Second.md')).toContain('status: review');
});

it('takes a click that news of a change arrives in the middle of', async () => {
  const box = await scratch();
  box.note('First', 'Text.', waiting({ id: 'one' }));
  const obsidian = await open(box);
  await obsidian.command('sidebar');
  await (await obsidian.sees('1 lesson to review')).hover();
  await obsidian.page.mouse.down();
  await box.cli(['pause']);
  await obsidian.userReturns();
  await obsidian.sees('Capture paused', '.status-bar');
  await obsidian.page.mouse.up();
  await obsidian.sees('First', '.casebook-review');
  await obsidian.sees('Paused', '.casebook-health');
});

it('shows captured HTML as text in every view', async () => {
  const box = await scratch();
  const html = '<img src=x onerror="window.ran=true"><b id="bold">kestrel</b>';
  box.note(`Waiting ${html}`, `**Cause:** ${html}\n\n## Evidence\n\n> ${html}`, waiting({ review_reason: html }), 'a');
  box.note(`Active ${html}`, `The kestrel staging port ${html}`, { kind: 'knowledge' }, 'b');
  const obsidian = await reviewing(box);
  const { page } = obsidian;
  const showsAsText = async (selector) => {
    await obsidian.sees('<b id="bold">kestrel</b>', selector);
    expect(await page.locator('img, #bold').count()).toBe(0);
  };
  await showsAsText('.casebook-quote');
  await obsidian.command('sidebar');
  await showsAsText('.casebook-sidebar');
  await obsidian.command('search');
  await showsAsText('.prompt');
  await page.keyboard.press('Escape');
  await obsidian.command('preview');
  await page.getByLabel('Prompt').fill('what is the kestrel staging port?');
  await showsAsText('.casebook-injected');
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
});

it('speaks Korean when Obsidian does', async () => {
  const box = await scratch();
  box.note('배포 전에 마이그레이션을 실행한다', '본문.', waiting({ id: 'one' }));
  box.api.answer = () => JSON.stringify({ ranges: [] });
  await box.cli(['import', transcript().user('Good morning').assistant('Good morning.').write(box)]);
  await box.cli(['distill']);
  const obsidian = await reviewing(box, { language: 'ko' });
  await obsidian.click('수락');
  await obsidian.sees('검토를 기다리는 교훈이 없습니다.');
  expect(box.read('notes/배포 전에 마이그레이션을 실행한다.md')).toContain('status: active');
  await obsidian.command('sidebar');
  await obsidian.sees('추출할 만한 부분이 없습니다');
});
