import path from 'node:path';
import { connectRemote } from '../../src/sync/sync';
import { openSandbox } from '../../test/support/sandbox';
import { beside, timed } from '../measure';
import { writeSyntheticNotes } from '../synthetic-notes';

const BASELINE = '`git add`, `commit`, `pull --rebase` and `push`';

async function* syncRows(count) {
  const [box, plain] = [await openSandbox(), await openSandbox()];
  async function succeed(running) {
    const { code, stderr } = await running;
    if (code !== 0) throw new Error(stderr);
  }
  const git = (...args) =>
    succeed(
      plain.run('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@localhost', ...args], { cwd: plain.folder }),
    );
  try {
    const [ours, theirs] = [box, plain].map(({ root }) => path.join(root, 'remote.git'));
    for (const remote of [ours, theirs]) await git('init', '--bare', remote);
    connectRemote(box.vaultFolder(), ours);
    await git('init', '--initial-branch=main');
    await git('commit', '--allow-empty', '-m', 'Start');
    await git('push', '--set-upstream', theirs, 'main');
    for (const { folder } of [box, plain]) writeSyntheticNotes(folder, count);
    await succeed(box.cli(['reindex']));

    async function byHand(round) {
      plain.note(`Round ${round}`, 'One more lesson.');
      for (const step of ['add -A', 'commit -qm Sync', 'pull --rebase', 'push']) await git(...step.split(' '));
    }
    function sync(round) {
      box.note(`Round ${round}`, 'One more lesson.');
      return succeed(box.cli(['sync']));
    }
    const notes = `${count.toLocaleString('en')} notes`;
    yield {
      name: `first sync, ${notes}`,
      ms: await timed(() => sync('first')),
      baselineMs: await timed(() => byHand('first')),
      baseline: BASELINE,
    };
    yield {
      name: `sync one new note with digests and index, ${notes}`,
      ...(await beside(byHand, sync, 5)),
      baseline: BASELINE,
    };
  } finally {
    box.close();
    plain.close();
  }
}

export default async function* sync({ sizes }) {
  for (const count of sizes) yield* syncRows(count);
}
