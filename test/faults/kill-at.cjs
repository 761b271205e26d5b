// Loaded with `node --require`. Sends this process SIGKILL at its KILL_AT-th step, a step being any change to the disk
// or the start of a child. If that step is a write, the share KILL_AFTER of its bytes is written first.
const childProcess = require('node:child_process');
const fs = require('node:fs');

const killAt = Number(process.env.KILL_AT);
const kill = () => process.kill(process.pid, 'SIGKILL');
let steps = 0;
let isInStep = false;

for (const name of ['writeFileSync', 'appendFileSync', 'renameSync', 'rmSync', 'mkdirSync', 'writeSync']) {
  const real = fs[name];
  fs[name] = (target, ...rest) => {
    if (isInStep || target === 1 || target === 2 || (name === 'mkdirSync' && fs.existsSync(target))) {
      return real(target, ...rest);
    }
    isInStep = true;
    try {
      if (++steps !== killAt) return real(target, ...rest);
      if (name.endsWith('FileSync')) {
        const bytes = Buffer.from(rest[0]);
        real(target, bytes.subarray(0, bytes.length * Number(process.env.KILL_AFTER)));
      }
      kill();
    } finally {
      isInStep = false;
    }
  };
}

const report = () => fs.writeSync(2, `steps: ${steps}\n`);
process.on('exit', report);
// A hook's last step is to start a runner, which would race the test.
childProcess.spawn = () => (report(), kill());
