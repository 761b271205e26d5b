import { expect, it } from 'vitest';
import { runChild } from '../../src/machine/child';

const node = (script, options = {}) => runChild(process.execPath, ['-e', script], { env: {}, ...options });

it('gives a program its input and nothing but the chosen environment, and collects what it says', async () => {
  const script = `process.stdin.pipe(process.stdout); console.error(process.env.ONLY, process.env.HOME); process.exitCode = 3`;
  expect(await node(script, { stdin: '한글', env: { ONLY: 'this' } })).toMatchObject({
    code: 3,
    stdout: '한글',
    stderr: 'this undefined\n',
  });
});

it.skipIf(process.platform === 'win32')('kills a program that ignores being asked to stop', async () => {
  const script = `process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)`;
  expect(await node(script, { timeoutMs: 500 })).toMatchObject({ code: null });
});

it('rejects when the program does not exist', async () => {
  await expect(runChild('no-such-program', [], { env: {} })).rejects.toMatchObject({ code: 'ENOENT' });
});
