// Each command of the command line that no other suite times, beside starting Node.
import { trapSession } from '../../test/capture/transcript-builder';
import { openSandbox } from '../../test/support/sandbox';
import { beside, nodeStart } from '../measure';
import { writeSyntheticNotes } from '../synthetic-notes';

const ROUNDS = 5;

async function* atSize(box, size) {
  writeSyntheticNotes(box.folder, size, { projects: [box.project] });
  for (let round = 0; round < ROUNDS; round++) box.note(`Waiting ${round}`, 'Text.', { status: 'review' });
  for (let session = 0; session < 20; session++) trapSession({ cwd: box.project }).write(box);
  const init = ['init', '--vault', box.vault, '--backend', 'api', '--yes'];
  await box.cli(init);

  const commands = {
    'init, again': () => init,
    status: () => ['status'],
    doctor: () => ['doctor'],
    review: () => ['review'],
    'review accept': (round) => ['review', 'accept', `Waiting ${round}`],
    project: () => ['project'],
    'reindex --changed': () => ['reindex', '--changed'],
    'backfill --dry-run, 20 sessions': () => ['backfill', '--dry-run'],
    'config set': (round) => ['config', 'set', 'quietMinutes', `${30 + round}`],
    'pause or resume': (round) => [round % 2 ? 'resume' : 'pause'],
  };
  for (const [name, argsOf] of Object.entries(commands)) {
    const run = async (round) => {
      const { code, stdout, stderr } = await box.cli(argsOf(round));
      if (code !== 0) throw new Error(`${name} failed: ${stdout}${stderr}`);
    };
    yield { name: `${name}, ${size.toLocaleString('en')} notes`, ...(await beside(nodeStart(box), run, ROUNDS)) };
  }
  const uninstall = await beside(nodeStart(box), () => box.cli(['uninstall']), 1);
  yield { name: `uninstall, ${size.toLocaleString('en')} notes`, ...uninstall };
}

export default async function* commands({ sizes }) {
  for (const size of sizes) {
    const box = await openSandbox({ connected: false });
    try {
      yield* atSize(box, size);
    } finally {
      box.close();
    }
  }
}
