import { openMachine } from '../../machine/machine';
import { openNoteStore } from '../../notes/note-store';
import { readStatus } from '../../setup/status';
import { formatStatus } from '../../setup/status-text';
import { openWritableVaultFolder } from '../../vault/writer';
import { print, printJson, type Define } from '../command';

export const define: Define = (command) => {
  command.option('--json', 'print everything as JSON').action(async ({ json }: { json?: boolean }) => {
    const status = await readStatus(await openNoteStore(openWritableVaultFolder(openMachine())));
    if (json) printJson(status);
    else print(formatStatus(status, { sources: 5 }));
  });
};
