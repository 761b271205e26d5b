// The commands that the user types in a session. Each returns what to show, and none calls a model.
import { openNoteStore } from '../notes/note-store';
import { readStatus } from '../setup/status';
import { formatStatus } from '../setup/status-text';
import type { WritableVaultFolder } from '../vault/writer';
import { reviewInChat, undoInChat } from './review';
import { suggestInChat } from './suggestions';

interface Typed {
  vaultFolder: WritableVaultFolder;
  session: string;
  /** The key of the session's project. */
  project: string;
  args: string;
}

export const CHAT_COMMANDS: Record<string, (typed: Typed) => Promise<string>> = {
  // The latest sources are left out, because they name the lessons of every project.
  status: async ({ vaultFolder }) => formatStatus(await readStatus(await openNoteStore(vaultFolder)), { sources: 0 }),
  review: async ({ vaultFolder, args, ...chat }) =>
    reviewInChat({ ...chat, noteStore: await openNoteStore(vaultFolder) }, args),
  undo: ({ vaultFolder, project }) => undoInChat(vaultFolder, project),
  suggest: ({ vaultFolder, session, args }) => suggestInChat(vaultFolder, session, args),
};
