import { describe, expect, it } from 'vitest';
import { rankLessons } from '../../src/notes/rank';

const lesson = (id, day, more = {}) => ({
  id,
  kind: 'gotcha',
  seen: 1,
  seenAt: day && Date.parse(day),
  pinned: false,
  needsCheck: false,
  ...more,
});

describe('rankLessons', () => {
  const lessons = [
    lesson('pinned', '2020-01-01', { pinned: true }),
    lesson('recurring', '2026-02-01', { seen: 8 }),
    lesson('new', '2026-03-01'),
    lesson('undated', undefined),
    lesson('old', '2025-01-01'),
    lesson('doubtful', '2026-03-01', { seen: 20, needsCheck: true }),
  ];

  it('orders by pinning, then recurrence and recency, and sinks what needs a check', () => {
    expect(rankLessons(lessons.toReversed())).toEqual(lessons);
  });

  it('lets neither new lessons nor those that recur crowd the others out', () => {
    const many = (name, day, seen) => Array.from({ length: 50 }, (_, at) => lesson(`${name} ${at}`, day, { seen }));
    const ranked = rankLessons([...many('new', '2026-03-01', 1), ...many('recurring', '2020-01-01', 2)]);
    expect(ranked.slice(0, 6).map(({ seen }) => seen)).toEqual([2, 2, 1, 2, 2, 1]);
  });

  it('breaks a tie the same way whatever the order of the files', () => {
    const twins = [lesson('a', '2026-01-01'), lesson('b', '2026-01-01')];
    expect(rankLessons(twins.toReversed())).toEqual(rankLessons(twins));
  });
});
