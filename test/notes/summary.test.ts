import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { summarise } from '../../src/notes/summary';

describe('summarise', () => {
  it('keeps the workaround when the symptom is long', () => {
    const text = `**Symptom:** ${'noise '.repeat(200)}\n\n**Workaround:** Pass --frozen.`;
    expect(summarise({ text }, 120)).toMatch(/^Symptom: noise.*… Workaround: Pass --frozen\.$/);
  });

  it('says once what two sections both say', () => {
    expect(summarise({ text: '**Trap:** Same.\n\n**Cause:** Same.' }, 100)).toBe('Trap: Same.');
  });

  it('names the platform that a lesson is tied to', () => {
    expect(summarise({ text: 'Use gsed.', platform: 'macos' }, 100)).toBe('(macos only) Use gsed.');
  });

  it('is one line within the limit, for any text', () => {
    const piece = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('\n', '\n**Cause:**', '\n```\n'));
    fc.assert(
      fc.property(fc.array(piece), fc.integer({ min: 1, max: 200 }), (pieces, limit) => {
        const summary = summarise({ text: pieces.join('') }, limit);
        expect(summary.length).toBeLessThanOrEqual(limit);
        expect(summary).not.toContain('\n');
      }),
      { seed: 1 },
    );
  });
});
