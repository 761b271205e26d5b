// What the queue itself costs. The model is the scripted API, which answers at once.
import { runQueue } from '../../src/distill/runner/run';
import { openNoteStore } from '../../src/notes/note-store';
import { addSlice, answerTraps, numbers } from '../../test/distill/queue-support';
import { openSandbox } from '../../test/support/sandbox';
import { beside, nodeStart, timed } from '../measure';
import { writeSyntheticNotes } from '../synthetic-notes';

const NOTES_A_SLICE = 10;
const ROUNDS = 5;

export default async function* distill({ sizes }) {
  for (const notes of sizes) {
    const box = await openSandbox({ config: { triage: false, dailyBudget: 1e6 } });
    try {
      const slices = Math.ceil(notes / NOTES_A_SLICE);
      const vault = `${notes.toLocaleString('en')} notes and ${slices.toLocaleString('en')} slices`;
      writeSyntheticNotes(box.folder, notes);
      await box.cli(['distill']);

      numbers(slices).forEach((number) => addSlice(box, number));
      box.api.answer = () => '{"lessons":[]}';
      const ms = await timed(() => box.cli(['distill']));
      yield { name: `A backlog, for each slice, at ${vault}`, ms: ms / slices };

      box.api.answer = answerTraps;
      const learn = (round) => (addSlice(box, slices + round + 1), box.cli(['distill', '--background']));
      yield { name: `From a new slice to its digest, at ${vault}`, ...(await beside(nodeStart(box), learn, ROUNDS)) };

      const vaultFolder = box.vaultFolder();
      const noteStore = await openNoteStore(vaultFolder);
      const idle = () => runQueue(vaultFolder, { noteStore });
      yield { name: `The plugin's idle check, at ${vault}`, ...(await beside(nodeStart(box), idle, ROUNDS)) };
    } finally {
      box.close();
    }
  }
}
