import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';
import { useObsidian } from './harness/fixture';

const open = useObsidian();

it("shows a project's lessons, and writes those that are chosen", async () => {
  const box = await scratch();
  box.note('Seed', 'Run make seed.', { kind: 'gotcha', project: box.project });
  box.note('Flaky', 'Retry once.', { kind: 'gotcha', project: box.project });
  await box.cli(['reindex']);
  const obsidian = await open(box);
  await obsidian.command('share-project');
  await (await obsidian.sees(/^project/, '.prompt')).click();
  const preview = obsidian.page.locator('.modal pre');
  await eventually(() => preview.textContent()).toContain('Retry once');
  await obsidian.setting('Flaky').locator('.checkbox-container').click();
  await obsidian.setting('Also write AGENTS.md').locator('.checkbox-container').click();
  await obsidian.sees(/casebook\.md, AGENTS\.md/, '.modal');
  expect(await preview.textContent()).toBe('- **Seed**: Run make seed.');
  expect(fs.readdirSync(box.project)).toEqual([]);

  await obsidian.click('Write');
  await eventually(() => box.read('notes/Flaky.md')).toContain('share: false');
  expect(fs.readFileSync(path.join(box.project, 'AGENTS.md'), 'utf8')).toContain('Run make seed.');
});
