// Changing lessons at the user's word.
import { setImmediate as nextTask } from 'node:timers/promises';
import * as z from 'zod/mini';
import type { Chat } from '../../../src/chat/corrections';
import { locateProject } from '../../../src/machine/project-key';
import { KINDS } from '../../../src/notes/lesson';
import { noticeFolder } from '../../../src/notes/project/folders';
import { openWritableVaultFolder } from '../../../src/vault/writer';
import type { ServedSession } from '../session';
import { flag, text, tool, type Tool } from './tool';

type Corrections = typeof import('../../../src/chat/corrections');

const quote = z.optional(
  text("The user's own words that ask for this, copied exactly, in whole sentences. Without them it waits for review."),
);

/** Most sessions change nothing, so the code that writes notes is loaded only now. */
async function change(
  session: ServedSession,
  work: (corrections: Corrections, chat: Chat) => Promise<string>,
): Promise<string> {
  const vaultFolder = openWritableVaultFolder(session.vaultFolder().machine);
  const here = locateProject(session.folder, vaultFolder.machine.userHome);
  await noticeFolder(vaultFolder, here);
  const noteStore = await (await import('../../../src/notes/note-store')).openNoteStore(vaultFolder);
  const chat = { noteStore, session: session.latest.session_id, project: here.key };
  const answer = await work(await import('../../../src/chat/corrections'), chat);
  const { refreshAndPush } = await import('../../../src/setup/after-change');
  // Claude does not wait for the digests. The next event does, and a refresh records its own failure for status.
  session.refresher(vaultFolder).markDirty();
  session.finishing = nextTask()
    .then(() => refreshAndPush(noteStore))
    .catch(() => undefined);
  return answer;
}

export const CORRECTION_TOOLS: Record<string, Tool> = {
  remember: tool(
    {
      description:
        'Store a lesson when the user asks you to remember something, gives a standing rule ("from now on…"), or says that a lesson has changed.',
      readOnly: false,
      input: {
        text: text("The lesson, in the user's words and language, adding nothing. Its first sentence is the title."),
        quote,
        replaces: z.optional(text('The title of the lesson that this takes the place of')),
        kind: z.optional(z.enum(KINDS)),
        global: flag('It holds in every project, and names none.'),
      },
    },
    (session, { global: isGlobal, ...request }) =>
      change(session, ({ rememberFromChat }, chat) => rememberFromChat(chat, { ...request, isGlobal })),
  ),

  retire: tool(
    {
      description: 'Stop using a lesson when the user says that it is wrong or outdated, or to forget it.',
      readOnly: false,
      input: { name: text('Its title, id or path'), quote },
    },
    (session, { name, quote }) => change(session, ({ retireFromChat }, chat) => retireFromChat(chat, name, quote)),
  ),
};
