import fs from 'node:fs';
import { importPaths, type ImportReport } from '../../ingest/import';
import type { Memory } from '../../ingest/memories/memory';
import { expandHome, openMachine } from '../../machine/machine';
import { locateProject, remoteKey } from '../../machine/project-key';
import type { Lesson } from '../../notes/lesson';
import { counted } from '../../text/shorten';
import { openWritableVaultFolder, type WritableVaultFolder } from '../../vault/writer';
import { print, printJson, warn, type Define } from '../command';
import { withProgress } from '../progress';

type Note = Pick<Lesson, 'title' | 'path' | 'status'>;

/** A folder stands for its project. A bare word is a name, even if a folder here happens to be called that. */
const projectOf = ({ machine }: WritableVaultFolder, given: string): string =>
  /^\.|[\\/]/.test(given) && fs.existsSync(given)
    ? locateProject(given, machine.userHome).key
    : (remoteKey(given, machine.userHome) ?? given);

/** Loaded only when there are memories, so that importing transcripts does not start the note store and the index. */
async function writeNotes(memories: Memory[]): Promise<Note[]> {
  const { importMemories } = await import('../../distill/import-memories');
  const { noteStoreHere, refreshAfter } = await import('../with-note-store');
  const noteStore = await noteStoreHere();
  const notes = await refreshAfter(noteStore, importMemories(noteStore, memories));
  return notes.map(({ title, path, status }) => ({ title, path, status }));
}

function printReport(report: ImportReport, notes: Note[]): void {
  const { written, repeated, memories, skipped, unreadable, doubts, secrets } = report;
  for (const { path, reason } of skipped) print(`Skipped ${path}: ${reason}`);
  for (const { path, reason } of unreadable) warn(`${path} cannot be read. ${reason}`);
  for (const { path, reason } of doubts) warn(`${path}: ${reason}`);
  for (const path of secrets) warn(`${path} holds a secret. It was not copied, but it is still in that file.`);
  if (memories.length > 0) {
    const waiting = notes.filter(({ status }) => status === 'review').length;
    const review = waiting > 0 ? `; ${waiting} of them wait for \`casebook review\`` : '';
    print(`Added ${counted(notes.length, 'note')} from existing memories${review}.`);
  }
  if (memories.length > 0 && written.length + repeated === 0) return;
  print(`Added ${counted(written.length, 'source')} to raw/${repeated > 0 ? `; ${repeated} had nothing new` : ''}.`);
  if (written.length > 0) print('`casebook distill --dry-run` shows what learning from them would cost.');
}

export const define: Define = (command) => {
  command
    .argument('<paths...>', 'files, folders, the zip of an export, or patterns such as *.md')
    .option('--project <name>', 'the project that they belong to: a name, a git remote or a folder')
    .option('--json', 'print the report as JSON')
    .action(async (paths: string[], { project: given, json }: { project?: string; json?: boolean }) => {
      const vaultFolder = openWritableVaultFolder(openMachine());
      const project = given?.trim() ? projectOf(vaultFolder, expandHome(vaultFolder.machine, given.trim())) : undefined;
      const report = await withProgress('Importing', (progress) =>
        importPaths(vaultFolder, paths, { project, ...progress }),
      );
      const notes = report.memories.length > 0 ? await writeNotes(report.memories) : [];

      const named = new Set(report.named);
      const nothingRead = report.written.length + report.repeated + report.memories.length === 0;
      if (report.unreadable.some((file) => nothingRead || named.has(file.path))) process.exitCode = 1;
      if (json) printJson({ ...report, named: undefined, memories: undefined, notes });
      else printReport(report, notes);
    });
};
