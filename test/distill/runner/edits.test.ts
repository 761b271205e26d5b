import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { runQueue } from '../../../src/distill/runner/run';
import { requestText } from '../../support/scripted-api';
import { addSlice, queueBox, trap, trapsIn, trapTurns } from '../queue-support';

describe('an edited source', () => {
  const paragraph = (number) => `We decided on this because of ${trap(number).error}. ${trap(number).cause}`;
  const distil = (box) => runQueue(box.vaultFolder(), { explicit: true, force: true });

  it('sends only its changed paragraphs, also after a rename', async () => {
    const box = await queueBox();
    box.api.answer = () => '{"lessons":[]}';
    const file = box.write(path.join(box.folder, 'raw/notes.md'), [1, 2].map(paragraph).join('\n\n'));
    await distil(box);
    const renamed = path.join(box.folder, 'raw/renamed.md');
    fs.renameSync(file, renamed);
    await distil(box);
    box.write(renamed, [1, 3, 2].map(paragraph).join('\r\n\r\n'));
    await distil(box);
    expect(box.api.requests.map(({ body }) => trapsIn(body))).toEqual([[1, 2], [3]]);
  });

  it('sends only the item that was added to a list', async () => {
    const box = await queueBox();
    box.api.answer = () => '{"lessons":[]}';
    for (const items of [[1], [1, 2]]) {
      box.write(path.join(box.folder, 'raw/list.md'), items.map((number) => `- ${paragraph(number)}\n`).join(''));
      await distil(box);
    }
    expect(box.sent()).toEqual([1, 2]);
  });

  it('sends only the new turns of a conversation that is in a newer export too', async () => {
    const box = await queueBox();
    box.api.answer = () => '{"lessons":[]}';
    for (const turns of [
      [1, 2],
      [1, 2, 3],
    ]) {
      const chat_messages = turns.map((number) => ({ uuid: `m${number}`, sender: 'human', text: paragraph(number) }));
      box.write(path.join(box.folder, `raw/export ${turns.length}.json`), [
        { uuid: 'c1', name: 'Chat', chat_messages },
      ]);
      await distil(box);
    }
    expect(box.sent()).toEqual([1, 2, 3]);
  });

  it('is not what a later slice of the same session is, however alike they are', async () => {
    const box = await queueBox();
    box.api.answer = () => '{"lessons":[]}';
    addSlice(box, 1, { arrival: 'imported', sessionId: 'one' });
    addSlice(box, 2, { arrival: 'imported', sessionId: 'one', turns: [...trapTurns(1), ...trapTurns(2)] });
    await distil(box);
    expect(box.sent()).toEqual([1, 1, 2]);
  });

  it('costs nothing when text was only removed', async () => {
    const box = await queueBox();
    const file = box.write(path.join(box.folder, 'raw/notes.md'), [1, 2].map(paragraph).join('\n\n'));
    await distil(box);
    box.write(file, paragraph(2));
    expect((await distil(box)).outcomes[0].skipped).toBe('unchanged');
    expect(box.api.requests).toHaveLength(1);
  });

  it('sends a command that was run once more, which shows that the fix worked', async () => {
    const box = await queueBox();
    addSlice(box, 1);
    await distil(box);
    addSlice(box, 1, { turns: [...trapTurns(1), trapTurns(2)[1], trapTurns(1)[3]] });
    await distil(box);
    expect(trapsIn(box.api.requests[1].body)).toEqual([2]);
    expect(requestText(box.api.requests[1].body)).toContain(trap(1).fix);
  });
});
