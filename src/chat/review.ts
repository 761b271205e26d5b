// Reviewing and undoing from the conversation.
import { describeWaiting } from '../notes/describe-waiting';
import { openNoteStore, type NoteStore } from '../notes/note-store';
import { appliesIn } from '../notes/projects';
import { accept, inbox, reject, undo } from '../notes/review';
import { refreshAndPush } from '../setup/after-change';
import { counted, quotedTitle } from '../text/shorten';
import type { WritableVaultFolder } from '../vault/writer';
import type { Chat } from './corrections';
import { isPick, listed, noteListed, picked } from './picks';

const LISTED = 10;
const HOW = 'Decide with /casebook:review accept 1, 3 or /casebook:review reject 2. "all" means all of the list.';

/** Other projects' lessons are only counted, because the list stays in this session's transcript. */
function list({ noteStore, session, project }: Chat): string {
  const all = inbox(noteStore);
  const here = all.filter((lesson) => appliesIn(noteStore.projects, lesson, project));
  const shown = here.slice(0, LISTED);
  const ids = shown.map(({ id }) => id);
  noteListed(noteStore.vaultFolder.machine, session, 'review', ids);
  const [more, elsewhere] = [here.length - shown.length, all.length - here.length];
  return [
    ...shown.map((lesson, at) => describeWaiting(noteStore, lesson, `${at + 1}.`)),
    shown.length > 0 ? HOW : `Nothing waits for review${elsewhere > 0 ? ' in this project' : ''}.`,
    more > 0 && `The next list has ${more} more.`,
    elsewhere > 0 && `Other projects have ${counted(elsewhere, 'lesson')} to review, there or in Obsidian.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function decide(noteStore: NoteStore, ids: string[], accepts: boolean): Promise<string> {
  const lines: string[] = [];
  for (const id of ids) {
    const lesson = noteStore.byId(id);
    if (lesson?.status !== 'review') {
      lines.push(`${lesson ? quotedTitle(lesson) : 'A deleted lesson'} no longer waits for review.`);
      continue;
    }
    await (accepts ? accept : reject)(noteStore, lesson);
    lines.push(`${accepts ? 'Accepted' : 'Rejected'} ${quotedTitle(lesson)}.`);
  }
  await refreshAndPush(noteStore);
  return lines.join('\n');
}

/** `/casebook:review`, with nothing, or `accept` or `reject` and a pick. */
export async function reviewInChat(chat: Chat, args: string): Promise<string> {
  if (!args) return list(chat);
  const [, verb, pick = ''] = /^(accept|reject)\s+(.+)$/i.exec(args) ?? [];
  if (!verb || !isPick(pick)) return HOW;
  const ids = listed(chat.noteStore.vaultFolder.machine, chat.session, 'review');
  if (ids.length === 0) return `Nothing was changed, because you have not seen the list yet.\n\n${list(chat)}`;
  return decide(chat.noteStore, picked(ids, pick), verb.toLowerCase() === 'accept');
}

/** `/casebook:undo`. A session in another project may have changed a lesson since this one did. */
export async function undoInChat(vaultFolder: WritableVaultFolder, project: string): Promise<string> {
  const noteStore = await openNoteStore(vaultFolder);
  const undone = await undo(noteStore, undefined, project);
  if (!undone) return 'There is nothing to undo.';
  await refreshAndPush(noteStore);
  return `No longer ${undone.action}: ${quotedTitle(undone.lesson)}.`;
}
