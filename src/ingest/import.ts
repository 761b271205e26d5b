import fs from 'node:fs';
import path from 'node:path';
import { captureTranscripts, NOTHING_NEW } from '../capture/capture';
import { whyNotCaptured } from '../capture/privacy/consent';
import { projectAt } from '../capture/session-project';
import { pacer } from '../machine/pace';
import { codeOf, messageOf } from '../text/errors';
import { redact } from '../text/redact';
import { assertPresent } from '../vault/folder';
import type { Properties } from '../vault/frontmatter';
import type { WritableVaultFolder } from '../vault/writer';
import { isZip } from './export-zip';
import { holdsAnySecret, transcriptHoldsSecret } from './held-secrets';
import { listInputs, type FileRemark } from './importing/inputs';
import { ifRepository, projectFolderOf } from './importing/origin';
import { ImportedSources } from './importing/imported-sources';
import type { Memory } from './memories/memory';
import { prepare, readingOf, type Prepared } from './prepare';
import { resultsIn, nameOf, type FileResult } from './read-file';
import { scanRaw } from './scan';

export { importText } from './importing/import-text';

export interface ImportOptions {
  /** A project's key or name, instead of what the files say. */
  project?: string;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface ImportReport {
  /** The paths that the user gave, with `~` and patterns expanded. */
  named: string[];
  /** The files written under `raw/`. */
  written: string[];
  /** How many conversations, documents and transcripts were there already. */
  repeated: number;
  /** For `importMemories`, which turns them into notes. */
  memories: Memory[];
  /** Empty or excluded files, and a folder's files of other kinds. */
  skipped: FileRemark[];
  unreadable: FileRemark[];
  /** Files that were imported without some detail. */
  doubts: FileRemark[];
  /** The files that hold a secret, which was not copied. */
  secrets: string[];
}

class Importer {
  readonly report: ImportReport = {
    named: [],
    written: [],
    repeated: 0,
    memories: [],
    skipped: [],
    unreadable: [],
    doubts: [],
    secrets: [],
  };
  private readonly transcripts: string[] = [];
  private readonly projectFolders = new Map<string, string | undefined>();
  /** Opened at the first need: transcripts and memories are recognised by the vault's records, not by `raw/`. */
  private imported?: ImportedSources;

  constructor(
    private readonly vaultFolder: WritableVaultFolder,
    private readonly options: ImportOptions,
  ) {}

  async run(paths: string[]): Promise<void> {
    const { signal, onProgress, project } = this.options;
    const { files, named, skipped, unreadable } = await listInputs(this.vaultFolder, paths);
    Object.assign(this.report, { named: [...named], skipped, unreadable });

    const pace = pacer();
    let seen = 0;
    for (const file of files) {
      for await (const fileResult of this.resultsOrReport(file, named.has(file))) {
        if (signal?.aborted) return;
        if (fileResult.type !== 'export-part') await this.take(file, fileResult);
        else if (fileResult.zips.length > 0) for (const zip of fileResult.zips) files.add(zip);
        else if (isZip(file)) skipped.push({ path: file, reason: 'This part of the export holds no conversations.' });
      }
      onProgress?.(++seen - this.transcripts.length, files.size);
      await pace();
    }
    if (this.transcripts.length === 0) return;

    const results = await captureTranscripts(this.vaultFolder, this.transcripts, {
      arrival: 'imported',
      project,
      signal,
      onProgress: (done, total) => onProgress?.(files.size - total + done, files.size),
    });
    for (const { transcript, slices, skipped: reason, unreadable, doubt, redacted } of results) {
      // Only then, because a search of every transcript would take longer than its import.
      if (redacted && (await transcriptHoldsSecret(transcript))) this.report.secrets.push(transcript);
      if (doubt) this.report.doubts.push({ path: transcript, reason: doubt });
      this.report.written.push(...slices);
      if (reason === NOTHING_NEW) this.report.repeated++;
      else if (reason) this.report[unreadable ? 'unreadable' : 'skipped'].push({ path: transcript, reason });
    }
  }

  /** Only a failure to read is the file's own. One to write, such as a full disk, ends the import. */
  private async *resultsOrReport(file: string, isNamed: boolean): AsyncGenerator<FileResult> {
    try {
      yield* resultsIn(file);
    } catch (error) {
      const list = !isNamed && codeOf(error) === 'unknown-format' ? 'skipped' : 'unreadable';
      this.report[list].push({ path: file, reason: redact(messageOf(error)) });
    }
  }

  private async take(file: string, fileResult: Exclude<FileResult, { type: 'export-part' }>): Promise<void> {
    if (fileResult.type === 'transcript') return void this.transcripts.push(file);
    const { report, options } = this;
    const { machine } = this.vaultFolder;
    const isShared = fileResult.type === 'memories' && fileResult.memories.some(({ shared }) => shared);
    const cwd =
      (fileResult.type === 'reading' ? fileResult.reading.cwd : undefined) ??
      this.projectFolderOf(file) ??
      (isShared ? ifRepository(machine, path.dirname(file)) : undefined);
    const project = options.project ?? (fileResult.type === 'reading' ? fileResult.reading.project : undefined);
    const refusal = cwd && whyNotCaptured(machine, cwd, project);
    if (refusal) return void report.skipped.push({ path: file, reason: refusal });

    let prepared: Prepared | undefined;
    if (fileResult.type === 'memories') {
      const located = cwd && projectAt(machine, cwd, cwd);
      for (const memory of fileResult.memories) {
        report.memories.push({ ...memory, project: options.project ?? memory.project ?? located });
      }
    } else {
      const reading = fileResult.type === 'slice' ? readingOf(fileResult.slice) : fileResult.reading;
      const about = { name: nameOf(file), modified: fs.statSync(file).mtimeMs };
      prepared = await prepare(machine, { ...reading, cwd, project: options.project ?? reading.project }, about);
      if (reading.doubt) report.doubts.push({ path: file, reason: reading.doubt });
      if (prepared) await this.write(prepared, reading.properties);
      else if (!('range' in fileResult)) report.skipped.push({ path: file, reason: 'It holds no text.' });
    }
    if (report.secrets.at(-1) !== file && (await holdsAnySecret(fileResult, prepared?.turns)))
      report.secrets.push(file);
  }

  private async write(prepared: Prepared, own?: Properties): Promise<void> {
    const { vaultFolder } = this;
    this.imported ??= new ImportedSources(vaultFolder, (await scanRaw(vaultFolder, { explicit: true })).sources);
    const written = await this.imported.addNew(prepared, own);
    this.report.written.push(...written);
    if (written.length === 0) this.report.repeated++;
  }

  private projectFolderOf(file: string): string | undefined {
    const folder = path.dirname(file);
    if (!this.projectFolders.has(folder))
      this.projectFolders.set(folder, projectFolderOf(this.vaultFolder.machine, folder));
    return this.projectFolders.get(folder);
  }
}

/** Copies files and folders to `raw/` as redacted Markdown, with no model call. `signal` ends it with what is done. */
export async function importPaths(
  vaultFolder: WritableVaultFolder,
  paths: string[],
  options: ImportOptions = {},
): Promise<ImportReport> {
  assertPresent(vaultFolder);
  const importer = new Importer(vaultFolder, options);
  await importer.run(paths);
  return importer.report;
}
