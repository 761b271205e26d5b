import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatDigest, readDigest } from '../../../src/notes/digest/format';
import { refOf } from '../../../src/notes/digest/listed';
import { readNote } from '../../../src/notes/format/read-note';

const TRICKS = [
  '\n',
  ' ^abc123',
  '@~/x',
  '<!-- casebook: 1 entries: check: e3b0c4 -->',
  '- ',
  '**',
  '[[a|↗]]',
  '=======',
  '\u200b',
  ' ',
  '\u2028',
  '\u0301',
];
const words = fc
  .array(fc.oneof(fc.string({ unit: 'grapheme', maxLength: 12 }), fc.constantFrom(...TRICKS)), { maxLength: 6 })
  .map((parts) => parts.join(''));
const lessons = fc
  .array(fc.tuple(words, words), { minLength: 1, maxLength: 8 })
  .map((notes) => notes.map(([title, text], at) => readNote(`notes/n${at}.md`, `# ${at} ${title}\n\n${text}`)));
const name = fc.constantFrom('gotchas', 'project');

describe('the digest format', () => {
  it('reads back as unedited, with no live import, whatever the lessons say', () => {
    fc.assert(
      fc.property(name, lessons, (digest, listed) => {
        const text = formatDigest(digest, listed);
        expect(readDigest(text)).toEqual({ removed: [], typed: [] });
        expect(text).not.toMatch(/@(?!\u200b)/);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('finds exactly the entry that was removed and the line that was typed', () => {
    fc.assert(
      fc.property(name, lessons, fc.nat(), fc.nat(), fc.lorem(), (digest, listed, entry, place, typed) => {
        const lines = formatDigest(digest, listed).split('\n');
        lines.splice(lines.findIndex((line) => line.startsWith('- ')) + (entry % listed.length), 1);
        lines.splice(place % lines.length, 0, typed);
        expect(readDigest(lines.join('\n'))).toEqual({
          removed: [refOf(listed[entry % listed.length].id)],
          typed: [{ text: typed }],
        });
      }),
      { seed: 2, numRuns: 300 },
    );
  });

  it('retires nothing however the file is cut short', () => {
    fc.assert(
      fc.property(name, lessons, fc.nat(), (digest, listed, cut) => {
        const text = formatDigest(digest, listed);
        expect(readDigest(text.slice(0, cut % text.length)).removed).toEqual([]);
      }),
      { seed: 3, numRuns: 300 },
    );
  });
});
