import fs from 'node:fs';
import { isRunning } from '../../src/machine/lock';
import { openModel } from '../../src/models/open-model';
import { chooseKey } from '../../src/models/payer';

export const REQUEST = {
  stage: 'extract',
  system: 'Find the lessons.',
  prompt: 'The build failed.',
  schema: { type: 'object', properties: { lessons: { type: 'array' } }, required: ['lessons'] },
};

export function ask(box, request = {}, options = {}) {
  const machine = box.machine();
  return openModel(machine, { key: chooseKey(machine, {}), ...options }).ask({ ...REQUEST, ...request });
}

/** Gives Claude Code a made-up subscription login. */
export const signIn = (box) =>
  box.write('home/.claude/.credentials.json', {
    claudeAiOauth: { accessToken: 'dummy-login', expiresAt: 4e12, scopes: ['user:inference'], subscriptionType: 'pro' },
  });

/** A stand-in for `claude` that runs a Node script. */
export function fakeClient(box, script) {
  const file = box.write('fake client/claude', `#!/usr/bin/env node\n${script}`);
  fs.chmodSync(file, 0o755);
  return file;
}

/** A client that never answers, ignores SIGTERM and has a child of its own. `pids()` lists all that were started. */
export function hangingClient(box) {
  const log = box.write('pids', '');
  const claudePath = fakeClient(
    box,
    `process.on('SIGTERM', () => {});
     const child = require('node:child_process').spawn('sleep', ['300'], { stdio: 'inherit' });
     require('node:fs').appendFileSync(${JSON.stringify(log)}, process.pid + ' ' + child.pid + ' ');`,
  );
  return { claudePath, pids: () => fs.readFileSync(log, 'utf8').split(' ').filter(Boolean).map(Number) };
}

/** A killed orphan stays in the process table where nothing reaps it, as in many containers. */
export function isAlive(pid) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return isRunning(pid);
  }
}
