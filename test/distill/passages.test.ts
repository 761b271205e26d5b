import fc from 'fast-check';
import { expect, test } from 'vitest';
import { render, renderNumbered, split, toPassages } from '../../src/distill/passages';
import { failed, user } from './teaching';

const fragments = fc.constantFrom(
  '\n',
  '\n\n',
  ' ',
  '\r',
  '[user] ',
  '한글',
  '😀',
  'word. ',
  'x'.repeat(700),
  '😀'.repeat(400),
);
const texts = fc.array(fragments, { maxLength: 25 }).map((parts) => parts.join(''));
const squeezed = (text) => text.replace(/\s/g, '');
const SEEDED = { seed: 7, numRuns: 150 };

test('parts fit their room, break no character, and together hold all of the text', async () => {
  const property = fc.asyncProperty(fc.array(texts), fc.integer({ min: 1300, max: 9000 }), async (turns, room) => {
    const parts = split(await toPassages(turns.map(user)), room);
    for (const part of parts) {
      expect(Math.max(render(part).length, renderNumbered(part).length)).toBeLessThanOrEqual(room);
      expect(render(part).isWellFormed()).toBe(true);
    }
    const passages = [...new Set(parts.flat())];
    expect(squeezed(passages.map(({ text }) => text).join(''))).toBe(squeezed(turns.join('')));
  });
  await fc.assert(property, SEEDED);
});

test('tool output cannot start a line as the user', async () => {
  const property = fc.asyncProperty(texts, async (output) => {
    expect(render(await toPassages([failed('make', output)]))).not.toMatch(/^\[user/m);
  });
  await fc.assert(property, SEEDED);
});
