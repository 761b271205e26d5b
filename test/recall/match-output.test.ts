import { expect, test } from 'vitest';
import { indexed } from './index-support';

const gotcha = (title, error) => [title, 'Do it another way.', { kind: 'gotcha', error }];
const NOISE = Array.from({ length: 300 }, (_, line) => `compiled module${line} in package${line}`).join('\n');

test.each([
  ['paths', "Error: EMFILE watching '/home/ana/app/src'", "Error: EMFILE watching 'C:\\work\\shop\\lib'"],
  ['line numbers', 'src/a.ts:12:5 - error TS2589: too deep', 'lib/deep/b.ts:907:1 - error TS2589: too deep'],
  ['hashes', 'fatal: bad object 3fa9c01d2e', 'fatal: bad object 77b0e4c19a55d0aa'],
  ['shells', 'zsh: command not found: zorp', 'bash: line 1: zorp: command not found'],
  ['colours', 'error: stale frobnicator', '\u001b[31merror\u001b[0m: stale \u001b[1mfrobnicator\u001b[0m'],
])('%s do not matter to an error', async (_, error, seen) => {
  expect((await indexed([gotcha('The fix', error)])).output(seen)).toEqual(['The fix']);
});

test('the same message about something else is another error', async () => {
  const { output } = await indexed([gotcha('Install zorp', 'zsh: command not found: zorp')]);
  expect(output('zsh: command not found: kubectl')).toEqual([]);
});

test('finds an error that a hand-written note holds only in its text', async () => {
  const { output } = await indexed([
    ['Reset it', '`error: quuxlock held by stale frobnicator` means the last run died.'],
  ]);
  expect(output('error: quuxlock held by stale frobnicator')).toEqual(['Reset it']);
});

test('finds an error in the middle of a noisy log', async () => {
  const { output } = await indexed([gotcha('The fix', 'error: quuxlock held by stale frobnicator')]);
  expect(output(`${NOISE}\nerror: quuxlock held by stale frobnicator\n${NOISE.toUpperCase()}`)).toEqual(['The fix']);
});

test('finds a stored error that does not sound like one', async () => {
  const { output } = await indexed([gotcha('Name the suite', '0 suites matched the glob')]);
  expect(output('0 suites matched the glob')).toEqual(['Name the suite']);
});

test('an error as vague as an exit code matches nothing', async () => {
  const { output } = await indexed([gotcha('Vague', 'Error: exit code 1')]);
  expect(output('Exit code 1\nError: disk quota exceeded')).toEqual([]);
});

test('ordinary output does not recall a fact that quotes it', async () => {
  const status = 'Changes not staged for commit:\n  (use "git restore <file>..." to discard changes)';
  const { output } = await indexed([['Stash unstaged changes', `Git prints:\n\n${status}`]]);
  expect(output(status, 'git status')).toEqual([]);
});

test.each(['a/', '1.', 'a-1', 'error ', '가'])('copes with ten megabytes of "%s" on one line', async (unit) => {
  const { output } = await indexed([gotcha('The fix', 'error: stale frobnicator')]);
  expect(output(`${unit.repeat(10_000_000 / unit.length)}\nerror: stale frobnicator`)).toEqual(['The fix']);
});

test("a tool's banner does not recall a trap about that tool", async () => {
  const { output } = await indexed([
    ['zorp lint skips generated files', 'Pass --all to `zorp lint`.', { kind: 'gotcha' }],
  ]);
  expect(output('zorp lint\n0 errors in 12 files', 'zorp lint')).toEqual([]);
});

test('a command that stopped to ask counts as a failure', async () => {
  const { output } = await indexed([
    [
      'The deploy key has a passphrase',
      'A push waits for the passphrase for key id_deploy. Load it into the agent.',
      { kind: 'gotcha' },
    ],
  ]);
  expect(output("Enter passphrase for key '/home/ana/.ssh/deploy':")).toEqual(['The deploy key has a passphrase']);
});

