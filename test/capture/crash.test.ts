import { expect, test } from 'vitest';
import { captureQuiet } from '../../src/capture/capture';
import { scratch } from '../support/scratch';
import { slicesIn } from './slices';
import { transcript } from './transcript-builder';

/** Kills the process at its nth write, halfway through the text if the write has any. */
const KILL_AT_WRITE = `const fs = require('fs');
let left = Number(process.env.KILL_AT);
for (const name of ['writeFileSync', 'appendFileSync', 'renameSync']) {
  const write = fs[name];
  fs[name] = (file, content, ...rest) => {
    if (--left !== 0) return write(file, content, ...rest);
    if (name !== 'renameSync') write(file, content.slice(0, content.length >> 1));
    process.kill(process.pid, 'SIGKILL');
  };
}`;

test('loses and repeats nothing, at whichever write the hook is killed', async () => {
  let killed = 0;
  for (let code; code !== 0; killed++) {
    const box = await scratch({ config: { quietMinutes: 0, dailyBudget: 0 } });
    const session = transcript({ cwd: box.project }).user('one').assistant('two');
    session.cwd = '/home/dev/other';
    const fields = { ...session.user('three').assistant('four').hookFields(box), cwd: box.project };
    const env = {
      KILL_AT: String(killed + 1),
      NODE_OPTIONS: `-r ${JSON.stringify(box.write('kill.cjs', KILL_AT_WRITE))}`,
    };
    ({ code } = await box.hook('SessionEnd', fields, { env }));

    await box.hook('Stop', session.user('five').hookFields(box));
    await captureQuiet(box.vaultFolder());
    const texts = slicesIn(box).flatMap(({ turns }) => turns.map(({ text }) => text));
    expect(texts.sort(), `killed at write ${killed + 1}`).toEqual(['five', 'four', 'one', 'three', 'two']);
  }
  expect(killed).toBeGreaterThan(10);
});
