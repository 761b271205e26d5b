import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { summarise, summaryOf } from '../../src/notes/summary';

const fixOf = (text) => summaryOf({ title: 'Title', text }).fix;

describe('summaryOf', () => {
  it('puts the fix first, and then the other sections by their use', () => {
    const text = '**Symptom:** It hangs.\n\n**Trap:** Waiting.\n\n**Cause:** A lock.\n\n**Workaround:** Pass --frozen.';
    expect(summaryOf({ title: 'Title', text })).toEqual({
      heading: 'Title',
      fix: 'Pass --frozen.',
      details: [
        ['Cause', 'A lock.'],
        ['Trap', 'Waiting.'],
        ['Symptom', 'It hangs.'],
      ],
      isCut: false,
    });
  });

  it('says once what the title and the text, or two sections, both say', () => {
    expect(summaryOf({ title: 'Use pnpm for…', text: 'Use pnpm for everything. It is faster.' })).toMatchObject({
      heading: 'Use pnpm for everything',
      fix: 'It is faster.',
    });
    expect(summaryOf({ title: 'Title', text: '**Trap:** Same.\n\n**Cause:** Same.' }).details).toEqual([]);
  });

  it.each([
    ['## Steps\n\n1. Build\n2. Tag it.\n3. Push', 'Steps: 1. Build; 2. Tag it. 3. Push'],
    ['Run:\n\n```sh\ncd web\nmake \\\n  all\n```\n\nThen wait.', 'Run: `cd web` `make all` Then wait.'],
    ['A sentence that is\nwrapped.', 'A sentence that is wrapped.'],
    ['Pass `-F "a  b"`.', 'Pass `-F "a  b"`.'],
  ])('keeps steps and commands apart in one line: %j', (text, fix) => {
    expect(fixOf(text)).toBe(fix);
  });

  it.each([
    'Run `echo Done. Really` and git add . Then push, e.g. To main. ',
    '1. Freeze the branch.\n',
    '파일을 저장한다. ',
    '設定を保存する。',
  ])('cuts a long text only where a sentence ends: %j', (sentence) => {
    const { fix, isCut } = summaryOf({ title: 'Title', text: sentence.repeat(500) });
    expect([fix.endsWith(sentence.trim()), isCut]).toEqual([true, true]);
  });
});

describe('summarise', () => {
  it('leaves out a section that does not fit, and keeps the workaround', () => {
    const text = `**Symptom:** ${'noise '.repeat(50)}\n\n**Workaround:** Pass --frozen.`;
    expect(summarise({ title: 'Title', text }, 120)).toBe('Pass --frozen.');
  });

  it('names the platform that a lesson is tied to', () => {
    expect(summarise({ title: 'Title', text: 'Use gsed.', platform: 'macos' }, 100)).toBe('(macos only) Use gsed.');
  });

  it('is one line within the limit, for any text', () => {
    const piece = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('\n', '\n**Cause:**', '\n```\n'));
    fc.assert(
      fc.property(fc.array(piece), fc.integer({ min: 1, max: 200 }), (pieces, limit) => {
        const summary = summarise({ title: 'Title', text: pieces.join('') }, limit);
        expect(summary.length).toBeLessThanOrEqual(limit);
        expect(summary).not.toContain('\n');
      }),
      { seed: 1 },
    );
  });
});
