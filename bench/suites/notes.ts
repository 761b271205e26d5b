// Keeping notes, hubs and digests in order, beside the least that a tool without a cache does: read every note.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isPublished, publish } from '../../src/distill/publish';
import { applyChanges } from '../../src/notes/apply';
import { openNoteStore } from '../../src/notes/note-store';
import { tend } from '../../src/notes/tend';
import { parseMarkdown } from '../../src/vault/frontmatter';
import { filesUnder, openSandbox } from '../../test/support/sandbox';
import { median, timed } from '../measure';
import { syntheticNote, writeSyntheticNotes } from '../synthetic-notes';

const PROJECTS = Array.from({ length: 20 }, (_, number) => `github.com/example/project-${number}`);
const ROUNDS = 3;

function learned(number) {
  const { title, text, kind } = syntheticNote(number);
  const lists = { avoid: [], triggers: [], entities: [], files: [], topics: ['benchmarks'] };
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
    'First hubs and digests',
    await timed(async () => tend((noteStore = await openNoteStore(box.vaultFolder())))),
  );
  yield row('Opening the note store again', await repeated(() => openNoteStore(box.vaultFolder())));
  yield row(
    'One edited note, in a host that watches',
    await repeated((round) => {
      const { path: file } = syntheticNote(round, { projects: PROJECTS });
      fs.appendFileSync(path.join(box.folder, file), 'One more line.\n');
      return tend(noteStore, { changed: [file] });
    }),
  );
  yield row(
    'One new lesson',
    await repeated(async (round) => {
      await applyChanges(noteStore, [learned(size + round)]);
      await tend(noteStore, { changed: [] });
    }),
  );
  await publish(noteStore);
  const [stored, followed] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now();
    stored.push((await box.cli(['remember', '--global', `Lesson number ${round}`])).ms);
    while (!isPublished(noteStore.vaultFolder)) await sleep(10);
    followed.push(performance.now() - started);
  }
  yield row('`casebook remember`, until it returns and recall has the lesson', median(stored));
  yield row('`casebook remember`, until the digests have it too', median(followed));

  const hubs = ['topics', 'projects'].flatMap((part) => filesUnder(path.join(box.folder, part)));
  const largest = Math.max(...hubs.map((file) => fs.statSync(file).size));
  yield {
    name: `Largest of ${hubs.length} hubs, ${size.toLocaleString('en')} notes`,
    value: `${Math.ceil(largest / 1000)} kB`,
  };
}

export default async function* notes({ sizes }) {
  for (const size of sizes) {
    const box = await openSandbox();
    try {
      yield* measure(box, size);
    } finally {
      box.close();
    }
  }
}
