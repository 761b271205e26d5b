import { expect, it } from 'vitest';
import { projectDetails } from '../../src/distill/scope';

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
