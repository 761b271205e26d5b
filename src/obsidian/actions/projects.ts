import { Notice, Setting } from 'obsidian';
import { expandHome } from '../../machine/machine';
import type { Lesson } from '../../notes/lesson';
import {
  linkFolder,
  mergeProjects,
  previewForget,
  repositoryAround,
  setConfidential,
} from '../../notes/project/actions';
import { globalLessonsFrom, lessonsKeptIn } from '../../notes/project/confidential';
import type { Project } from '../../notes/projects';
import { eraseProject } from '../../setup/forget';
import { t } from '../strings';
import { prose } from '../ui/elements';
import { projectName } from '../ui/project-names';
import type { Services } from '../work/services';

export type ProjectAction = (services: Services, project: Project) => unknown;

async function pickProject(
  services: Services,
  prompt: string,
  then: (project: Project) => unknown,
  but?: Project,
): Promise<void> {
  const { projects } = await services.connection.noteStore();
  const offered = projects.all.filter(({ path }) => path !== but?.path);
  if (offered.length === 0) return void new Notice(t.project.none);
  services.dialogs.pick(
    prompt,
    offered.map((project) => ({ title: project.name, note: project.keys.join(', '), choose: () => then(project) })),
  );
}

/** Acts on the project whose hub is `hub`, or asks which. */
export async function withProject(services: Services, action: ProjectAction, hub?: string): Promise<void> {
  const { projects } = await services.connection.noteStore();
  const project = projects.all.find(({ path, copies }) =>
    [path, ...copies].some((one) => one.normalize('NFC') === hub),
  );
  await (project
    ? action(services, project)
    : pickProject(services, t.project.pick, (picked) => action(services, picked)));
}

export const askToLink: ProjectAction = async ({ connection, dialogs, refresher }, { name }) => {
  const noteStore = await connection.noteStore();
  const shown = projectName(noteStore.projects, name);
  const title = t.project.linkTitle(shown);
  let typed = '';
  async function link(folder: string): Promise<void> {
    await refresher.change((current) => linkFolder(current, folder, name));
    new Notice(t.project.linked(folder, shown));
  }
  dialogs.ask({
    title,
    action: t.project.link,
    draw(content) {
      new Setting(content)
        .setName(t.project.folder)
        .setDesc(t.project.folderHelp)
        .addText((input) => input.onChange((value) => (typed = value.trim())));
    },
    submit() {
      const folder = expandHome(noteStore.vaultFolder.machine, typed);
      const repository = repositoryAround(noteStore, folder);
      if (!repository) return link(folder);
      return dialogs.ask({
        title,
        action: t.project.linkRepository,
        draw: (content) => prose(content, t.project.wholeRepository(repository, shown)),
        submit: () => link(repository),
      });
    },
  });
};

function listLessons(content: HTMLElement, lead: string, lessons: Lesson[]): void {
  if (lessons.length === 0) return;
  prose(content, lead);
  const list = content.createEl('ul', 'casebook-lessons casebook-scroller');
  for (const { title } of lessons) list.createEl('li', { text: title });
}

export const askToMerge: ProjectAction = async (services, from) => {
  const noteStore = await services.connection.noteStore();
  const shown = ({ name }: Project): string => projectName(noteStore.projects, name);
  const confirm = (into: Project): void =>
    services.dialogs.ask({
      title: t.commands.mergeProject,
      action: t.project.merge,
      draw(content) {
        prose(content, t.project.mergeText(shown(from), shown(into)));
        if (from.confidential === into.confidential) return;
        prose(content, t.project.mergedConfidential);
        const moved = globalLessonsFrom(noteStore, (from.confidential ? into : from).name);
        listLessons(content, t.project.mark.moved(moved.length), moved);
      },
      submit: () => services.refresher.change((current) => mergeProjects(current, from.name, into.name)),
    });
  return pickProject(services, t.project.mergeInto(shown(from)), confirm, from);
};

export const askAboutConfidential: ProjectAction = async (
  { connection, dialogs, refresher },
  { name, confidential },
) => {
  const noteStore = await connection.noteStore();
  const shown = projectName(noteStore.projects, name);
  const words = confidential ? t.project.unmark : t.project.mark;
  const moved = confidential ? await lessonsKeptIn(noteStore, name) : globalLessonsFrom(noteStore, name);
  dialogs.ask({
    title: words.title(shown),
    action: words.action,
    draw(content) {
      prose(content, words.text);
      listLessons(content, words.moved(moved.length), moved);
    },
    async submit() {
      await refresher.change((current) => setConfidential(current, name, !confidential));
      new Notice(words.done(shown));
    },
  });
};

export const askToForget: ProjectAction = async ({ connection, dialogs, refresher }, { name }) => {
  const { project, hubs, lessons, sources } = await previewForget(await connection.noteStore(), name);
  const files = [...lessons.map(({ path }) => path), ...sources, ...hubs];
  dialogs.ask({
    title: t.project.forgetTitle(name),
    action: t.project.forget,
    destructive: true,
    draw(content) {
      prose(content, t.project.forgetText(files.length));
      content.createEl('pre', { cls: 'casebook-code', text: files.join('\n') });
    },
    async submit() {
      await refresher.change((noteStore) => eraseProject(noteStore, project));
    },
  });
};
