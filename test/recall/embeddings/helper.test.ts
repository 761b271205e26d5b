import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readJson } from '../../../src/machine/files';
import { querySimilarities } from '../../../src/recall/embeddings/client';
import { runHelper } from '../../../src/recall/embeddings/helper';
import { addressFile } from '../../../src/recall/embeddings/protocol';
import { embeddingsStatus } from '../../../src/recall/embeddings/status';
import { searchLessons } from '../../../src/recall/lookup';
import { placeOf } from '../../../src/recall/place';
import { refreshVault } from '../../../src/refresh/refresh';
import { eventually } from '../../support/wait';
import { titles } from '../index-support';
import { boxWithHub } from './stand-in';

async function served() {
  const box = await boxWithHub();
  await box.turnOn();
  void runHelper(box.vaultFolder());
  await eventually(() => embeddingsStatus(box.machine()).state).toBe('ready');
  return box;
}

describe.skipIf(process.platform === 'win32')('the helper', () => {
  test('exits when idle and leaves nothing behind', async () => {
    const box = await boxWithHub();
    await box.turnOn();
    await runHelper(box.vaultFolder(), 50);
    expect(embeddingsStatus(box.machine()).state).toBe('asleep');
    expect(fs.existsSync(addressFile(box.machine()))).toBe(false);
  });

  test('runs once however often it is started', async () => {
    const box = await served();
    const address = readJson(addressFile(box.machine()));
    await runHelper(box.vaultFolder());
    expect(readJson(addressFile(box.machine()))).toEqual(address);
  });

  test('listens in a private folder, and answers only those who know its token', async () => {
    const box = await served();
    const { socket } = readJson(addressFile(box.machine()));
    for (const file of [path.dirname(socket), addressFile(box.machine())])
      expect(fs.statSync(file).mode & 0o077).toBe(0);
    const client = net.connect(socket).resume();
    client.write('{"token":"wrong","texts":["car"]}\n');
    await once(client, 'close');
    expect(client.bytesRead).toBe(0);
    expect((await querySimilarities(box.machine(), 'car')).has('car')).toBe(true);
  });

  test("embeds a new note by itself, and never brings another project's", async () => {
    const box = await served();
    box.note('Our automobile', 'Text.');
    box.note('Their automobile', 'Text.', { project: 'example.com/other/app' });
    await refreshVault(box.vaultFolder());
    const place = placeOf(box.machine(), box.project);
    await eventually(async () => titles(await searchLessons(box.vaultFolder(), 'car', { place }))).toEqual([
      'Our automobile',
    ]);
  });

  test('leaves text that an English model cannot read to the words', async () => {
    const box = await served();
    expect((await querySimilarities(box.machine(), '자동차 세차')).size).toBe(0);
  });
});