test("the words of a stored error's path do not match another error's stack trace", async () => {
  const { output } = await indexed([
    gotcha('The fix', "Error: Cannot find module '/app/node_modules/sharp/build/a1b2c3d4e5.node' at loader.js:120:15"),
    ['A build fact', 'Text.'],
  ]);
  const trace = [
    'ReferenceError: __dirname is not defined in ES module scope',
    '    at async ModuleLoader.import (node:internal/modules/esm/loader:606:24)',
    '    at build (js)',
    'Node.js v20.20.2',
  ];
  expect(output(trace.join('\n'))).toEqual([]);
});

test('another option makes another error', async () => {
  const { output } = await indexed([gotcha('The proxy rejects -C', "error: unexpected argument '-C' found")]);
  expect(output("error: unexpected argument '-A' found")).toEqual([]);
  expect(output("error: unexpected argument '-C' found")).toEqual(['The proxy rejects -C']);
});

test('an error about another file is the same error', async () => {
  const { output } = await indexed([gotcha('The fix', 'zed: 1: "plover.ini": invalid command code p')]);
  expect(output('zed: 1: "ibis.conf": invalid command code i')).toEqual(['The fix']);
});

test('a listing or a diff recalls nothing, but a log that reports the error does', async () => {
  const error = 'error: quuxlock held by stale frobnicator';
  const { output } = await indexed([gotcha('The fix', error)]);
  expect(output(' src/quuxlock/held.ts | 5 +\n src/stale/frobnicator/error.ts | 2 -', 'git diff --stat')).toEqual([]);
  expect(output(`@@ -1 +1 @@\n+${error}`, 'cd web && git diff')).toEqual([]);
  expect(output(error, 'tail server.log')).toEqual(['The fix']);
});

test('a lesson that says when it applies is not recalled by another failure in its vocabulary', async () => {
  const text = 'The kestrel exporter caches each invoice ledger, so a stale ledger is exported silently.';
  const failure = 'Error: kestrel exporter cannot open the invoice ledger';
  const { output } = await indexed([
    ['By hand', text, { kind: 'gotcha' }],
    ['With phrases', text, { kind: 'gotcha', applies_when: ['why is the export out of date?'] }],
  ]);
  expect(output(failure)).toEqual(['By hand']);
});

test('an unconfirmed lesson is recalled by its error, and not by a description', async () => {
  const properties = { kind: 'gotcha', status: 'unconfirmed' };
  const { output } = await indexed([
    ['Quoted', 'Wait.', { ...properties, error: 'quuxlock held by stale frobnicator' }],
    ['Described', 'The ledger of an invoice is locked by the exporter of kestrel.', properties],
  ]);
  expect(output('error: quuxlock held by stale frobnicator')).toEqual(['Quoted']);
  expect(output('Error: kestrel exporter cannot open the invoice ledger')).toEqual([]);
});

test('a trap that names a folder is recalled by a failure inside it', async () => {
  const { output } = await indexed([
    [
      'Leftover copies fail the suite',
      'It also runs what is in `tmp/copies`, and cannot find a module.',
      { kind: 'gotcha' },
    ],
  ]);
  const failure = "error: Cannot find module 'kestrel' from '/work/shop/tmp/copies/a/cart.test.ts'";
  expect(output(failure)).toEqual(['Leftover copies fail the suite']);
});

test("a runner's exit report recalls its lesson only when the cause may be the same", async () => {
  const report = 'zorphook - pre-push script failed (code 1)';
  const { output } = await indexed([gotcha('The hook lints unstaged work too', report)]);
  expect(output(`error: script "lint" failed\n${report}`)).toHaveLength(1);
  expect(output(report)).toHaveLength(1);
  expect(output(`TypeError: cart is undefined\n${report}`)).toEqual([]);
});

test('a clean run of the same tool does not recall a trap that names its error', async () => {
  const text = 'Run the fixer first. The script is `zorp audit --deny-frobnicated-imports`, and it checks formatting.';
  const { output } = await indexed([
    ['Zorp audit fails on formatting', text, { kind: 'gotcha', error: 'would reformat quux' }],
  ]);
  expect(output('$ zorp audit --deny-frobnicated-imports\nChecked 12 files.')).toEqual([]);
  expect(output('error: would reformat quux')).toEqual(['Zorp audit fails on formatting']);
});
