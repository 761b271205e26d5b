// Keeping notes, hubs and digests in order, beside the least that a tool without a cache does: read every note.
import fs from 'node:fs';
import path from 'node:path';
import { applyChanges } from '../../src/notes/apply';
import { openNoteStore } from '../../src/notes/note-store';
import { refresh, refreshVault } from '../../src/refresh/refresh';
import { RefreshScheduler } from '../../src/refresh/scheduler';
import { isRefreshed } from '../../src/refresh/stamp';
import { parseMarkdown } from '../../src/vault/frontmatter';
import { filesUnder, openSandbox } from '../../test/support/sandbox';
import { median, timed } from '../measure';
import { syntheticNote, writeSyntheticNotes } from '../synthetic-notes';

const PROJECTS = Array.from({ length: 20 }, (_, number) => `github.com/example/project-${number}`);
const ROUNDS = 5;
/** A heavy user's vault after three years, where an edit should reach the digests and the index within 500 ms. */
const TYPICAL_SIZE = 3000;

function learned(number) {
  const { title, text, kind } = syntheticNote(number);
  const lists = { avoid: [], appliesWhen: [], entities: [], files: [], topics: ['benchmarks'] };
  const draft = { kind, title, language: 'en', confidence: 'high', sections: { text }, ...lists };
  return { type: 'add', draft, evidence: { quote: title, hash: String(number), date: new Date().toISOString() } };
}

async function* measure(box, size) {
  writeSyntheticNotes(box.folder, size, { projects: PROJECTS });
  const readAll = () => box.list('notes').forEach((file) => parseMarkdown(box.read(file)));
  const baselineMs = await timed(readAll);
  const row = (name, ms) => ({
    name: `${name}, ${size.toLocaleString('en')} notes`,
    ms,
    baselineMs,
    baseline: 'reading and parsing every note',
  });
  async function repeated(work) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await timed(() => work(round)));
    return median(times);
  }

  let noteStore;
  yield row(
    'First hubs, digests and index',
    await timed(async () => (noteStore = await refreshVault(box.vaultFolder()))),
  );
  yield row('Opening the note store again', await repeated(() => openNoteStore(box.vaultFolder())));
  yield row('Finding that nothing has changed', await repeated(() => isRefreshed(box.vaultFolder())));
  const scheduler = new RefreshScheduler(() => refresh(noteStore), 0);
  yield row(
    'One edited note into digests and index',
    await repeated((round) => {
      fs.appendFileSync(path.join(box.folder, syntheticNote(round, { projects: PROJECTS }).path), 'One more line.\n');
      return scheduler.flush();
    }),
  );
  yield row(
    'One new lesson into digests and index',
    await repeated((round) => applyChanges(noteStore, [learned(size + round)]).then(scheduler.flush)),
  );
  yield row(
    '`casebook remember`',
    await repeated((round) => box.cli(['remember', '--global', `Lesson number ${round}`])),
  );

  const hubs = ['topics', 'projects'].flatMap((part) => filesUnder(path.join(box.folder, part)));
  const largest = Math.max(...hubs.map((file) => fs.statSync(file).size));
  yield {
    name: `Largest of ${hubs.length} hubs, ${size.toLocaleString('en')} notes`,
    value: `${Math.ceil(largest / 1000)} kB`,
  };
}

export default async function* notes({ sizes }) {
  for (const size of new Set([...sizes, TYPICAL_SIZE].sort((a, b) => a - b))) {
    const box = await openSandbox();
    try {
      yield* measure(box, size);
    } finally {
      box.close();
    }
  }
}
