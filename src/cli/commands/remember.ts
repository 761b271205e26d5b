import { text as readAll } from 'node:stream/consumers';
import { Option } from 'commander';
import { locateProject } from '../../machine/project-key';
import { KINDS, type Kind } from '../../notes/lesson';
import { remember } from '../../notes/remember';
import { absolute } from '../../vault/folder';
import { print, printJson, type Define } from '../command';
import { noteStoreHere, refreshAfter } from '../with-note-store';

interface Options extends Partial<Record<'global' | 'json', boolean>> {
  kind: Kind;
}

export const define: Define = (command) => {
  command
    .argument('<text...>', 'the lesson, or - to read it from standard input')
    .option('--global', "use it in every project, and not only in this folder's")
    .addOption(new Option('--kind <kind>', 'the kind of lesson').choices(KINDS).default('knowledge'))
    .option('--json', 'print JSON')
    .action(async (words: string[], { global: isGlobal, kind, json }: Options) => {
      const typed = words.join(' ');
      const text = typed === '-' ? await readAll(process.stdin) : typed;
      const noteStore = await noteStoreHere();
      const { vaultFolder } = noteStore;
      const here = locateProject(process.cwd(), vaultFolder.machine.userHome);
      const memo = { text, project: isGlobal ? undefined : here.key, learnedIn: here.key, kind };
      const { id, title, path, project, status } = await refreshAfter(noteStore, remember(noteStore, memo));
      if (json) return printJson({ id, title, path, project, status });
      print(`Remembered for ${project ?? 'every project'}: ${absolute(vaultFolder, path)}`);
    });
};
