import { text as readAll } from 'node:stream/consumers';
import { Option } from 'commander';
import { startDetached } from '../../../hook/start-runner';
import { openMachine } from '../../machine/machine';
import { locateProject } from '../../machine/project-key';
import { noticeFolder } from '../../notes/project/folders';
import { KINDS, type Kind, type Lesson } from '../../notes/lesson';
import { openNoteStore } from '../../notes/note-store';
import { hasManyNotes } from '../../notes/note-cache';
import { namesakesOf, remember, type Memo } from '../../notes/remember';
import { openIndex } from '../../recall/note-index';
import { updateIndex } from '../../recall/update-index';
import { absolute, type VaultFolder } from '../../vault/folder';
import { openWritableVaultFolder, type WritableVaultFolder } from '../../vault/writer';
import { print, printJson, type Define } from '../command';
import { publishing } from '../with-note-store';

interface Options extends Partial<Record<'global' | 'json', boolean>> {
  kind: Kind;
  /** For the MCP tool, when the user did not ask: the reason why the lesson waits in the inbox. */
  review?: string;
}

/** More reading than this is a rebuild of the index, which nobody should wait for. */
const FEW_NOTES = 200;

function pathsTitled(vaultFolder: VaultFolder, title: string): string[] {
  const index = openIndex(vaultFolder);
  try {
    return index?.named(title, 'everywhere').map(({ path }) => path) ?? [];
  } finally {
    index?.close();
  }
}

/** Recall has the lesson when this returns. In a large vault the digests, which rank every lesson, follow by themselves. */
async function store(vaultFolder: WritableVaultFolder, memo: Memo): Promise<Lesson> {
  if (!hasManyNotes(vaultFolder)) {
    const noteStore = await openNoteStore(vaultFolder);
    return publishing(noteStore, remember(noteStore, memo));
  }
  const lesson = await remember(
    namesakesOf(vaultFolder, memo.text, (title) => pathsTitled(vaultFolder, title)),
    memo,
  );
  await updateIndex(vaultFolder, { changed: [lesson.path], maxNotes: FEW_NOTES });
  void startDetached(vaultFolder.machine, ['reindex', '--changed']);
  return lesson;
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
      const vaultFolder = openWritableVaultFolder(openMachine());
      const here = locateProject(process.cwd(), vaultFolder.machine.userHome);
      await noticeFolder(vaultFolder, here);
      const memo = { text, reviewReason: review, project: isGlobal ? undefined : here.key, learnedIn: here.key, kind };
      const { id, title, path, project, status } = await store(vaultFolder, memo);
      if (json) return printJson({ id, title, path, project, status });
      const outcome = status === 'active' ? 'Remembered' : 'Not in use until the user accepts it in review. Proposed';
      print(`${outcome} for ${project ?? 'every project'}: ${absolute(vaultFolder, path)}`);
    });
};
