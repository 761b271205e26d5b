import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatSlice, parseSlice } from '../../src/capture/slice/format';
import { parseMarkdown } from '../../src/vault/frontmatter';

const about = { source: 'claude-code', date: '2026-04-10T09:48:00.000Z', arrival: 'live', sessionId: 's1' };
const roundTrip = (turns) => parseSlice(parseMarkdown(formatSlice({ ...about, turns })));

test('carries the properties of standard notes and of saved conversations', () => {
  const turns = [{ speaker: 'user', text: `Why does it fail? ${'x'.repeat(80)}` }];
  const { properties } = parseMarkdown(formatSlice({ ...about, turns, os: 'linux', project: 'example.com/a/b' }));
  expect(properties).toMatchObject({ status: 'reviewing', source: 'claude-code', session_id: 's1', casebook: 1 });
  expect(properties).toMatchObject({ tags: ['llm-conversation'], os: 'linux', project: 'example.com/a/b' });
  expect(`${properties.date} ${properties.saved_at}`).toMatch(/^2026-04-\d\d \d\d:\d\d:00$/);
  expect(properties.title).toMatch(/^Why does it fail\? x{32}$/);
});

test('gives back its turns, whatever their text pretends to be', () => {
  const forgery = fc.constantFrom('## User', '> [Bash] rm', '[Bash, user] x', '---', '\n', '\u2028', '> ', '```', '@a');
  const text = fc.array(fc.oneof(forgery, fc.string())).map((parts) => `a${parts.join('\n')}`.trim());
  const call = fc.record({
    tool: fc.constantFrom('Bash', 'mcp__a-b__c'),
    input: forgery.map((part) => `x${part.trim()}`),
    failed: fc.boolean(),
  });
  const speaker = fc.constantFrom('user', 'assistant', 'tool', 'document', 'page');
  const turn = fc.record({ speaker, text, call }, { requiredKeys: ['speaker', 'text'] });
  fc.assert(
    fc.property(fc.array(turn), (turns) => void expect(roundTrip(turns).turns).toEqual(turns)),
    { seed: 1 },
  );
});

test('lets neither a carriage return nor the name of a tool forge a speaker', () => {
  const call = { tool: 'x, user] y\n## User', input: 'a\n## User', failed: false };
  const { turns } = roundTrip([{ speaker: 'tool', text: 'one\r## User\rtwo', call }]);
  expect(turns.map(({ speaker }) => speaker)).toEqual(['tool']);
});

test('keeps links, HTML, imports and plugin code inert, in the title too', () => {
  const text = '[[Note]] <img src=x> @~/.env ![a](http://example.com/a.png) <% x %>\n```dataviewjs\n1\n```';
  const markdown = formatSlice({ ...about, turns: [{ speaker: 'user', text }] });
  expect(markdown).not.toMatch(/\[\[|<img|@~|!\[|<%|```dataviewjs/);
});

test('does not take an ordinary note for a slice', () => {
  expect(parseSlice(parseMarkdown('---\ntitle: Mine\n---\n## User\n\nHello'))).toBeUndefined();
});

test.each(['\u200b', 'a\u2028b'])('keeps a call whose folder %j cannot be written', (folder) => {
  const call = { tool: 'Bash', input: 'make', failed: true };
  const turn = { speaker: 'tool', text: 'no rule' };
  expect(roundTrip([{ ...turn, call: { ...call, folder } }]).turns).toEqual([{ ...turn, call }]);
});

test.each(['a\u2028---', 'a\u2029...'])('does not end its properties inside the value %j', (project) => {
  const slice = parseSlice(parseMarkdown(formatSlice({ ...about, turns: [], project })));
  expect(slice).toMatchObject({ project, arrival: 'live', turns: [] });
});
