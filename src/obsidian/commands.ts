import { Notice, TFile, type Menu, type Plugin, type TAbstractFile } from 'obsidian';
import { FOLDER } from '../vault/folder';
import { saveCurrentSession, togglePause } from './actions/capture';
import { distilNote, distilNow } from './actions/distil';
import { openEvidence } from './actions/evidence';
import { openGraph } from './actions/graph';
import { newLesson, retireLesson } from './actions/lessons';
import { ensureLessonsBase, LESSONS_BASE } from './actions/lessons-base';
import {
  askToForget,
  askToLink,
  askToMerge,
  askAboutConfidential,
  withProject,
  type ProjectAction,
} from './actions/projects';
import { askToShare } from './actions/share';
import { openFile } from './platform/open-file';
import { inVaultFolder } from './platform/paths';
import { openReview } from './review/review-view';
import { askWhatClaudeSees } from './search/preview-dialog';
import { openHistory, openSearch } from './search/search-modal';
import { askToBackfill } from './setup/backfill-dialog';
import { askToConnect } from './setup/connect-dialog';
import { askToDisconnect } from './setup/disconnect-dialog';
import { showDiagnosis } from './setup/doctor-dialog';
import { askForRemote } from './setup/remote-dialog';
import { openSidebar } from './sidebar/open';
import { showSuggestions } from './sidebar/sidebar-view';
import { t } from './strings';
import { attempt } from './ui/elements';
import type { Services } from './work/services';

/** What was clicked, or is open. */
type Subject = 'folder' | 'lesson' | 'project' | 'note';

type Command = { icon: string } & (
  | { menu?: Subject; run: (services: Services, file?: TFile) => unknown }
  /** Available only while such a file is open. */
  | { menu: Subject; runOn: (services: Services, file: TFile) => unknown }
);

const own = (file: TFile | undefined): string => inVaultFolder(file?.path ?? '') ?? '';

const forProject = (icon: string, action: ProjectAction): Command => ({
  icon,
  menu: 'project',
  run: (services, file) => withProject(services, action, own(file)),
});

async function openTables({ app, connection }: Services): Promise<void> {
  await ensureLessonsBase(connection.vaultFolder());
  await openFile(app, LESSONS_BASE, 'tab');
}

async function syncNow(services: Services): Promise<void> {
  if (!services.connection.vaultFolder().machine.config.remote) return askForRemote(services);
  await services.overview.after('sync', async () => {
    if (await services.distiller.sync()) new Notice(t.synced);
  });
}

const COMMANDS: Record<keyof typeof t.commands, Command> = {
  connect: { icon: 'plug', run: askToConnect },
  sidebar: { icon: 'book-marked', run: ({ app }) => openSidebar(app) },
  review: { icon: 'inbox', run: ({ app }) => openReview(app) },
  search: { icon: 'search', run: (services) => openSearch(services) },
  history: { icon: 'history', run: (services) => openHistory(services) },
  preview: { icon: 'eye', run: askWhatClaudeSees },
  graph: { icon: 'git-fork', run: openGraph },
  tables: { icon: 'table', run: openTables },
  save: { icon: 'save', menu: 'folder', run: saveCurrentSession },
  newLesson: { icon: 'square-pen', menu: 'folder', run: newLesson },
  distil: { icon: 'flask-conical', menu: 'folder', run: distilNow },
  distilNote: {
    icon: 'flask-conical',
    menu: 'note',
    runOn(services, file) {
      const { activeEditor } = services.app.workspace;
      return distilNote(services, file, activeEditor?.file === file ? activeEditor.editor?.getSelection() : '');
    },
  },
  backfill: { icon: 'history', run: (services) => askToBackfill(services) },
  pause: { icon: 'pause', run: togglePause },
  retire: { icon: 'archive', menu: 'lesson', runOn: (services, file) => retireLesson(services, own(file)) },
  openEvidence: { icon: 'quote', menu: 'lesson', runOn: (services, file) => openEvidence(services, own(file)) },
  linkProject: forProject('link', askToLink),
  mergeProject: forProject('merge', askToMerge),
  confidential: forProject('lock', askAboutConfidential),
  shareProject: forProject('users', askToShare),
  forgetProject: forProject('trash', askToForget),
  suggest: { icon: 'lightbulb', run: ({ app }) => showSuggestions(app) },
  sync: { icon: 'refresh-cw', run: syncNow },
  doctor: { icon: 'stethoscope', run: showDiagnosis },
  disconnect: { icon: 'unplug', menu: 'folder', run: askToDisconnect },
};

function subjectOf(file: TAbstractFile | null): Subject | undefined {
  if (file?.path === FOLDER) return 'folder';
  if (!(file instanceof TFile) || file.extension !== 'md') return undefined;
  const [part = 'raw'] = inVaultFolder(file.path)?.split('/') ?? [];
  // Distilling one of Casebook's own pages would feed recalled text back in.
  return ({ notes: 'lesson', projects: 'project', raw: 'note' } as const)[part];
}

export function addCommands(plugin: Plugin, services: Services): void {
  const { workspace } = services.app;
  const commands = (Object.entries(COMMANDS) as [keyof typeof COMMANDS, Command][]).map(([key, command]) => ({
    ...command,
    id: key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`),
    name: t.commands[key],
    start(file: TAbstractFile | null): void {
      const target = file instanceof TFile ? file : undefined;
      attempt(() => ('run' in command ? command.run(services, target) : target && command.runOn(services, target)));
    },
  }));

  for (const command of commands) {
    const { id, name, icon, menu } = command;
    const checkCallback = (checking: boolean): boolean => {
      const file = workspace.getActiveFile();
      const applies = 'run' in command || subjectOf(file) === menu;
      if (applies && !checking) command.start(file);
      return applies;
    };
    plugin.addCommand({ id, name, icon, checkCallback });
  }

  const fillMenu = (menu: Menu, file: TAbstractFile | null): void => {
    const subject = services.overview.snapshot.state === 'ready' && subjectOf(file);
    for (const command of commands.filter((one) => subject && one.menu === subject)) {
      menu.addItem((item) =>
        item
          .setTitle(command.name)
          .setIcon(command.icon)
          .setSection('action')
          .onClick(() => command.start(file)),
      );
    }
  };
  plugin.registerEvent(workspace.on('file-menu', fillMenu));
  plugin.registerEvent(workspace.on('editor-menu', (menu, _, { file }) => fillMenu(menu, file)));
}
