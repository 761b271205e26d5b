import path from 'node:path';
import { headingOfItem } from '../ingest/memories/shared-lessons';
import { expandHome } from '../machine/machine';
import { locateProject } from '../machine/project-key';
import { findLesson } from '../notes/find';
import type { NoteStore } from '../notes/note-store';
import { sameProject } from '../notes/projects';
import { isChoice, OMISSIONS } from '../share/entry';
import { planShare, writeShare, type SharePlan } from '../share/share';
import { CasebookError } from '../text/errors';
import { counted } from '../text/shorten';
import { confirm } from './ask';
import { print } from './command';
import { noteStoreHere, refreshAfter } from './with-note-store';

interface Options {
  agentsMd?: boolean;
  with?: string[];
  without?: string[];
  dryRun?: boolean;
  yes?: boolean;
}

function choicesOf(noteStore: NoteStore, folder: string, options: Options): Map<string, boolean> {
  const { key } = locateProject(folder, noteStore.vaultFolder.machine.userHome);
  function idOf(name: string): string {
    const lesson = findLesson(
      noteStore,
      name,
      ({ status, project }) => status === 'active' && sameProject(noteStore.projects, project, key),
    );
    if (lesson) return lesson.id;
    throw new CasebookError('no-lesson', `This project has no active lesson "${name}". \`casebook list\` shows them.`);
  }
  const chosen = (names: string[] = [], share: boolean): [string, boolean][] =>
    names.map((name) => [idOf(name), share]);
  return new Map([...chosen(options.with, true), ...chosen(options.without, false)]);
}

function show({ items, removed, lessons }: SharePlan): void {
  for (const { text } of items) print(`${text}\n`);
  for (const item of removed) print(`Taken out: ${headingOfItem(item) ?? item.text}`);
  for (const { lesson, omission } of lessons) if (omission) print(`Left out: ${lesson.title}. ${OMISSIONS[omission]}`);
  if (lessons.some(({ omission }) => isChoice(omission))) {
    print('To choose, add --with "TITLE" or --without "TITLE". Your choice is remembered.');
  }
}

export async function share(typed: string, options: Options): Promise<void> {
  const noteStore = await noteStoreHere();
  const folder = path.resolve(expandHome(noteStore.vaultFolder.machine, typed));
  const choices = choicesOf(noteStore, folder, options);
  const plan = await planShare(noteStore, { folder, agentsFile: options.agentsMd, choices });
  show(plan);
  const names = plan.changes.map(({ file }) => file.name).join(' and ');
  const what = `${counted(plan.items.filter(headingOfItem).length, 'lesson')} to ${names} in ${plan.root}`;
  if (!names)
    print(plan.items.length > 0 ? 'The shared lessons are up to date.' : 'This project has no lesson to share.');
  else if (options.dryRun) print(`This would write ${what}.`);
  else await confirm(`Write ${what}?`, options.yes);
  if (options.dryRun || (!names && choices.size === 0)) return;
  await refreshAfter(noteStore, writeShare(noteStore, plan));
  if (names) print(`Wrote ${what}. Commit that to share it.`);
}
