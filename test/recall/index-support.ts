import path from 'node:path';
import { openNoteStore } from '../../src/notes/note-store';
import { openIndex } from '../../src/recall/note-index';
import { placeOf } from '../../src/recall/place';
import { updateIndex } from '../../src/recall/update-index';
import { scratch } from '../support/scratch';

export const titles = (lessons) => lessons.map(({ title }) => title);

/** A sandbox with `[title, text, properties]` notes indexed, and shorthands that give the titles that were found. */
export async function indexed(notes = []) {
  const box = await scratch();
  const vaultFolder = box.vaultFolder();
  for (const note of notes) box.note(...note);
  const noteStore = await openNoteStore(vaultFolder);
  const update = (options?) => noteStore.exclusively(() => updateIndex(noteStore, options));
  await update();
  const place = placeOf(vaultFolder.machine, box.project);

  function using(ask) {
    const index = openIndex(vaultFolder);
    try {
      return ask(index);
    } finally {
      index.close();
    }
  }
  return {
    ...{ box, vaultFolder, place, using },
    update,
    search: (query, scope = place) => titles(using((index) => index.search(query, scope, 10))),
    prompt: (text) => titles(using((index) => index.forPrompt(text, place))),
    output: (output, command = 'make') => titles(using((index) => index.forOutput({ command, output }, place))),
    hub: (name, properties) => box.write(path.join(box.folder, `projects/${name}.md`), `---\n${properties}\n---\n`),
  };
}
