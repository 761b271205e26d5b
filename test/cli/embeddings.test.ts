import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { embeddingsPath, MODELS } from '../../src/recall/embeddings/models';
import { boxWithHub } from '../recall/embeddings/stand-in';
import { eventually } from '../support/wait';

const CAR = 'Wash the automobile';
const weightsOf = (box) => embeddingsPath(box.machine(), 'english', MODELS.english.weights);
const ask = async (box, prompt) => (await box.hook('UserPromptSubmit', { prompt })).context;

async function withNotes() {
  const box = await boxWithHub();
  box.note(CAR, 'Use a soft sponge.');
  box.note('Phone the physician', 'Before noon.');
  return box;
}

// The stand-in for npm is a shell script.
describe.skipIf(process.platform === 'win32')('embeddings', () => {
  test('states the size of the download, and fetches nothing without consent', async () => {
    const box = await withNotes();
    const { code, stdout } = await box.cli(['embeddings', 'on']);
    expect([code, box.hub.requests]).toEqual([1, []]);
    expect(stdout).toMatch(/downloads about \d+ MB/);
    expect(await box.status()).toMatchObject({ state: 'off' });
  });

  test('finds a note by meaning alone, with the hub out of reach', async () => {
    const box = await withNotes();
    expect((await box.cli(['search', 'car'])).stdout).not.toContain(CAR);
    await box.turnOn();
    box.hub.requests.length = 0;
    expect(JSON.parse((await box.cli(['search', 'car', '--json'])).stdout)).toMatchObject([{ title: CAR }]);
    expect(await box.status()).toMatchObject({ state: 'ready', model: 'english', vectors: 2, missing: 0 });
    expect(box.hub.requests).toEqual([]);
  });

  test('a prompt goes by words while the model loads, and by meaning afterwards', async () => {
    const box = await withNotes();
    await box.turnOn();
    const hold = box.write(`${weightsOf(box)}.hold`, '');
    expect(await ask(box, 'my car is dirty')).toBe('');
    await eventually(box.status).toMatchObject({ state: 'loading' });
    expect(await ask(box, 'wash it with a soft sponge')).toContain(CAR);
    fs.rmSync(hold);
    await eventually(() => ask(box, 'my car is dirty')).toContain(CAR);
    expect(await ask(box, 'plan a holiday in Lisbon')).toBe('');
  });

  test('a model that fails leaves recall to the words, and status says so', async () => {
    const box = await withNotes();
    await box.turnOn();
    fs.writeFileSync(weightsOf(box), 'damaged');
    expect(await ask(box, 'wash it with a soft sponge')).toContain(CAR);
    await eventually(box.status).toMatchObject({ state: 'failed', problem: expect.stringContaining('bad weights') });
    expect((await box.cli(['search', 'sponge'])).stdout).toContain(CAR);
  });

  test('a failed download names the way out and leaves embeddings off', async () => {
    const box = await withNotes();
    box.hub.status = 403;
    expect((await box.turnOn()).stderr).toMatch(/status 403.*--from/);
    expect(await box.status()).toMatchObject({ state: 'off' });
  });

  test('takes a model from a folder instead of the hub', async () => {
    const box = await withNotes();
    box.write(`copy/${MODELS.english.weights}`, 'weights');
    box.write('copy/tokenizer.json', []);
    expect(await box.turnOn('--from', path.join(box.root, 'copy'))).toMatchObject({ code: 0 });
    expect(box.hub.requests).toEqual([]);
  });

  test('chooses the multilingual model for a vault in Korean', async () => {
    const box = await boxWithHub();
    box.note('자동차 세차', '부드러운 스펀지를 쓴다.');
    await box.turnOn();
    expect(await box.status()).toMatchObject({ model: 'multilingual', vectors: 1 });
  });

  test('turning it off ends the helper and removes the download', async () => {
    const box = await withNotes();
    await box.turnOn();
    await box.cli(['search', 'car']);
    await box.cli(['embeddings', 'off']);
    expect(fs.existsSync(embeddingsPath(box.machine()))).toBe(false);
    expect(fs.readdirSync(path.join(box.machine().home, 'locks/embeddings'))).toEqual([]);
  });
});
