import fc from 'fast-check';
import { expect, it } from 'vitest';
import { inert, plain } from '../../src/text/inert';

it.each([
  ['a file import', 'see `cat @~/.ssh/id_rsa` and \\@.env', /@[^\u200b]/],
  ['HTML', '<img src=x onerror=alert(1)> </div> <!-- x -->', /<[^\u200b]/],
  ['Templater', '<% tp.file.delete() %>', /<%/],
  ['a remote image', '![x](https://example.com/pixel.png)', /!\[/],
  ['a wikilink', '[[[Secret note]]', /\[\[/],
  ['a tag', '#first and #second', /#[^\u200b]/],
  ['inline Dataview', '`= this.file` and `$= dv.pages()`', /`\$?=/],
  ['a code block that runs', '````dataviewjs\n1\n````\n~~~ query\nx\n~~~', /^(`{3,}|~{3,}) ?[a-z]/m],
  ['a code block whose language stands far off', `\`\`\`${' '.repeat(20)}dataviewjs`, /``` +d/],
  ['a heading or a rule', 'text\n## User\n---\n', /^(#|---)/m],
  ['a comment that would hide the rest', 'a %% b', /%%/],
])('defuses %s', (_, text, live) => {
  expect(text).toMatch(live);
  expect(inert(text)).not.toMatch(live);
});

it('leaves ordinary prose and commands as they are', () => {
  const text = 'Run `make -j2 > log` if a < b! See [the docs](docs/a.md), 100% of them.';
  expect(inert(text)).toBe(text);
});

it('can be undone, and changes nothing the second time', () => {
  const markup = fc.string({ unit: fc.constantFrom(...'@<>[]!#%`~=$-\n a') });
  const property = fc.property(markup, (text) => {
    expect(plain(inert(text))).toBe(text);
    expect(inert(inert(text))).toBe(inert(text));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
