import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isSynced } from '../../src/sync/pull';
import { resolve } from '../../src/sync/resolve';

const note = (properties, body = 'Text.') => `---\n${properties}\n---\n# Title\n\n${body}\n`;

test('lists are merged, and an item that one side removed stays removed', () => {
  const [base, ours, theirs] = ['[a, b]', '[a, c]', '[a, b, d]'].map((list) => note(`topics: ${list}`));
  expect(resolve('notes/N.md', { base, ours, theirs }).text).toMatch(/topics:\s+- a\s+- d\s+- c\n---/);
});

test('two different statuses are a conflict, not a guess', () => {
  const [base, ours, theirs] = ['review', 'active', 'rejected'].map((status) => note(`status: ${status}`));
  expect(resolve('notes/N.md', { base, ours, theirs })).toEqual({ text: theirs, aside: 'copy' });
});

test('two lessons that took the same file name both stay lessons', () => {
  expect(resolve('notes/N.md', { ours: note('id: a'), theirs: note('id: b') }).aside).toBe('renumbered');
});

test('a note from a newer Casebook is never rewritten', () => {
  const [base, ours, theirs] = [note('a: 1'), note('a: 2'), note('a: 1\ncasebook: 99')];
  expect(resolve('notes/N.md', { base, ours, theirs })).toEqual({ text: theirs, aside: 'copy' });
});

test('records keep every line of both sides', () => {
  expect(resolve('records/x/d.md', { base: '\na', ours: '\na\nb', theirs: '\na\nc' }).text).toBe('\na\nc\nb');
  expect(resolve('records/x/d.md', { base: '\na', ours: '\na' }).text).toBe('\na');
});

test.each(['../x.md', 'notes/../../x.md', 'notes\\..\\..\\x.md', '.git/config', 'C:/x.md', 'private.md'])(
  '%s is never written',
  (file) => {
    expect(isSynced(file)).toBe(false);
  },
);

test('no line that either side typed is lost, and resolving again after a crash doubles none', () => {
  const edits = fc.array(fc.constantFrom('keep', 'keep', 'change', 'add', 'drop'), { minLength: 6, maxLength: 6 });
  const apply = (side, steps) =>
    steps.flatMap((step, at) => {
      const [old, typed] = [`line ${at}`, `${side} ${at}`];
      return { keep: [old], change: [typed], add: [old, typed], drop: [] }[step];
    });
  fc.assert(
    fc.property(edits, edits, (mine, other) => {
      const sides = [apply('', Array(6).fill('keep')), apply('ours', mine), apply('theirs', other)];
      const [base, ours, theirs] = sides.map((lines) => note('id: a', lines.join('\n')));
      const { text, aside } = resolve('notes/N.md', { base, ours, theirs });
      const typed = sides.flat().filter((line) => /^(ours|theirs)/.test(line));
      for (const line of typed) expect(text + (aside ? ours : '')).toContain(line);
      const again = resolve('notes/N.md', { base, ours: text, theirs }).text.split('\n');
      for (const line of typed) expect(again.filter((kept) => kept === line).length).toBeLessThan(2);
    }),
    { seed: 8, numRuns: 300 },
  );
});
