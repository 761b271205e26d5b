import fs from 'node:fs';
import path from 'node:path';
import { readJson, writeJson } from '../machine/files';
import { knownFolders } from '../machine/known-folders';
import { pacer } from '../machine/pace';
import { setProperties } from './edit';
import { isMuchChanged, sampleOf, sketchFile, type Sketch } from './file-sketch';
import type { Lesson } from './lesson';
import type { NoteStore } from './note-store';
import { notesState } from './note-cache';
import { projectId } from './projects';

/** A lesson's files as this machine found them when the lesson was last known to be right. */
interface Baseline {
  /** A repeat confirms the lesson, and so starts a new baseline. */
  seen: number;
  files: Record<string, Sketch>;
  /** This machine found it stale. If `needs_check` is then gone from the note, the user has checked it. */
  marked: boolean;
}

type Baselines = Record<string, Baseline>;

/** Where each project is checked out on this machine, by `projectId`. */
function rootsByProject({ vaultFolder, projects, lessons }: NoteStore): Map<string, string[]> {
  const keys = new Set([
    ...projects.all.flatMap((project) => project.keys),
    ...lessons.flatMap(({ learnedIn }) => learnedIn ?? []),
  ]);
  const folders = [
    ...knownFolders(vaultFolder.machine),
    ...[...keys].filter((key) => path.isAbsolute(key)).map((key) => ({ key, root: key })),
  ];
  const roots = new Map<string, string[]>();
  for (const { key, root } of folders.filter((folder) => fs.existsSync(folder.root))) {
    const id = projectId(projects, key);
    roots.set(id, [...new Set([...(roots.get(id) ?? []), root])].sort());
  }
  return roots;
}

/** Each of a lesson's files, in every checkout that has it. A path that leads out of the project is not looked at. */
function lookAt(files: string[], roots: string[], known: Baseline | undefined): Map<string, Sketch[]> {
  const found = new Map<string, Sketch[]>();
  for (const file of files.filter((name) => !path.isAbsolute(name) && !/^(?:\.\.|~)|[*:]/.test(path.normalize(name)))) {
    const sketches = roots.map((root) => sketchFile(path.join(root, file), known?.files[file]));
    found.set(
      file,
      sketches.filter((sketch) => sketch !== undefined),
    );
  }
  return found;
}

async function age(
  noteStore: NoteStore,
  lesson: Lesson,
  roots: string[],
  known: Baseline | undefined,
): Promise<Baseline> {
  const found = lookAt(lesson.files, roots, known);
  const now = Object.fromEntries([...found].flatMap(([file, [sketch]]) => (sketch ? [[file, sampleOf(sketch)]] : [])));
  const isConfirmed = known !== undefined && (known.seen !== lesson.seen || (known.marked && !lesson.needsCheck));
  if (isConfirmed) return { seen: lesson.seen, files: now, marked: false };

  const isAltered = ([file, sketches]: [string, Sketch[]]): boolean => {
    const before = known?.files[file];
    return before !== undefined && sketches.every((sketch) => isMuchChanged(before, sketch));
  };
  // A file that was never seen may be one that a build makes, so at first sight all of them must be missing.
  const isEmpty = found.size > 0 && Object.keys(now).length === 0;
  const wasEmpty = known === undefined || (known.marked && Object.keys(known.files).length === 0);
  const marked = (isEmpty && wasEmpty) || [...found].some(isAltered);
  if (marked !== (known?.marked ?? false)) await setProperties(noteStore, lesson, { needs_check: marked || undefined });
  return { seen: lesson.seen, files: { ...now, ...known?.files }, marked };
}

/**
 * Sets `needs_check` on the lessons whose files are gone or much changed, and clears it if the files come back. The user
 * clears it to say that the lesson still holds. A project that is not on this machine is left alone.
 */
export async function ageLessons(noteStore: NoteStore): Promise<void> {
  const lessons = noteStore.lessons.filter(({ status, files }) => status === 'active' && files.length > 0);
  const pace = pacer();
  const stateFile = notesState(noteStore.vaultFolder, 'baselines.json');
  const before = readJson<Baselines | null>(stateFile) ?? {};
  const after: Baselines = {};
  const roots = lessons.length > 0 ? rootsByProject(noteStore) : undefined;
  let changed = false;
  for (const lesson of lessons) {
    const home = lesson.project ?? lesson.learnedIn;
    const folders = home === undefined ? undefined : roots?.get(projectId(noteStore.projects, home));
    const known = before[lesson.id];
    const baseline = folders ? await age(noteStore, lesson, folders, known) : known;
    if (baseline) after[lesson.id] = baseline;
    changed ||= JSON.stringify(baseline) !== JSON.stringify(known);
    await pace();
  }
  if (changed || Object.keys(after).length < Object.keys(before).length) writeJson(stateFile, after);
}
