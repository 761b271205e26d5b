import { text as readAll } from 'node:stream/consumers';
import { Option } from 'commander';
import { locateProject } from '../../machine/project-key';
import { noticeFolder } from '../../notes/project/folders';
import { KINDS, type Kind } from '../../notes/lesson';
import { remember } from '../../notes/remember';
import { absolute } from '../../vault/book';
import { print, printJson, type Define } from '../command';
import { libraryHere, publishing } from '../with-library';

interface Options extends Partial<Record<'global' | 'json', boolean>> {
  kind: Kind;
  /** For the MCP tool, when the user did not ask: the reason why the lesson waits in the inbox. */
  review?: string;
}

export const define: Define = (command) => {
  command
    .argument('<text...>', 'the lesson, or - to read it from standard input')
    .option('--global', "use it in every project, and not only in this folder's")
    .addOption(new Option('--kind <kind>', 'the kind of lesson').choices(KINDS).default('knowledge'))
    .addOption(new Option('--review <reason>').hideHelp())
    .option('--json', 'print JSON')
    .action(async (words: string[], { global: isGlobal, kind, json, review }: Options) => {
      const typed = words.join(' ');
      const text = typed === '-' ? await readAll(process.stdin) : typed;
      const library = await libraryHere();
      const { book } = library;
      const here = locateProject(process.cwd(), book.machine.userHome);
      await noticeFolder(book, here);
      const memo = { text, reviewReason: review, project: isGlobal ? undefined : here.key, learnedIn: here.key, kind };
      const { id, title, path, project, status } = await publishing(library, remember(library, memo));
      if (json) printJson({ id, title, path, project, status });
      else print(`Remembered for ${project ?? 'every project'}: ${absolute(book, path)}`);
    });
};
