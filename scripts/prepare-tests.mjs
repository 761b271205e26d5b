// Installs what the tests need and builds what they run, so that `npm test` works in a fresh clone.
import { execSync, spawnSync } from 'node:child_process';
import { install } from './setup.mjs';

/** The Debian packages for each program: the views are tested in Chromium, and the interactive client in tmux. */
const PROGRAMS = { chromium: 'chromium fonts-noto-cjk', tmux: 'tmux' };

const isInstalled = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;
const missing = Object.keys(PROGRAMS).filter((program) => !isInstalled(program));

if (missing.length > 0 && process.getuid?.() === 0 && isInstalled('apt-get')) {
  const packages = missing.map((program) => PROGRAMS[program]).join(' ');
  execSync(`apt-get update -qq && apt-get install -y -qq ${packages}`, { stdio: 'inherit' });
} else if (missing.length > 0) {
  console.warn(`Not on the PATH: ${missing.join(', ')}. The tests that need a missing program are skipped.`);
}

install('test/client');
