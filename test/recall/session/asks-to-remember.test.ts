import { expect, it } from 'vitest';
import { asksToRemember } from '../../../src/recall/session/asks-to-remember';

it.each([
  'Remember that we use pnpm',
  'ok, and please remember this',
  "Don't forget: the port is 5433",
  'could you remember that?',
  'save that to your memory',
  '이거 기억해',
  '포트는 5433이라는 거 기억해줘',
  '잊지 마',
])('hears a request in %j', (words) => expect(asksToRemember(words)).toBe(true));

it.each([
  'Do you remember the port?',
  "I don't remember what it was",
  'Fix the remember-me checkbox',
  'Remember when this worked?',
  '그거 기억해?',
  `Summarise this: ${'text '.repeat(200)}. Remember to run the installer.`,
])('hears none in %j', (words) => expect(asksToRemember(words)).toBe(false));
