import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { packBookkeeping } from '../../src/vault/bookkeeping';
import { formatMarkdown, parseMarkdown, withProperties } from '../../src/vault/frontmatter';

const properties = { kind: 'gotcha', id: '007', learned_in: '/home/me/R&D 100%/장부 #2', evidence: ['a1', 'b2'] };
const note = formatMarkdown({ properties: packBookkeeping(properties), body: 'Text.\n' });
const namesIn = (text) => Object.keys(parse(text.split('---\n')[1]));

it('keeps the bookkeeping in one property, and reads it back whole', () => {
  expect(namesIn(note)).toEqual(['kind', 'casebook_data']);
  expect(parseMarkdown(note).properties).toEqual(properties);
});

it('changes it there', () => {
  const change = { replaces: ['notes/A, b.md'], seen: 2 };
  const changed = withProperties(note, { ...change, evidence: [] });
  expect(namesIn(changed)).toEqual(['kind', 'casebook_data', 'seen']);
  expect(parseMarkdown(changed).properties).toEqual({ ...properties, ...change, evidence: undefined });
  expect(withProperties(note, { id: '007' })).toBe(note);
});

it('leaves a note with separate properties laid out as it is', () => {
  expect(withProperties('---\nid: one\n---\n', { evidence: ['a1'] })).toBe('---\nid: one\nevidence:\n  - a1\n---\n');
});

it('keeps its identity when another plugin adds an id', () => {
  const stamped = note.replace('kind:', 'id: 20270102\nkind:');
  expect(parseMarkdown(stamped).properties.id).toBe('007');
  expect(withProperties(stamped, { seen: 2 })).toContain('id: 20270102\n');
});
