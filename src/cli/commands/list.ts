import { Option } from 'commander';
import { locateProject } from '../../machine/project-key';
import { scopeName } from '../../notes/describe-waiting';
import { isRecallable, KINDS, STATUSES, type Kind, type Lesson, type Status } from '../../notes/lesson';
import { appliesIn } from '../../notes/projects';
import { inbox } from '../../notes/review';
import { localDay } from '../../text/dates';
import { counted, printable } from '../../text/shorten';
import { absolute } from '../../vault/folder';
import { print, printJson, type Define } from '../command';
import { parseLimit } from '../lookup-options';
import { noteStoreHere } from '../with-note-store';

interface Options extends Partial<Record<'all' | 'json', boolean>> {
  kind?: Kind;
  status?: Status;
  limit?: number;
}

async function list({ all, json, kind, status, limit }: Options): Promise<void> {
  const noteStore = await noteStoreHere();
  const { vaultFolder, projects } = noteStore;
  const here = locateProject(process.cwd(), vaultFolder.machine.userHome).key;
  const saved = new Map(noteStore.listing.files.map(({ path, modified }) => [path, modified]));
  const timeOf = ({ seenAt, path }: Lesson): number => seenAt ?? saved.get(path) ?? 0;
  const dateOf = (lesson: Lesson): string => lesson.lastSeen || localDay(new Date(timeOf(lesson)));
  const found = noteStore.lessons
    .filter((lesson) => (status ? lesson.status === status : isRecallable(lesson)) && (!kind || lesson.kind === kind))
    .filter((lesson) => all || appliesIn(projects, lesson, here))
    .sort((a, b) => timeOf(b) - timeOf(a));
  const shown = found.slice(0, limit);
  if (json) {
    return printJson(
      shown.map((lesson) => {
        const { title, path, id, kind, status, project } = lesson;
        return { title, path: absolute(vaultFolder, path), id, kind, status, project, date: dateOf(lesson) };
      }),
    );
  }
  for (const lesson of shown) {
    const labels = [lesson.kind, scopeName(lesson), ...(lesson.status === 'active' ? [] : [lesson.status])];
    print(printable(`${dateOf(lesson)}  ${lesson.title} (${labels.join(', ')})`));
  }
  const waiting = status === 'review' ? 0 : inbox(noteStore).length;
  const total = `${shown.length < found.length ? `${shown.length} of ` : ''}${counted(found.length, 'lesson')}`;
  print(`${total}${all ? '' : ' here'}.${waiting > 0 ? ` ${waiting} to review, with \`casebook review\`.` : ''}`);
}

export const define: Define = (command) => {
  command
    .option('--all', 'include the lessons of other projects')
    .addOption(new Option('--kind <kind>', 'only this kind').choices(KINDS))
    .addOption(new Option('--status <status>', 'these, and not the lessons in use').choices(STATUSES))
    .option('--limit <n>', 'only the newest', parseLimit)
    .option('--json', 'print JSON')
    .action(list);
};
