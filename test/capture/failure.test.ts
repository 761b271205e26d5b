import { expect, test } from 'vitest';
import { looksFailed } from '../../src/capture/slice/failure';

test.each([
  ['npm test 2>&1 | tail -5', 'Tests: 2 failed, 9 passed'],
  ['cargo build | tail', '\u001b[31merror[E0308]\u001b[0m: mismatched types'],
  ['npx tsc | head', "a.ts(1,1): error TS2304: Cannot find name 'x'."],
  ['python a.py || true', 'Traceback (most recent call last):'],
  ['frob; echo done', 'bash: frob: command not found\ndone'],
  ['git diff --stat && npm test 2>&1 | tail', 'FAIL a.test.ts'],
  ['frob | more', "'frob' is not recognized as an internal or external command,"],
  ['ls *.x; echo done', 'zsh: no matches found: *.x\ndone'],
  ['git push 2>&1 | tail', ' ! [rejected]  main -> main (fetch first)'],
  ['curl localhost | jq .', 'curl: (7) Failed to connect'],
  ['make | cat', `${'ok\n'.repeat(50_000)}make: *** [all] Error 2`],
])('sees the failure that %j hides', (command, output) => expect(looksFailed(command, output)).toBe(true));

test.each([
  ['npm test | tail', 'Tests: 0 failed, 9 passed\nFound 0 errors'],
  ['grep -r Error src | head', 'TypeError: quoted in a file'],
  ['cd app && git log | head', 'fatal: a commit about errors'],
  ['npm test', 'Error: logged by a test that passes'],
])('sees no failure in %j', (command, output) => expect(looksFailed(command, output)).toBe(false));
