import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fitEntries, formatDigest } from '../../../src/notes/digest/format';
import { refOf } from '../../../src/notes/digest/listed';
import { parseDigest } from '../../../src/notes/digest/parse';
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
  '\r',
  '\n```\n',
  '\n**Cause:** ',
];
const words = fc
  .array(fc.oneof(fc.string({ unit: 'grapheme', maxLength: 12 }), fc.constantFrom(...TRICKS)), { maxLength: 6 })
  .map((parts) => parts.join(''));
const lessons = fc
  .array(fc.tuple(words, words), { minLength: 1, maxLength: 8 })
  .map((notes) => notes.map(([title, text], at) => readNote(`notes/n${at}.md`, `# ${at} ${title}\n\n${text}`)));
const name = fc.constantFrom('gotchas', 'project');

const write = (digest, listed) =>
  formatDigest({ name: digest, ownText: '', lessons: listed, entries: fitEntries(listed, digest !== 'project') });
const missing = ({ listed, present }) => [...listed.keys()].filter((ref) => !present.has(ref));

describe('the digest format', () => {
  it('reads back as unedited, with no live import, whatever the lessons say', () => {
    fc.assert(
      fc.property(name, lessons, (digest, listed) => {
        const text = write(digest, listed);
        const parsed = parseDigest(text);
        expect(parsed).toMatchObject({ ownText: '', isDamaged: false });
        expect(parsed.present.size).toBe(listed.length);
        expect(text).not.toMatch(/@(?!\u200b)/);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('finds exactly the entry that was removed and the line that was typed', () => {
    fc.assert(
      fc.property(name, lessons, fc.nat(), fc.nat(), fc.lorem(), (digest, listed, entry, place, typed) => {
        const { lesson, line } = fitEntries(listed, digest !== 'project')[entry % listed.length];
        const lines = write(digest, listed)
          .split('\n')
          .filter((other) => other !== line);
        lines.splice(place % lines.length, 0, typed);
        const parsed = parseDigest(lines.join('\n'));
        expect([missing(parsed), parsed.ownText]).toEqual([[refOf(lesson.id)], typed]);
      }),
      { seed: 2, numRuns: 300 },
    );
  });

  it("misses no entry and finds no text of the user's, however the file is cut short", () => {
    fc.assert(
      fc.property(name, lessons, fc.nat(), (digest, listed, cut) => {
        const text = write(digest, listed);
        const parsed = parseDigest(text.slice(0, cut % text.length));
        expect([missing(parsed), parsed.ownText]).toEqual([[], '']);
      }),
      { seed: 3, numRuns: 1000 },
    );
  });
});

it.each(['Look for\n<<<<<<< HEAD', 'Never commit:\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n```'])(
  "keeps the user's text that only shows a merge conflict: %j",
  (ownText) => {
    const text = formatDigest({ name: 'gotchas', ownText, lessons: [], entries: [] });
    expect(parseDigest(text)).toMatchObject({ ownText, isDamaged: false });
  },
);
