import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { runQueue } from '../../src/distill/runner/run';
import { openNoteStore } from '../../src/notes/note-store';
import { connectRemote, syncVault } from '../../src/sync/sync';
import { addSlice, queueBox } from '../distill/queue-support';

export const git = (box, cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@localhost', ...args], {
    cwd,
    env: box.env,
    encoding: 'utf8',
    stdio: 'pipe',
  });

export async function machineOn(remote?, config = {}) {
  const box = await queueBox(config);
  const url = remote ?? path.join(box.root, 'remote.git');
  if (!remote) git(box, box.root, 'init', '--bare', url);
  connectRemote(box.vaultFolder(), url);
  const file = (name) => path.join(box.folder, name);
  return {
    ...box,
    remote: url,
    file,
    sync: () => syncVault(box.vaultFolder()),
    edit: (name, from, to) => box.write(file(name), box.read(name).replace(from, to)),
    lessons: async () => (await openNoteStore(box.vaultFolder())).lessons,
    pushed: () => git(box, url, 'ls-tree', '-r', '--name-only', '-z', 'casebook').split('\0').filter(Boolean),
    async learn(number, slice = {}) {
      addSlice(box, number, slice);
      await runQueue(box.vaultFolder(), { explicit: true });
    },
    /** Every file that sync carries, with its text. */
    contents: () =>
      Object.fromEntries(
        box
          .list('.')
          .filter((name) => !name.startsWith('raw/'))
          .map((name) => [name, fs.readFileSync(file(name), 'latin1')]),
      ),
  };
}

export async function twoMachines(config = {}) {
  const a = await machineOn(undefined, config);
  const b = await machineOn(a.remote);
  async function converge() {
    for (const machine of [a, b, a, b]) await machine.sync();
  }
  return { a, b, converge };
}
