import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BlockFile, packBlocks } from '../../../src/recall/index/blocks';
import { scratch } from '../../support/scratch';

const block = fc
  .constantFrom(0, 3, 512, 513, 700)
  .chain((length) => fc.int32Array({ minLength: length, maxLength: length }));

test('short and long blocks come back as they were, and any flipped bit is noticed', async () => {
  const box = await scratch();
  function readAll(bytes, count) {
    const file = new BlockFile(box.write('blocks', Buffer.from(bytes)));
    try {
      return Array.from({ length: count }, (_, number) => [...file.numbers(number)]);
    } finally {
      file.close();
    }
  }
  const blocks = fc.array(block, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(blocks, fc.nat(), fc.nat(7), async (written, at, bit) => {
    const bytes = await packBlocks(written);
    expect(readAll(bytes, written.length)).toEqual(written.map((words) => [...words]));
    bytes[at % bytes.length] ^= 1 << bit;
    expect(() => readAll(bytes, written.length)).toThrow(/damaged/);
  });
  await fc.assert(property, { seed: 4, numRuns: 200 });
});
