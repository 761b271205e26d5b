import { expect, it } from 'vitest';
import { isProjectOnly, projectDetails } from '../../src/distill/scope';

const touching = (input) => projectDetails({ turns: [{ speaker: 'tool', text: '', call: { input } }] }, undefined);

it.each([
  ['D:\\work\\Pricing\\initech\\rates.ts', 'See pricing/initech/rates.ts.'],
  ['node -e "require(\'pricing\\\\initech\\\\rates.ts\')"', 'See pricing/initech/rates.ts'],
  ['/work/pricing/initech/rates.ts', 'See .\\pricing\\initech\\rates.ts'],
  ['D:\\work\\가격\\요율.ts', 'See 가격/요율.ts'],
])("knows the project's own file in %s, whichever way it is spelled", (input, lesson) => {
  expect(touching(input)(lesson)).toBe(true);
  expect(touching(input)('See pricing/other/rates.ts')).toBe(false);
});

it('draws no global lesson from a folder that is gone, until it is part of a known project', () => {
  const gone = { project: '/no/such/worktree' };
  expect(isProjectOnly(gone, undefined)).toBe(true);
  expect(isProjectOnly(gone, { keys: [gone.project] })).toBe(true);
  expect(isProjectOnly(gone, { keys: [gone.project, 'github.com/acme/shop'] })).toBe(false);
  expect(isProjectOnly({ project: process.cwd() }, undefined)).toBe(false);
});
