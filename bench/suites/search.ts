// Building, updating and searching the index, beside flexsearch on the same notes and beside starting Node.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Index } from 'flexsearch';
import { querySimilarities, stopHelper } from '../../src/recall/embeddings/client';
import { VECTOR_LENGTH } from '../../src/recall/embeddings/embedder';
import { DIMENSIONS } from '../../src/recall/embeddings/models';
import { refreshVectors } from '../../src/recall/embeddings/note-vectors';
import { openNoteStore } from '../../src/notes/note-store';
import { openIndex } from '../../src/recall/note-index';
import { placeOf } from '../../src/recall/place';
import { tokenize } from '../../src/recall/tokens';
import { updateIndex } from '../../src/recall/update-index';
import { refresh } from '../../src/refresh/refresh';
import { messageOf } from '../../src/text/errors';
import { prompt } from '../../test/support/events';
import { startServer } from '../../test/support/mcp-client';
import { filesUnder, openSandbox } from '../../test/support/sandbox';
import { beside, nodeStart } from '../measure';
import { lendModel } from '../real-models';
import { syntheticNote, writeSyntheticNotes } from '../synthetic-notes';

const ROUNDS = 21;
const HYBRID_SIZE = 10_000;

/** Comparing with a vector costs the same whatever it holds, and embedding every note would take minutes. */
const randomVector = async () =>
  Int8Array.from(
    { length: DIMENSIONS },
    () => (Math.sign(Math.random() - 0.5) * VECTOR_LENGTH) / Math.sqrt(DIMENSIONS),
  );

async function* hybrid(box, noteFor) {
  for (const model of ['english', 'multilingual']) {
    const name = `MCP: warm prompt with the ${model} model`;
    const failure = await lendModel(box, model).catch(messageOf);
    if (failure) return yield { name, value: `not run: ${failure}` };
    await refreshVectors(box.vaultFolder(), { embed: randomVector });
    const server = await startServer(box);
    const wake = () => void server.hook(...prompt('wake the helper'));
    if (!(await querySimilarities(box.machine(), 'ready?', wake))) throw new Error('The helper did not start.');
    // Lets the server's first refresh finish.
    await sleep(10_000);
    yield { name, ...(await beside(nodeStart(box), (round) => server.hook(...prompt(noteFor(round).prompt)), ROUNDS)) };
    await server.close();
    await stopHelper(box.machine());
  }
}

async function* atSize(box, size, withModels) {
  writeSyntheticNotes(box.folder, size);
  const vaultFolder = box.vaultFolder();
  const place = placeOf(vaultFolder.machine, box.project);
  const noteFor = (round) => syntheticNote((round * 7919) % size);

  const peer = new Index({ encode: tokenize });
  const fillPeer = () =>
    filesUnder(path.join(box.folder, 'notes')).forEach((file, id) => peer.add(id, fs.readFileSync(file, 'utf8')));
  let noteStore;
  const build = await beside(fillPeer, async () => updateIndex((noteStore = await openNoteStore(vaultFolder))), 1);
  yield { name: 'Build and save the index', ...build, baseline: 'flexsearch, unsaved and without properties' };
  const bytes = filesUnder(path.join(vaultFolder.machine.home, 'cache/index')).reduce(
    (sum, file) => sum + fs.statSync(file).size,
    0,
  );
  yield { name: 'Size of the index', value: `${(bytes / 2 ** 20).toFixed(1)} MB` };

  const search = (round) => {
    const index = openIndex(vaultFolder);
    index.search(noteFor(round).prompt, place, 10);
    index.close();
  };
  const searchPeer = (round) => peer.search(noteFor(round).prompt, { limit: 10, suggest: true });
  yield {
    name: 'Open and search',
    ...(await beside(searchPeer, search, 201)),
    baseline: 'flexsearch, already in memory',
  };

  await refresh(noteStore);
  const timed = async (name, work, rounds = ROUNDS) => ({ name, ...(await beside(nodeStart(box), work, rounds)) });
  yield timed('Command line: search', (round) => box.cli(['search', noteFor(round).prompt]), 5);
  yield timed('Command line: get', (round) => box.cli(['get', noteFor(round).title]), 5);
  yield timed('Command line: related', () => box.cli(['related', '--file', 'src/index.ts']), 5);
  if (withModels) yield* hybrid(box, noteFor);
}

/** The models are a large download, so they are timed only in a run that names a corpus, as their recall is. */
export default async function* search({ sizes, data }) {
  for (const size of sizes) {
    const box = await openSandbox();
    try {
      for await (const row of atSize(box, size, data && size === HYBRID_SIZE)) {
        yield { ...row, name: `${row.name}, ${size.toLocaleString('en')} notes` };
      }
    } finally {
      await stopHelper(box.machine());
      box.close();
    }
  }
}
