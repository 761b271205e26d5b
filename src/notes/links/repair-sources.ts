import fs from 'node:fs';
import { recordedPath } from '../../capture/slice/name';
import { scanRaw } from '../../ingest/scan';
import { pacer } from '../../machine/pace';
import { absolute } from '../../vault/folder';
import { linkTarget, linkTo } from '../../vault/links';
import { listFiles } from '../../vault/listing';
import { isEvicted } from '../../vault/placeholders';
import { eventsOf, readLessonRecords } from '../history';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';
import { isLinkable, leadsInto } from './link';
import { replaceSources, sourceKey, sourceLinks } from './sources';

type SourceTest = (lesson: Lesson, link: string) => boolean;

/** Tells a source that this device once had from one that is kept on another machine, whose link must stay. */
async function wasHere({ vaultFolder }: NoteStore): Promise<SourceTest> {
  const cited = eventsOf(await readLessonRecords(vaultFolder), 'cited').filter(
    ({ device }) => device === vaultFolder.machine.config.device,
  );
  const paths = new Set(cited.map(({ source = '' }) => sourceKey(source)));
  const hashes = new Set(cited.map(({ hash }) => hash));
  return ({ filing: { evidence } }, link) =>
    paths.has(recordedPath(sourceKey(link))) || (evidence.length > 0 && evidence.every((hash) => hashes.has(hash)));
}

/** Follows a source that was moved, by its hash, and unlinks one that was deleted. */
export async function repairSources(noteStore: NoteStore): Promise<void> {
  const citing = noteStore.lessons.filter(({ filing }) => filing.sources.length + filing.otherSources.length > 0);
  // Sources that were moved aside, folder and all, have not been deleted.
  if (citing.length === 0 || !fs.existsSync(absolute(noteStore.vaultFolder, 'raw'))) return;
  const pace = pacer();
  const present = new Set((await listFiles(noteStore.vaultFolder, 'raw')).map(({ path }) => sourceKey(path)));
  let isOurs: SourceTest | undefined;
  let pathByHash: Map<string, string> | undefined;

  for (const lesson of citing) {
    const links = sourceLinks(lesson);
    const absent = links.filter((link) => leadsInto('raw', link) && !present.has(sourceKey(link)));
    if (absent.length > 0) isOurs ??= await wasHere(noteStore);
    const gone = absent.filter(
      (link) => isOurs?.(lesson, link) && !isEvicted(noteStore.vaultFolder, `${linkTarget(link)}.md`),
    );
    if (gone.length > 0) {
      pathByHash ??= new Map((await scanRaw(noteStore.vaultFolder)).sources.map(({ hash, path }) => [hash, path]));
      const linked = new Set(links.map(sourceKey));
      const paths = lesson.filing.evidence.flatMap((hash) => pathByHash?.get(hash) ?? []);
      const moved = paths.filter((path) => isLinkable(path) && !linked.has(sourceKey(path)));
      await replaceSources(noteStore, lesson, gone, moved.map(linkTo));
    }
    await pace();
  }
}
