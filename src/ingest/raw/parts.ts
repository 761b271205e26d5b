// One file under raw/, read where it lies.
import { openSliceContext } from '../../capture/captured';
import { titleOf, type Slice } from '../../capture/slice/format';
import { cutSlices, type SliceContext } from '../../capture/slice/slicer';
import { TranscriptReader } from '../../capture/transcript/reader';
import { CasebookError } from '../../text/errors';
import { absolute, type VaultFolder } from '../../vault/folder';
import type { Properties } from '../../vault/frontmatter';
import { isMarkdown, type FileEntry } from '../../vault/listing';
import { isZip } from '../export-zip';
import type { ParsedSource } from '../formats/parsed-source';
import { holdsAnySecret, transcriptHoldsSecret } from '../held-secrets';
import type { Memory } from '../memories/memory';
import { prepare } from '../prepare';
import { resultsIn, nameOf } from '../read-file';
import { hashOf, type Source, type SourceEntry } from '../source';
import { missingProperties } from './missing-properties';

type Located = Source & Pick<SourceEntry, 'range' | 'cwd'>;

/** What a part of a file turned out to be. */
export interface RawPart {
  source?: Located;
  memories?: Memory[];
  /** Properties to add to the file. */
  missing?: Properties;
  doubt?: string;
  /** Takes as long as reading it did, and only a scan needs it. */
  holdsSecret?: () => Promise<boolean>;
  /** A transcript or a zip, which a run turns into Markdown sources. */
  needsImport?: boolean;
}

/** `raw/<project>/…` names a project, and `raw/2026-04-10/…` does not. */
export function folderProject(path: string): string | undefined {
  const folder = path.split('/').slice(1, -1)[0];
  return folder === undefined || /^\d{4}(?:-\d\d){0,2}$/.test(folder) ? undefined : folder.normalize('NFC');
}

/** recollect's own folders are no projects, also when they are dropped without `facts/` around them. */
const memoryProject = (path: string): string | undefined =>
  /^raw\/(?:facts?|feedback|procedural|project|reference|insight|memory|recollect(?:-vault)?|claude-distill)\//i.test(
    path,
  )
    ? undefined
    : folderProject(path);

function sourceAt(path: string, slice: Slice & { title: string }): Source {
  const { turns, project } = slice;
  return { ...slice, path, hash: hashOf(turns, project), project: project ?? folderProject(path) };
}

export async function droppedSource(
  vaultFolder: VaultFolder,
  { path, modified }: FileEntry,
  reading: ParsedSource,
): Promise<RawPart> {
  const prepared = await prepare(vaultFolder.machine, reading, { name: nameOf(path), modified });
  if (!prepared) return {};
  return {
    source: { ...sourceAt(path, { ...prepared, arrival: 'dropped' }), cwd: reading.cwd },
    missing: isMarkdown(path) ? missingProperties(reading.properties ?? {}, prepared) : undefined,
  };
}

/** The sources only forecast the slices that a run will cut, so that the queue can show them and their cost. */
async function* transcriptParts(
  vaultFolder: VaultFolder,
  path: string,
  context: SliceContext,
): AsyncGenerator<RawPart> {
  const reader = new TranscriptReader(absolute(vaultFolder, path), context.optOuts);
  for await (const { source, turns, date, project } of cutSlices(reader, context)) {
    const title = titleOf(turns);
    yield { source: sourceAt(path, { title, source, date, arrival: 'dropped', turns, project }) };
  }
  if (!reader.recognised && !reader.skipped) {
    throw new CasebookError('no-conversation', 'It holds no conversation of Claude Code or Codex.');
  }
  yield { needsImport: true, doubt: reader.doubt, holdsSecret: () => transcriptHoldsSecret(reader.file) };
}

/** `sliceContext` lets the transcripts of one scan share what the vault's records say, which is slow to read. */
export async function* rawParts(
  vaultFolder: VaultFolder,
  file: FileEntry,
  sliceContext = () => openSliceContext(vaultFolder),
): AsyncGenerator<RawPart> {
  const { path } = file;
  for await (const fileResult of resultsIn(absolute(vaultFolder, path))) {
    if (fileResult.type === 'slice') {
      yield { source: sourceAt(path, fileResult.slice) };
    } else if (fileResult.type === 'memories') {
      const memories = fileResult.memories.map((memory) => ({
        ...memory,
        project: memory.project ?? memoryProject(path),
      }));
      yield { memories, holdsSecret: () => holdsAnySecret(fileResult) };
    } else if (fileResult.type === 'reading') {
      const reading = isZip(path) ? { ...fileResult.reading, project: folderProject(path) } : fileResult.reading;
      const { source, missing } = await droppedSource(vaultFolder, file, reading);
      yield {
        needsImport: isZip(path),
        source: source && { ...source, range: fileResult.range },
        missing,
        doubt: fileResult.reading.doubt,
        holdsSecret: () => holdsAnySecret(fileResult, source?.turns),
      };
    } else if (fileResult.type === 'transcript') yield* transcriptParts(vaultFolder, path, await sliceContext());
  }
}
