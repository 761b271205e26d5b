import spawn from 'cross-spawn';
import { describeWaiting, scopeName } from '../../notes/describe-waiting';
import { findLesson } from '../../notes/find';
import type { Lesson } from '../../notes/lesson';
import type { NoteStore } from '../../notes/note-store';
import { requireProject } from '../../notes/project/actions';
import { accept, inbox, reject, retire, setPinned, setScope, undo } from '../../notes/review';
import { CasebookError } from '../../text/errors';
import { counted } from '../../text/shorten';
import { absolute } from '../../vault/folder';
import { print, printJson, type Define } from '../command';
import { noteStoreHere, refreshAfter } from '../with-note-store';

const SHORT_ID = 8;
const LESSON = 'its id (or the start of it), title or path';

const DECISIONS = [
  { name: 'accept', does: 'make lessons active', done: 'Accepted', decide: accept },
  { name: 'reject', does: 'turn lessons down for good', done: 'Rejected', decide: reject },
  { name: 'retire', does: 'stop using lessons, and keep their notes', done: 'Retired', decide: retire },
  {
    name: 'pin',
    does: 'keep lessons at the top of their digest',
    done: 'Pinned',
    decide: (noteStore: NoteStore, lesson: Lesson) => setPinned(noteStore, lesson, true),
  },
  {
    name: 'unpin',
    does: 'rank lessons like any other',
    done: 'Unpinned',
    decide: (noteStore: NoteStore, lesson: Lesson) => setPinned(noteStore, lesson, false),
  },
];

/** A title that a waiting lesson shares with the one it would replace means the waiting one. */
function lessonNamed(noteStore: NoteStore, name: string): Lesson {
  const started = /^[\da-f]{4,}$/.test(name) ? noteStore.lessons.filter(({ id }) => id.startsWith(name)) : [];
  const lesson =
    inbox(noteStore).find(({ title }) => title === name) ??
    findLesson(noteStore, name) ??
    (started.length === 1 ? started[0] : undefined);
  if (lesson) return lesson;
  throw new CasebookError(
    'no-lesson',
    `No single lesson is called "${name}". \`casebook review\` lists the waiting ones.`,
  );
}

const labelOf = ({ id, path, filing }: Lesson): string => (filing.managed ? id.slice(0, SHORT_ID) : path);

async function list({ json }: { json?: boolean }): Promise<void> {
  const noteStore = await noteStoreHere();
  const waiting = inbox(noteStore);
  if (json) {
    return printJson(
      waiting.map(({ id, title, path, kind, project, text, quotes, reviewReason, replaces }) => ({
        id,
        title,
        path,
        kind,
        project,
        text,
        quotes,
        reviewReason,
        replaces,
      })),
    );
  }
  for (const lesson of waiting) print(`${describeWaiting(noteStore, lesson, labelOf(lesson))}\n`);
  print(
    waiting.length > 0
      ? `${counted(waiting.length, 'lesson')} to review, with \`casebook review accept|edit|reject ID\`.`
      : 'Nothing waits for review.',
  );
}

async function edit(name: string): Promise<void> {
  const noteStore = await noteStoreHere();
  const { path } = lessonNamed(noteStore, name);
  const { env } = noteStore.vaultFolder.machine;
  const file = absolute(noteStore.vaultFolder, path);
  const words = (env.VISUAL || env.EDITOR)?.match(/"[^"]+"|\S+/g) ?? [];
  const [editor, ...args] = words.map((word) => word.replaceAll('"', ''));
  if (!editor) throw new CasebookError('no-editor', `EDITOR is not set. Set it, or edit ${file} in any editor.`);
  const { error } = spawn.sync(editor, [...args, file], { stdio: 'inherit' });
  if (error)
    throw new CasebookError('no-editor', `${editor} did not start. Mend EDITOR, or edit ${file} in any editor.`);

  await refreshAfter(noteStore, noteStore.reload());
  const withheld = noteStore.withheld.find((note) => note.path === path);
  if (withheld) throw new CasebookError('bad-properties', `${file} is not used until it is mended. ${withheld.reason}`);
  print(`Saved: ${file}`);
}

export const define: Define = (command) => {
  command
    .command('list', { isDefault: true })
    .description('show the waiting lessons')
    .option('--json', 'print JSON')
    .action(list);
  command.command('edit').description('open a lesson in $EDITOR').argument('<lesson>', LESSON).action(edit);

  for (const { name, does, done, decide } of DECISIONS) {
    command
      .command(name)
      .description(does)
      .argument('<lessons...>', `for each, ${LESSON}`)
      .action(async (names: string[]) => {
        const noteStore = await noteStoreHere();
        const lessons = names.map((typed) => lessonNamed(noteStore, typed));
        const decideAll = async (): Promise<void> => {
          for (const lesson of lessons) print(`${done}: ${(await decide(noteStore, lesson)).title}`);
        };
        await refreshAfter(noteStore, decideAll());
      });
  }

  command
    .command('scope')
    .description('move a lesson to a project, or make it global')
    .argument('<lesson>', LESSON)
    .argument('<project>', 'a project\'s name or key, or "global"')
    .action(async (name: string, scope: string) => {
      const noteStore = await noteStoreHere();
      const target = scope === 'global' ? undefined : requireProject(noteStore, scope).name;
      const moved = await refreshAfter(noteStore, setScope(noteStore, lessonNamed(noteStore, name), target));
      print(`Now for ${scopeName(moved)}: ${moved.title}`);
    });

  command
    .command('undo')
    .description('take back the last decision, or the last change to one lesson')
    .argument('[lesson]', LESSON)
    .action(async (name: string | undefined) => {
      const noteStore = await noteStoreHere();
      const undone = await refreshAfter(
        noteStore,
        undo(noteStore, name === undefined ? undefined : lessonNamed(noteStore, name)),
      );
      print(undone ? `No longer ${undone.action}: ${undone.lesson.title}` : 'There is nothing to undo.');
    });
};
