import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { openNoteStore } from '../../../src/notes/note-store';
import { scratch } from '../../support/scratch';
import { eventually } from '../../support/wait';
import { inWine } from '../../support/wine';

const titlesFound = async (box, query, cwd = box.project) =>
  JSON.parse((await box.cli(['search', query, '--json'], { cwd })).stdout).map(({ title }) => title);

describe('casebook remember', () => {
  it("stores a lesson for the folder's project alone, findable at once, with no model call", async () => {
    const box = await scratch();
    expect((await box.cli(['remember', 'Staging needs the zebra flag'])).stdout).toContain('Remembered for project (');
    expect(await titlesFound(box, 'zebra')).toEqual(['Staging needs the zebra flag']);
    expect(await titlesFound(box, 'zebra', box.home)).toEqual([]);
    expect(box.read('knowledge.md')).not.toContain('zebra');
    expect([box.api.requests, fs.readdirSync(box.project)]).toEqual([[], []]);
  });

  // Wine does not keep a folder's time of creation, by which it is recognised.
  it.skipIf(inWine)('is still found by search after its folder has got a remote', async () => {
    const box = await scratch();
    await box.cli(['remember', 'Staging needs the zebra flag']);
    box.write('project/.git/config', '[remote "origin"]\n\turl = https://example.com/shop\n');
    expect(await titlesFound(box, 'zebra')).toHaveLength(1);
  });

  it('has the digest follow by itself in a large vault, and knows a renamed twin there too', async () => {
    const box = await scratch();
    for (let number = 0; number < 40; number++) box.note(`Long ${number}`, 'Words of a long note. '.repeat(4000));
    await box.cli(['reindex']);
    const store = () => box.cli(['remember', '--global', '--json', 'Staging needs the zebra flag']);
    const { path } = JSON.parse((await store()).stdout);
    expect(await titlesFound(box, 'zebra')).toEqual(['Staging needs the zebra flag']);
    await eventually(() => box.read('knowledge.md')).toContain('zebra');

    fs.renameSync(`${box.folder}/${path}`, `${box.folder}/notes/Renamed.md`);
    await box.cli(['reindex', '--changed']);
    expect(JSON.parse((await store()).stdout).path).toBe('notes/Renamed.md');
  });

  it('takes the text from standard input', async () => {
    const box = await scratch();
    const { stdout } = await box.cli(['remember', '-', '--json', '--global'], {
      stdin: '--force the zebra',
    });
    expect(JSON.parse(stdout)).toMatchObject({ title: '--force the zebra', status: 'active' });
    expect(await titlesFound(box, 'zebra')).toEqual(['--force the zebra']);
  });

  it('puts every one of several simultaneous --global lessons in the digest', async () => {
    const box = await scratch();
    const rules = ['Rule one', 'Rule two', 'Rule three', 'Rule one'];
    await Promise.all(rules.map((rule) => box.cli(['remember', '--global', rule])));
    for (const rule of rules) expect(box.read('knowledge.md')).toContain(rule);
    expect(box.list('notes')).toHaveLength(3);
  });

  it('leaves one whole note when it is killed while writing and run again', async () => {
    const box = await scratch();
    for (const events of [1, 2, 3]) {
      const text = `Survives kill number ${events}`;
      let watcher;
      let seen = 0;
      const onSpawn = (child) =>
        (watcher = fs.watch(box.folder, { recursive: true }, () => ++seen === events && child.kill('SIGKILL')));
      await box.cli(['remember', '--global', text], { onSpawn });
      watcher.on('error', () => {}).close();
      expect((await box.cli(['remember', '--global', text])).code).toBe(0);
      expect(box.read('knowledge.md')).toContain(text);
    }
    const { lessons, withheld } = await openNoteStore(box.vaultFolder());
    expect([lessons.length, withheld]).toEqual([3, []]);
  });
});
