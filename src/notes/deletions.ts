// People delete a note because it is wrong, or because it is private. Its text therefore stays on this machine, where
// it keeps the lesson from being learned again in other words. The vault's records, which sync, get only hashes.
import { appendLine, readJsonLines, writeAtomically } from '../machine/files';
import { statePath } from '../machine/machine';
import { contentHash } from '../text/hash';
import { clip } from '../text/shorten';
import type { VaultFolder } from '../vault/folder';
import { eraseRecords } from '../vault/records';
import type { WritableVaultFolder } from '../vault/writer';
import { readLessonRecords, record, type Dismissed } from './history';
import { projectId, readProjects, type Projects } from './projects';

const KEPT_TEXT = 600;
const KEPT_QUOTE = 300;

const logOf = ({ machine }: VaultFolder): string => statePath(machine, 'deleted-lessons.jsonl');

/** Recognises a title or a quote within one project, whatever its case and punctuation. */
export function wordingHash(projects: Projects, words: string, project: string | undefined): string {
  const letters = words
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
  return contentHash(`${project ? projectId(projects, project) : ''}\n${letters}`);
}

export function recordDeletion(vaultFolder: VaultFolder, projects: Projects, lesson: Dismissed): void {
  const { id, title, text, project, learnedIn, error, quotes } = lesson;
  const kept = { text: clip(text, KEPT_TEXT), quotes: quotes.slice(0, 1).map((quote) => clip(quote, KEPT_QUOTE)) };
  appendLine(logOf(vaultFolder), JSON.stringify({ id, title, project, learnedIn, error, ...kept }));
  // The id of a note that was written by hand is its path, which spells its title.
  if (quotes.length === 0 || id.includes('/')) return;
  const wordings = quotes.map((quote) => wordingHash(projects, quote, project));
  record(vaultFolder, { event: 'quotes-refused', id, project: project ?? learnedIn, wordings });
}

/** Release 0.1 wrote the text of a deleted note into the records. Call this before they are synced. */
export async function moveDeletedTextOutOfRecords(vaultFolder: WritableVaultFolder): Promise<void> {
  const withText = (await readLessonRecords(vaultFolder)).filter((entry) => entry.event === 'deleted');
  if (withText.length === 0) return;
  const projects = readProjects(vaultFolder);
  for (const lesson of withText) recordDeletion(vaultFolder, projects, lesson);
  await eraseRecords<{ event: string }>(vaultFolder, 'lessons', ({ event }) => event === 'deleted');
}

/** The lessons that were seen to go on this machine. */
export async function deletedLessons(vaultFolder: WritableVaultFolder): Promise<Dismissed[]> {
  await moveDeletedTextOutOfRecords(vaultFolder);
  return readJsonLines<Dismissed>(logOf(vaultFolder));
}

export function eraseDeletedLessons(vaultFolder: VaultFolder, ids: ReadonlySet<string>): void {
  const lessons = readJsonLines<Dismissed>(logOf(vaultFolder));
  const kept = lessons.filter(({ id }) => !ids.has(id));
  if (kept.length < lessons.length) {
    writeAtomically(logOf(vaultFolder), kept.map((lesson) => JSON.stringify(lesson)).join('\n'));
  }
}
