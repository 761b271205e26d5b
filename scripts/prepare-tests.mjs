// Installs what the tests need and builds what they run, so that `npm test` works in a fresh clone.
import { installFromDebian } from './programs.mjs';
import { install } from './setup.mjs';

/** The Debian packages for each program: the views are tested in Chromium, and the interactive client in tmux. */
const PROGRAMS = { chromium: 'chromium fonts-noto-cjk', tmux: 'tmux' };

const missing = installFromDebian(PROGRAMS);
if (missing.length > 0) {
  console.warn(`Not on the PATH: ${missing.join(', ')}. The tests that need a missing program are skipped.`);
}

install('test/client');
