import { Setting } from 'obsidian';
import { KINDS, type Kind, type Lesson } from '../../notes/lesson';
import type { NoteStore } from '../../notes/note-store';
import { remember } from '../../notes/remember';
import { retire, undo } from '../../notes/review';
import { CasebookError } from '../../text/errors';
import { openFile } from '../platform/open-file';
import { t } from '../strings';
import { attempt, noticeWith } from '../ui/elements';
import { projectOptions } from '../ui/project-names';
import type { Services } from '../work/services';

export async function newLesson({ app, connection, dialogs, refresher }: Services): Promise<void> {
  const { projects } = await connection.noteStore();
  const memo = { text: '', kind: 'knowledge' as Kind, project: '' };
  dialogs.ask({
    title: t.commands.newLesson,
    action: t.lesson.create,
    draw(content) {
      const attr = { rows: 5, placeholder: t.lesson.placeholder, 'aria-label': t.lesson.text };
      const input = content.createEl('textarea', { cls: 'casebook-textarea', attr });
      input.addEventListener('input', () => (memo.text = input.value));
      new Setting(content).setName(t.kind).addDropdown((menu) => {
        for (const kind of KINDS) menu.addOption(kind, t.kinds[kind]);
        menu.onChange((kind) => (memo.kind = kind as Kind));
      });
      new Setting(content).setName(t.appliesTo).addDropdown((menu) => {
        menu.addOption('', t.everyProject).addOptions(projectOptions(projects));
        menu.onChange((project) => (memo.project = project));
      });
    },
    async submit() {
      const { path } = await refresher.change((noteStore) =>
        remember(noteStore, { ...memo, project: memo.project || undefined }),
      );
      attempt(() => openFile(app, path));
    },
  });
}

export async function lessonAt(noteStore: NoteStore, path: string): Promise<Lesson> {
  await noteStore.reload();
  const lesson = noteStore.at(path);
  if (lesson) return lesson;
  const reason = noteStore.withheld.find((note) => note.path === path)?.reason ?? '';
  throw new CasebookError('no-lesson', `${t.lesson.unreadable} ${reason}`);
}

export async function retireLesson({ refresher }: Services, path: string): Promise<void> {
  const retired = await refresher.change(async (noteStore) => retire(noteStore, await lessonAt(noteStore, path)));
  noticeWith(t.lesson.retired(retired.title), t.undo, () => refresher.change((noteStore) => undo(noteStore, retired)));
}
