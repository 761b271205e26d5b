import fs from 'node:fs';
import { Notice, Setting } from 'obsidian';
import { knownFolders } from '../../machine/known-folders';
import { expandHome } from '../../machine/machine';
import { oneAtATime } from '../../machine/one-at-a-time';
import { isFolderKey, locateProject } from '../../machine/project-key';
import { sameProject } from '../../notes/projects';
import { isChoice } from '../../share/entry';
import { planShare, writeShare, type SharePlan } from '../../share/share';
import { t } from '../strings';
import type { Dialog } from '../ui/dialogs';
import { prose } from '../ui/elements';
import type { ProjectAction } from './projects';

export const askToShare: ProjectAction = async ({ connection, dialogs, refresher }, { name, keys }) => {
  const { vaultFolder, projects } = await connection.noteStore();
  const { machine } = vaultFolder;
  const isOwn = (folder: string): boolean =>
    fs.existsSync(folder) && sameProject(projects, locateProject(folder, machine.userHome).key, name);
  const known = knownFolders(machine).map(({ root, mainRoot = root }) => mainRoot);
  const request = {
    folder: [...known, ...keys.filter(isFolderKey)].find(isOwn) ?? '',
    agentsFile: false,
    choices: new Map<string, boolean>(),
  };
  let plan: SharePlan | undefined;

  function draw(content: HTMLElement, dialog: Dialog): Promise<void> {
    prose(content, t.share.intro);
    const folderSetting = new Setting(content).setName(t.project.folder).setDesc(t.project.folderHelp);
    const agentsSetting = new Setting(content).setName(t.share.agents).setDesc(t.share.agentsHelp);
    const [list, preview] = [content.createDiv(), content.createDiv({ attr: { 'aria-live': 'polite' } })];

    function drawLessons({ lessons }: SharePlan): void {
      for (const { lesson, omission } of lessons) {
        const row = new Setting(list).setName(lesson.title).setDesc(omission ? t.share.omissions[omission] : '');
        row.addToggle((toggle) =>
          toggle
            .setValue(!omission)
            .setDisabled(!isChoice(omission))
            .onChange((isOn) => change(() => request.choices.set(lesson.id, isOn))),
        );
      }
    }

    const update = oneAtATime(async () => {
      plan = undefined;
      dialog.setReady(false);
      preview.empty();
      if (!isOwn(request.folder)) {
        list.empty();
        return void prose(preview, t.share.noFolder(name));
      }
      plan = await planShare(await connection.noteStore(), { ...request, choices: new Map(request.choices) });
      // Drawn once, so that a toggle keeps the focus.
      if (!list.hasChildNodes()) drawLessons(plan);
      const { changes, items, choices } = plan;
      const names = changes.map(({ file }) => file.name).join(', ');
      prose(preview, names ? t.share.writes(names) : items.length > 0 ? t.share.upToDate : t.share.nothing);
      const text = items.map((item) => item.text).join('\n\n');
      if (text) preview.createEl('pre', { cls: 'casebook-code', text });
      dialog.setReady(changes.length + choices.size > 0);
    });
    async function change(edit: () => unknown): Promise<void> {
      edit();
      await dialog.tryTo(update);
    }

    folderSetting.addText((input) =>
      input
        .setValue(request.folder)
        .onChange((typed) => change(() => (request.folder = expandHome(machine, typed.trim())))),
    );
    agentsSetting.addToggle((toggle) => toggle.onChange((isOn) => change(() => (request.agentsFile = isOn))));
    return change(() => undefined);
  }

  async function submit(): Promise<void> {
    const shown = plan;
    if (!shown) return;
    await refresher.change((noteStore) => writeShare(noteStore, shown));
    if (shown.changes.length > 0) new Notice(t.share.written);
  }
  dialogs.ask({ title: t.share.title(name), action: t.share.write, wide: true, draw, submit });
};
