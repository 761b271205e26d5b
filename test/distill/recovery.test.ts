import { expect, test } from 'vitest';
import { STOPPED_BY_USER } from '../../src/capture/turn';
import { alwaysFailed, recoveries } from '../../src/distill/recovery';
import { call, failed, ran } from './teaching';

test.each([
  ['the same command', failed('node build.js', ''), ran('node build.js')],
  ['another program for the same job', failed('cd web && npm install', ''), ran('pnpm install')],
  ['another way to look at a file', failed('cat -A src/app.ts', ''), ran('od -c src/app.ts | head')],
  ['a script in place of an edit', call('Edit', 'src/app.ts', 'not found', true), ran('sed -i s/a/b/ src/app.ts')],
])('%s gets past a failure', (_, failure, next) => {
  expect(recoveries([failure, next]).get(failure)).toBe(next);
});

test.each([
  ['an unrelated command', ran('git status')],
  ['sharing only its folder and pager', ran('cd web && git log | tail')],
  ['reading the file', ran('cat build.js')],
  ['an edit that was never run', call('Edit', 'build.js', '+ fix')],
  ['failing again', failed('node build.js', '')],
])('%s does not get past a failure', (_, next) => {
  expect(recoveries([failed('cd web && node build.js | tail', ''), next]).size).toBe(0);
});

test('a prefix always failed only if it was run, and never with success', () => {
  const turns = [failed('rtk bun test', ''), ran('rtk git status'), ran('echo "rtk bun"')];
  expect(['rtk bun', 'rtk', 'rtk cargo', ''].filter((prefix) => alwaysFailed(prefix, turns))).toEqual(['rtk bun']);
});

test('a command that the user stopped has not failed', () => {
  const call = { tool: 'Bash', input: 'npm test', failed: false, stopped: true };
  const stopped = { speaker: 'tool', text: STOPPED_BY_USER, call };
  expect(recoveries([failed('npm test', 'red'), stopped]).size).toBe(0);
  expect(alwaysFailed('npm test', [stopped])).toBe(false);
});
