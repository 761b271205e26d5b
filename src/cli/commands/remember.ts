import { Option } from 'commander';
import { locateProject } from '../../machine/project-key';
import { noticeFolder } from '../../notes/folders';
import { KINDS, type Kind } from '../../notes/lesson';
import { remember } from '../../notes/remember';
import { absolute } from '../../vault/book';
import { print, printJson, type Define } from '../command';
import { libraryHere, publishing } from '../with-library';

interface Options {
  global?: boolean;
  kind: Kind;
  json?: boolean;
}

export const define: Define = (command) => {
  command
    .argument('<text...>')
    .option('--global', "use it in every project, and not only in this folder's")
    .addOption(new Option('--kind <kind>', 'the kind of lesson').choices(KINDS).default('knowledge'))
    .option('--json', 'print JSON')
    .action(async (words: string[], { global: isGlobal, kind, json }: Options) => {
      const library = await libraryHere();
      const { book } = library;
      const here = locateProject(process.cwd(), book.machine.userHome);
      await noticeFolder(book, here);
      const memo = { text: words.join(' '), project: isGlobal ? undefined : here.key, learnedIn: here.key, kind };
      const { id, title, path, project } = await publishing(library, remember(library, memo));
      if (json) printJson({ id, title, path, project });
      else print(`Remembered for ${project ?? 'every project'}: ${absolute(book, path)}`);
    });
};
