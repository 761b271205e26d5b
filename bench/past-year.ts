// A year of heavy use: every session has its transcript, its slice and its records, and has been distilled.
import fs from 'node:fs';
import { mock } from 'node:test';
import { captureTranscripts } from '../src/capture/capture';
import { readSourceRecords } from '../src/distill/queue/history';
import { originOf } from '../src/distill/runner/edits';
import { scanRaw } from '../src/ingest/scan';
import { DAY_MS } from '../src/text/dates';
import { trapSession } from '../test/capture/transcript-builder';
import { syntheticNote, writeSyntheticNotes } from './synthetic-notes';

const EXCHANGES = 6;

export function workSession(box, number, start) {
  const session = trapSession({ cwd: box.project, start });
  for (let exchange = 0; exchange < EXCHANGES; exchange++) {
    const { prompt, title, text } = syntheticNote(number * EXCHANGES + exchange);
    session.user(prompt).bash(`grep -r "${title}" src`, text).assistant(text);
  }
  return session;
}

export async function writePastYear(box, { sessions, notes }) {
  const vaultFolder = box.vaultFolder();
  const now = Date.now();
  const timeOf = (number) => now - 365 * DAY_MS * (1 - number / (sessions + 1));
  const transcripts = Array.from({ length: sessions }, (_, number) => {
    const file = workSession(box, number, timeOf(number)).write(box);
    fs.utimesSync(file, new Date(timeOf(number)), new Date(timeOf(number)));
    return file;
  });

  // Records are filed by the month in which they are written.
  mock.timers.enable({ apis: ['Date'], now: timeOf(0) });
  const onProgress = (done) => mock.timers.setTime(timeOf(done));
  await captureTranscripts(vaultFolder, transcripts, { arrival: 'live', onProgress });
  mock.timers.reset();

  const records = await readSourceRecords(vaultFolder);
  for (const entry of (await scanRaw(vaultFolder, { explicit: true })).sources)
    records.record({ event: 'finished', hash: entry.hash, origins: [originOf(entry)], final: true });
  writeSyntheticNotes(box.folder, notes, { projects: [box.project] });
  await box.cli(['distill']);
}
