import fs from 'node:fs';
import path from 'node:path';
import { namesIn, writeAtomically } from '../machine/files';
import { pacer } from '../machine/pace';
import type { NoteStore } from '../notes/note-store';
import { isKey, normalKey } from '../notes/projects';
import { codeOf } from '../text/errors';
import { absolute, assertPresent } from '../vault/folder';
import { isMarkdown, timeOf } from '../vault/listing';
import { jsonBlock, packBlocks } from './index/blocks';
import { buildSegment, type ServedNote } from './index/build-segment';
import type { Manifest, Range } from './index/format';
import { planUpdate, SEGMENT_NOTES } from './index/plan';
import { closeStore, indexFolder, MANIFEST, openStore, type Store } from './index/store';

export interface UpdateOptions extends Pick<Manifest, 'stamp'> {
  /** Keeps nothing of the old index. */
  rebuild?: boolean;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

function resolveProjects({ vaultFolder, projects }: NoteStore, ranges: Range[]): Pick<Manifest, 'owners' | 'hubs'> {
  const hubFiles = namesIn(absolute(vaultFolder, 'projects')).map((name) => `projects/${name}`);
  const hubs = ['projects', ...hubFiles.filter(isMarkdown)].map((file) => timeOf(vaultFolder, file));
  const names = new Set(ranges.flatMap(({ project, learnedIn }) => project ?? learnedIn ?? []));
  const owners = [...names].sort().map((name): Manifest['owners'][number] => {
    const { keys = isKey(name) ? [normalKey(name)] : [], confidential = false } = projects.find(name) ?? {};
    return [name, { keys, confidential }];
  });
  return { owners, hubs };
}

function servedNotes({ served, listing }: NoteStore): ServedNote[] {
  const byPath = new Map(served.map((lesson) => [lesson.path, lesson]));
  return listing.files.flatMap(({ path: file, size, modified }) => {
    const lesson = byPath.get(file);
    return lesson ? { path: file, size, modified, lesson } : [];
  });
}

async function update(noteStore: NoteStore, store: Store | undefined, options: UpdateOptions): Promise<number> {
  const { vaultFolder } = noteStore;
  const { stamp, signal, onProgress } = options;
  const folder = indexFolder(vaultFolder);
  const pace = pacer();
  await pace();
  const { folders } = noteStore.listing;
  const served = servedNotes(noteStore);
  await pace();
  const { kept, toIndex } = await planUpdate(store?.segments ?? [], served);

  const segments = kept.map(({ segment, dropped }) => ({ name: segment.name, dropped }));
  const ranges = kept.map(({ segment }) => segment.header.ranges);
  let done = 0;
  while (done < toIndex.length) {
    const built = await buildSegment(toIndex.slice(done, done + SEGMENT_NOTES), () => {
      signal?.throwIfAborted();
      done++;
      onProgress?.(done, toIndex.length);
    });
    const name = `${Math.random().toString(36).slice(2)}.segment`;
    writeAtomically(path.join(folder, name), built.bytes);
    segments.push({ name, dropped: [] });
    ranges.push(built.ranges);
  }

  // Notes that vanished because their drive did are not deletions.
  assertPresent(vaultFolder);
  const manifest = {
    root: vaultFolder.root,
    stamp,
    segments,
    folders,
    ...resolveProjects(noteStore, ranges.flat()),
  };
  if (JSON.stringify(manifest) !== JSON.stringify(store?.manifest)) {
    writeAtomically(path.join(folder, MANIFEST), await packBlocks([jsonBlock(manifest satisfies Manifest)]));
    removeAllBut(folder, [MANIFEST, ...segments.map(({ name }) => name)]);
  }
  return toIndex.length;
}

function removeAllBut(folder: string, names: string[]): void {
  for (const name of namesIn(folder).filter((present) => !names.includes(present))) {
    try {
      fs.rmSync(path.join(folder, name));
    } catch {
      // Windows may refuse while a reader has it open. The next update tries again.
    }
  }
}

/**
 * Brings the index in line with the note store, and returns how many notes it indexed. Call it inside `exclusively`.
 * The manifest is written last, so a crash leaves the old index whole.
 */
export async function updateIndex(noteStore: NoteStore, options: UpdateOptions = {}): Promise<number> {
  const store = options.rebuild ? undefined : openStore(noteStore.vaultFolder);
  try {
    return await update(noteStore, store, options);
  } catch (error) {
    if (codeOf(error) !== 'index-damaged') throw error;
    return await update(noteStore, undefined, options);
  } finally {
    if (store) closeStore(store);
  }
}
