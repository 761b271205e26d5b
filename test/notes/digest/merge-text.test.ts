import { expect, it } from 'vitest';
import { mergeOwnText } from '../../../src/notes/digest/merge-text';

it.each([
  ['adds only what is new', 'One.\n\nTwo.', 'One.\n\nThree.', 'One.\n\nTwo.\n\nThree.'],
  [
    'puts private words back in place',
    'Key: .\n\nTwo.',
    'Key: <private>a\n\nb</private>.',
    'Key: <private>a\n\nb</private>.\n\nTwo.',
  ],
  ['keeps a block of code whole', '```\na\n\nb\n```', '```\na\n\nc\n```', '```\na\n\nb\n```\n\n```\na\n\nc\n```'],
])("merging a conflict copy's text %s, and does so once", (_, text, copy, merged) => {
  expect(mergeOwnText(text, copy)).toBe(merged);
  expect(mergeOwnText(merged, copy)).toBe(merged);
});
