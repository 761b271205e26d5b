import path from 'node:path';
import { Option, type Command } from 'commander';
import { dismiss, install, listInstalled, planFiles, undoInstall, type Plan } from '../../automate/install';
import { prepareNotice } from '../../automate/notice';
import { listDismissed, restore } from '../../automate/offers';
import { formatList } from '../../automate/report';
import { suggest, type Suggestion } from '../../automate/suggest';
import type { Level } from '../../automate/suggestion';
import { openMachine } from '../../machine/machine';
import { clearProblem, reportProblem } from '../../machine/problems';
import { locateProject } from '../../machine/project-key';
import { CasebookError, codeOf, messageOf } from '../../text/errors';
import { counted } from '../../text/shorten';
import { absolute } from '../../vault/folder';
import { openWritableVaultFolder, type WritableVaultFolder } from '../../vault/writer';
import { confirm } from '../ask';
import { print, printJson, warn, type Define } from '../command';

interface Flags {
  json?: boolean;
  promptOnly?: boolean;
  level?: Level;
  project?: string;
  polish?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

const open = (): WritableVaultFolder => openWritableVaultFolder(openMachine());
const flagsOf = (command: Command): Flags => command.optsWithGlobals<Flags>();

/** Each pick is a name, a number of the list, or `all`. */
async function picked(vaultFolder: WritableVaultFolder, picks: string[], { promptOnly }: Flags): Promise<Suggestion[]> {
  const { suggestions } = await suggest(vaultFolder, { promptOnly });
  const chosen = picks
    .flatMap((pick) => pick.split(',').filter(Boolean))
    .flatMap((pick) => {
      if (pick === 'all') return suggestions;
      const found = suggestions.find(({ name }, at) => pick === name || pick === String(at + 1));
      if (found) return found;
      throw new CasebookError('no-suggestion', `There is no suggestion "${pick}". \`casebook suggest\` lists them.`);
    });
  return [...new Set(chosen)];
}

function show({ files }: Plan): void {
  for (const file of files)
    print(`==> ${file.action === 'create' ? 'New file' : 'Added to'} ${file.path}\n${file.content}`);
}

async function installPicks(picks: string[], flags: Flags): Promise<void> {
  const vaultFolder = open();
  const project = flags.project ? locateProject(path.resolve(flags.project), vaultFolder.machine.userHome) : undefined;
  const drafts = (await picked(vaultFolder, picks, flags)).flatMap((suggestion) => {
    try {
      return planFiles(vaultFolder, [suggestion], { level: flags.level, project });
    } catch (error) {
      // One project that has been moved away should not hold up all the rest.
      if (!picks.includes('all') || codeOf(error) !== 'no-folder') throw error;
      warn(`Left out: ${messageOf(error)}`);
      return [];
    }
  });
  if (drafts.length === 0) return print('There is nothing to install.');
  const plans = flags.polish ? await (await import('../../automate/polish')).polish(vaultFolder, drafts) : drafts;
  plans.forEach(show);
  if (flags.dryRun) return;
  await confirm(`Install ${counted(plans.length, 'suggestion')}?`, flags.yes);
  await install(vaultFolder, plans);
  const names = plans.map(({ suggestion }) => suggestion.name).join(' ');
  print(`Installed. To take it back: casebook suggest undo ${names}`);
}

async function list(flags: Flags): Promise<void> {
  const vaultFolder = open();
  const report = await suggest(vaultFolder, { promptOnly: flags.promptOnly });
  if (flags.json) return printJson(report.suggestions);
  print(`${formatList(report)}\n\nReport: ${absolute(vaultFolder, report.path)}`);
  if (report.suggestions.length > 0) print('To see the files and install them: casebook suggest install NAME…|all');
}

function history({ json }: Flags): void {
  const vaultFolder = open();
  const decisions = [
    ...listInstalled(vaultFolder.machine).map(({ name }) => ({ name, state: 'installed' })),
    ...listDismissed(vaultFolder).map(({ name }) => ({ name, state: 'dismissed' })),
  ];
  if (json) return printJson(decisions);
  print(decisions.map(({ name, state }) => `${state}  ${name}`).join('\n') || 'Nothing is installed or dismissed.');
}

/** The hook starts this and does not wait, so a failure is kept for `status`. */
async function notice(): Promise<void> {
  const vaultFolder = open();
  await prepareNotice(vaultFolder).then(
    () => clearProblem(vaultFolder.machine, 'suggest'),
    (error: unknown) =>
      reportProblem(vaultFolder.machine, 'suggest', `The search for suggestions failed. ${messageOf(error)}`),
  );
}

export const define: Define = (command) => {
  command
    .option('--json', 'print an array, best first')
    .option('--prompt-only', 'read the prompt log alone, and no transcript')
    .action(list);

  command
    .command('install')
    .description('show the exact files, and write them if you agree')
    .argument('<picks...>', 'names, numbers or "all"')
    .addOption(new Option('--level <level>', 'for every project, or for one').choices(['user', 'project']))
    .addOption(new Option('--project <folder>', 'install in this project').conflicts('level'))
    .option('--polish', 'let the model reword skills and agents, at one call each')
    .option('--dry-run', 'only show the files')
    .option('--yes', 'do not ask')
    .action((picks: string[], _: Flags, self: Command) => installPicks(picks, flagsOf(self)));

  command
    .command('undo')
    .description('take installations back')
    .argument('<names...>')
    .action(async (names: string[]) => {
      for (const name of names) {
        for (const file of await undoInstall(open(), name)) warn(`${file} was left in place, because you edited it.`);
        print(`Undid ${name}.`);
      }
    });

  command
    .command('dismiss')
    .description('stop offering suggestions')
    .argument('<picks...>', 'names, numbers or "all"')
    .action(async (picks: string[], _: Flags, self: Command) => {
      const vaultFolder = open();
      for (const suggestion of await picked(vaultFolder, picks, flagsOf(self))) {
        dismiss(vaultFolder, suggestion);
        print(`Dismissed ${suggestion.name}.`);
      }
    });

  command
    .command('restore')
    .description('offer a dismissed suggestion again')
    .argument('<name>')
    .action((name: string) => restore(open(), name));

  command.command('notice', { hidden: true }).action(notice);

  command
    .command('history')
    .description('list what is installed and what is dismissed')
    .action((_: Flags, self: Command) => history(flagsOf(self)));
};
