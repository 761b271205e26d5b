import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { queueStatus } from '../../src/distill/queue/status';
import { runQueue } from '../../src/distill/runner/run';
import { statePath } from '../../src/machine/machine';
import { addSlice, answerTraps, numbers, queueBox, trapsIn } from '../distill/queue-support';
import { filesUnder } from '../support/sandbox';
import { httpError, schemaOf } from '../support/scripted-api';

it.each(['', 'null', '[]', '{"changes":7,"cost":"x"}', '\0\0\0{"at'])(
  "goes on, and pays for nothing that was finished, when the queue's state and the ledger hold %j",
  async (damage) => {
    const box = await queueBox({ triage: true });
    numbers(2).forEach((number) => addSlice(box, number));
    const fails = (body) => trapsIn(body)[0] === 2 && schemaOf(body).properties.lessons;
    box.api.answer = (body) => (fails(body) ? httpError(401, 'authentication_error') : answerTraps(body));
    await runQueue(box.vaultFolder());
    for (const part of ['queue', 'ledger']) {
      for (const file of filesUnder(statePath(box.machine(), part))) fs.writeFileSync(file, damage);
    }
    box.api.answer = answerTraps;
    box.api.requests.length = 0;
    expect(await runQueue(box.vaultFolder())).toMatchObject({ failures: [], waiting: 0 });
    expect(box.sent()).not.toContain(1);
  },
);

it('reads records that sync merged, and that an editor saved with CRLF and odd lines', async () => {
  const box = await queueBox();
  addSlice(box, 1);
  await runQueue(box.vaultFolder());
  const [file] = box.list('records/sources');
  const odd = ['{}', '{"event":"held"}', '{"event":"finished","hash":7}', '{"event":"later","hashes":[null]}'];
  const lines = ['<<<<<<< ours', box.read(file), '=======', ...odd.map((line) => `- \`${line}\``), '- `{"event":"fin'];
  box.write(path.join(box.folder, file), `\ufeff${lines.join('\n').replaceAll('\n', '\r\n')}`);
  addSlice(box, 2);
  await runQueue(box.vaultFolder(), { explicit: true });
  expect(box.sent()).toEqual([1, 2]);
  expect((await queueStatus(box.vaultFolder())).recent).toHaveLength(2);
});

it('adds no second note when the records of what was finished are lost', async () => {
  const box = await queueBox();
  addSlice(box, 1);
  await runQueue(box.vaultFolder());
  const [note] = box.list('notes');
  const before = box.read(note);
  fs.rmSync(path.join(box.folder, 'records'), { recursive: true });
  await box.cli(['missing', 'deleted']);
  await runQueue(box.vaultFolder());
  expect(box.list('notes').map(box.read)).toEqual([before]);
});

it('keeps a paid reply through a full disk, and does not hold it against the source', async () => {
  const box = await queueBox();
  addSlice(box, 1);
  const full = box.vaultFolder();
  const { update } = full.writer;
  const noSpace = Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  full.writer.update = (file, change) => (file.startsWith('notes/') ? Promise.reject(noSpace) : update(file, change));
  for (let run = 0; run < 4; run++) {
    expect((await runQueue(full)).failures).toMatchObject([{ code: 'ENOSPC' }]);
  }
  await runQueue(box.vaultFolder());
  expect([box.sent(), box.list('notes').length]).toEqual([[1], 1]);
});
