import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { freePath, nameKey, safeName } from '../../src/vault/file-name';
import { linkTarget, linkTo } from '../../src/vault/links';

const TRICKS = [
  'CON',
  'nul',
  'COM1',
  '.',
  '..',
  ' ',
  '/',
  '\\',
  ':',
  '#',
  '[[',
  '|',
  '%%',
  '한'.repeat(40),
  '😀'.repeat(30),
  '\u200b',
  '\ud800',
];
const title = fc
  .array(fc.oneof(fc.string({ unit: 'binary', maxLength: 8 }), fc.constantFrom(...TRICKS)), { maxLength: 8 })
  .map((parts) => parts.join(''));
const RUNS = { seed: 1, numRuns: 1000 };

describe('file names', () => {
  it('are legal on every OS, visible, and stable, for any title', () => {
    fc.assert(
      fc.property(title, (typed) => {
        const name = safeName(typed);
        expect(name).not.toMatch(/^$|^[. ]|[. ]$|[\p{Cc}\p{Cs}<>:"/\\|?*]|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/iu);
        expect(Buffer.byteLength(`${name} 999.md`)).toBeLessThanOrEqual(255);
        expect(safeName(name)).toBe(name);
      }),
      RUNS,
    );
  });

  it('can always be linked to', () => {
    fc.assert(
      fc.property(title, (typed) => {
        const file = freePath('notes', typed, () => false);
        expect(`${linkTarget(linkTo(file))}.md`).toBe(file);
      }),
      RUNS,
    );
  });

  it('keep a readable title as it is', () => {
    expect(['npm link fails without sudo', '한글 제목 (v2)'].map(safeName)).toEqual([
      'npm link fails without sudo',
      '한글 제목 (v2)',
    ]);
  });

  it('are numbered when another case or normal form has taken them', () => {
    const taken = new Set([nameKey('notes/CAFÉ.md'.normalize('NFD'))]);
    expect(freePath('notes', 'café', (file) => taken.has(nameKey(file)))).toBe('notes/café 2.md');
  });

  it('can be linked to when the title ends like a Markdown file', () => {
    const file = freePath('notes', 'Keep rules in CLAUDE.md', () => false);
    expect(`${linkTarget(linkTo(file))}.md`).toBe(file);
  });
});
