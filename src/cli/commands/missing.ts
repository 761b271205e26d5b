import type { NoteStore } from '../../notes/note-store';
import { confirmDeleted, listMissing, restoreMissing } from '../../sync/missing';
import { counted } from '../../text/shorten';
import { print, printJson, type Define } from '../command';
import { noteStoreHere, refreshAfter } from '../with-note-store';

function list(noteStore: NoteStore, json = false): void {
  const files = listMissing(noteStore);
  if (json) return printJson(files);
  if (files.length === 0) return print('Nothing is missing.');
  const fromGit = noteStore.vaultFolder.machine.config.remote ? ', or run `casebook missing restore`' : '';
  print(`${files.join('\n')}\n\nIf they went by accident, put them back${fromGit}.`);
  print('If you deleted them, run `casebook missing deleted`.');
}

export const define: Define = (command) => {
  command
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => list(await noteStoreHere(), json));
  command
    .command('deleted')
    .description('confirm that you deleted them, so that git sync deletes them on your other machines too')
    .action(async () => {
      const noteStore = await noteStoreHere();
      const files = await refreshAfter(noteStore, confirmDeleted(noteStore));
      print(`Took ${counted(files.length, 'file')} as deleted.`);
    });
  command
    .command('restore')
    .description('bring them back from git sync')
    .action(async () => {
      const noteStore = await noteStoreHere();
      const files = await refreshAfter(noteStore, restoreMissing(noteStore));
      print(`Restored ${counted(files.length, 'file')}.`);
      if (listMissing(noteStore).length > 0) list(noteStore);
    });
};
