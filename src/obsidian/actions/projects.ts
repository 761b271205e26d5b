import { Notice, Setting } from 'obsidian';
import { expandHome } from '../../machine/machine';
import { linkFolder, mergeProjects, previewForget, setConfidential } from '../../notes/project/actions';
import type { Project } from '../../notes/projects';
import { eraseProject } from '../../setup/forget';
import { t } from '../strings';
import { prose } from '../ui/elements';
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

export const askToLink: ProjectAction = ({ dialogs, refresher }, { name }) => {
  let folder = '';
  dialogs.ask({
    title: t.project.linkTitle(name),
    action: t.project.link,
    draw(content) {
      new Setting(content)
        .setName(t.project.folder)
        .setDesc(t.project.folderHelp)
        .addText((input) => input.onChange((typed) => (folder = typed.trim())));
    },
    submit: () =>
      refresher.change((noteStore) => linkFolder(noteStore, expandHome(noteStore.vaultFolder.machine, folder), name)),
  });
};

export const askToMerge: ProjectAction = (services, from) => {
  const confirm = (into: Project): void =>
    services.dialogs.ask({
      title: t.commands.mergeProject,
      action: t.project.merge,
      draw: (content) => prose(content, t.project.mergeText(from.name, into.name)),
      submit: () => services.refresher.change((noteStore) => mergeProjects(noteStore, from.name, into.name)),
    });
  return pickProject(services, t.project.mergeInto(from.name), confirm, from);
};

export const toggleConfidential: ProjectAction = async ({ refresher }, { name, confidential }) => {
  await refresher.change((noteStore) => setConfidential(noteStore, name, !confidential));
  new Notice(confidential ? t.project.notConfidential(name) : t.project.confidential(name));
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
