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

describe('properties that somebody else wrote', () => {
  const file = (yaml) => `---\n${yaml}\n---\nText.\n`;

  it.each([
    ['  project: shop\n  status: rejected', { project: 'shop', status: 'rejected' }],
    ['status: active # checked: March', { status: 'active' }],
    ['status: active # checked: March\ntitle: Fix: the build', { status: 'active', title: 'Fix: the build' }],
    ['  title: Fix: it\n  project: shop', { title: 'Fix: it', project: 'shop' }],
    ['source: "Queues" (talk #4)', { source: '"Queues" (talk #4)' }],
    ['description: Since PR #12 it is slow', { description: 'Since PR #12 it is slow' }],
    ['title: Queues # a draft', { title: 'Queues' }],
    ['note: |\n  a: b: c\ntitle: **Bold**', { note: 'a: b: c\n', title: '**Bold**' }],
    ['{ project: shop }', { project: 'shop' }],
  ])('reads %j', (yaml, expected) => {
    expect(parseMarkdown(file(yaml)).properties).toEqual(expected);
  });

  it.each(['project: shop\nProject:', 'avoid: [npm link', 'project:shop'])('refuses %j', (yaml) => {
    expect(() => parseMarkdown(file(yaml))).toThrow(/do not parse/);
  });

  it.each([
    [
      '# mine\nstatus: active # checked\n# why\npin: 007',
      { status: 'retired' },
      '# mine\nstatus: retired # checked\n# why\npin: 007',
    ],
    ['  Status: active\n  n: 007', { status: 'retired', tags: ['a'] }, '  Status: retired\n  n: 007\n  tags:\n    - a'],
    [
      'tags:\n  # top\n  - a # first\n  - b\n# end\nn: 007',
      { tags: ['a', 'c'] },
      'tags:\n  # top\n  - a # first\n  - c\n# end\nn: 007',
    ],
    ['title: Fix: it\nstatus: review', { status: 'active' }, 'title: Fix: it\nstatus: active'],
    ['pinned: true # for now\nn: 007', { pinned: undefined }, '# for now\nn: 007'],
    ['status:\n\n# why\nn: 007', { status: 'active' }, 'status: active\n\n# why\nn: 007'],
    ['{ a: 1, status: review }', { status: 'active' }, 'a: 1\nstatus: active'],
  ])('changes %j and keeps the rest', (yaml, change, expected) => {
    expect(withProperties(file(yaml), change)).toBe(file(expected));
    const crlf = (text) => text.replaceAll('\n', '\r\n');
    expect(withProperties(crlf(file(yaml)), change)).toBe(crlf(file(expected)));
  });
});

it('keeps the properties of a file whose lines end in a lone CR', () => {
  const changed = withProperties('---\rproject: shop\r---\rText\r', { status: 'active' });
  expect(parseMarkdown(changed)).toEqual({ properties: { project: 'shop', status: 'active' }, body: 'Text\n' });
});
