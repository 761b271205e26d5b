import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { codeOf } from '../../src/text/errors';
import { formatMarkdown, parseMarkdown, withProperties } from '../../src/vault/frontmatter';

const TRICKS = [
  '---',
  '...',
  '\n',
  ': ',
  '#',
  ' #',
  '[[',
  ']]',
  '"',
  "'",
  '- ',
  '|',
  '>',
  '*',
  '&',
  '!',
  'true',
  'null',
  '007',
  '1e3',
  '\t',
  '\\',
  '{',
  ' ',
];
const text = fc
  .array(fc.oneof(fc.string({ unit: 'grapheme', maxLength: 6 }), fc.constantFrom(...TRICKS)), { maxLength: 6 })
  .map((parts) => parts.join(''));
const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text, { minLength: 1, maxLength: 3 }));
const properties = fc.dictionary(fc.stringMatching(/^p[a-z_]{0,6}$/), value, {
  minKeys: 1,
  maxKeys: 5,
  noNullPrototype: true,
});
const RUNS = { seed: 1, numRuns: 500 };

describe('frontmatter', () => {
  it('reads back any properties and body that it wrote', () => {
    fc.assert(
      fc.property(properties, text, (written, body) => {
        expect(parseMarkdown(formatMarkdown({ properties: written, body }))).toEqual({ properties: written, body });
      }),
      RUNS,
    );
  });

  it('changes only the given properties, and nothing when they are set again', () => {
    fc.assert(
      fc.property(properties, properties, text, (present, change, body) => {
        const changed = withProperties(formatMarkdown({ properties: present, body }), change);
        expect(parseMarkdown(changed)).toEqual({ properties: { ...present, ...change }, body });
        expect(withProperties(changed, change)).toBe(changed);
      }),
      RUNS,
    );
  });

  it('reads the same with a byte-order mark, blank lines on top and CRLF', () => {
    fc.assert(
      fc.property(properties, text, (written, body) => {
        const clean = formatMarkdown({ properties: written, body });
        expect(parseMarkdown(`\ufeff\n${clean}`.replaceAll('\n', '\r\n'))).toEqual(parseMarkdown(clean));
      }),
      RUNS,
    );
  });

  it('either reads any text or says that its properties do not parse', () => {
    fc.assert(
      fc.property(fc.array(text, { maxLength: 4 }), (values) => {
        try {
          expect(
            parseMarkdown(`---\n${values.map((typed, at) => `p${at}: ${typed}\n`).join('')}---\nBody`).body,
          ).toContain('Body');
        } catch (error) {
          expect(codeOf(error) ?? error).toBe('bad-properties');
        }
      }),
      RUNS,
    );
  });

  it('leaves a note readable after its only property is taken out again', () => {
    const restored = withProperties(withProperties('Words.\n', { status: 'retired' }), { status: undefined });
    expect(parseMarkdown(restored)).toEqual({ properties: {}, body: 'Words.\n' });
  });
});

it('takes a section between two rules for text, unless it holds a property that Casebook knows', () => {
  const text = '---\n\n# Design\n\nNote: it is a draft\n\n---\n\nMore.';
  expect(parseMarkdown(text)).toEqual({ properties: {}, body: text });
  expect(parseMarkdown(withProperties(text, { title: 'Design' })).body).toBe(text);
  expect(parseMarkdown(text.replace('Note', 'project')).properties).toEqual({ project: 'it is a draft' });
});

it.each(['[WIP] Fix: the build', '@types/node is old', '`npm ci` fails', '"Fix" the build'])(
  'reads the unquoted title %s',
  (title) => {
    expect(parseMarkdown(`---\ntitle: ${title}\n---\n`).properties).toEqual({ title });
  },
);
