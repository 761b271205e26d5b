import fs from 'node:fs';
import path from 'node:path';
import { captureTranscripts, NOTHING_NEW } from '../capture/capture';
import { EXCLUDED } from '../capture/consent';
import { isExcluded, isWithin } from '../capture/exclusions';
import { projectAt } from '../capture/session-project';
import { parseSlice } from '../capture/slice-format';
import { pacer } from '../machine/pace';
import { CasebookError, codeOf, messageOf } from '../text/errors';
import { redact } from '../text/redact';
import { assertPresent } from '../vault/book';
import { parseMarkdown } from '../vault/frontmatter';
import type { WritableBook } from '../vault/writer';
import { readMarkdown } from './formats/markdown';
import type { Memory } from './memories/memory';
import { originOf } from './origin';
import { prepare, readingOf } from './prepare';
import { findingsIn, holdsAnySecret, nameOf, type Finding } from './read-file';
import { Shelf } from './shelf';
import { filesBelow } from './walk';

export interface ImportOptions {
  /** A project's key or name, instead of what the files say. */
  project?: string;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

interface FileRemark {
  path: string;
  reason: string;
}

export interface ImportReport {
  /** The files written under `raw/`. */
  written: string[];
  /** How many conversations, documents and transcripts were there already. */
  repeated: number;
  /** For `importMemories`, which turns them into notes. */
  memories: Memory[];
  /** Empty or excluded files, and a folder's files of other kinds. */
  skipped: FileRemark[];
  unreadable: FileRemark[];
  /** The files that hold a secret, which was not copied. */
  secrets: string[];
}

const NOTHING_SAID = 'It holds no text.';

class Importer {
  readonly report: ImportReport = { written: [], repeated: 0, memories: [], skipped: [], unreadable: [], secrets: [] };
  private readonly transcripts: string[] = [];
  private readonly origins = new Map<string, string | undefined>();
  /** Opened at the first need: transcripts and memories are recognised by the vault's records, not by `raw/`. */
  private shelf?: Shelf;

  constructor(
    private readonly book: WritableBook,
    private readonly options: ImportOptions,
  ) {}

  async run(paths: string[]): Promise<void> {
    const { signal, onProgress, project } = this.options;
    const named = new Set(paths.map((given) => path.resolve(given)));
    const files = new Set<string>();
    for (const given of named) for (const file of await this.expand(given)) files.add(file);

    const pace = pacer();
    let seen = 0;
    for (const file of files) {
      if (signal?.aborted) return;
      await this.importFile(file, named.has(file));
      onProgress?.(++seen - this.transcripts.length, files.size);
      await pace();
    }
    if (this.transcripts.length === 0) return;

    const results = await captureTranscripts(this.book, this.transcripts, {
      ...{ arrival: 'imported', project, signal },
      onProgress: (done, total) => onProgress?.(files.size - total + done, files.size),
    });
    for (const { transcript, slices, skipped: reason, unreadable } of results) {
      this.report.written.push(...slices);
      if (reason === NOTHING_NEW) this.report.repeated++;
      else if (reason) this.report[unreadable ? 'unreadable' : 'skipped'].push({ path: transcript, reason });
    }
  }

  private async expand(given: string): Promise<string[]> {
    const fail = (file: string, reason: string): [] => (this.report.unreadable.push({ path: file, reason }), []);
    if (!fs.existsSync(given)) return fail(given, 'There is no such file or folder.');
    const stats = fs.statSync(given);
    if (!stats.isFile() && !stats.isDirectory())
      return fail(given, 'It is not an ordinary file. Save it as one first.');
    const files = stats.isFile() ? [given] : await filesBelow(given, (folder, error) => fail(folder, messageOf(error)));
    const outside = files.filter((file) => !isWithin(file, this.book.root));
    if (outside.length < files.length) {
      this.report.skipped.push({ path: given, reason: "What is in Casebook's own folder needs no import." });
    }
    return outside;
  }

  /** Only a failure to read is the file's own. One to write, such as a full disk, ends the import. */
  private async importFile(file: string, isNamed: boolean): Promise<void> {
    const fail = (error: unknown): undefined => {
      const list = !isNamed && codeOf(error) === 'unknown-format' ? 'skipped' : 'unreadable';
      return void this.report[list].push({ path: file, reason: redact(messageOf(error)) });
    };
    const findings = findingsIn(file);
    for (let finding; (finding = (await findings.next().catch(fail))?.value);) {
      const reason = await this.take(file, finding);
      if (reason && !('range' in finding)) this.report.skipped.push({ path: file, reason });
      if (this.report.secrets.at(-1) !== file && holdsAnySecret(finding)) this.report.secrets.push(file);
      if (this.options.signal?.aborted) return void (await findings.return(undefined));
    }
  }

  /** Returns why it was left out, if it was. */
  private async take(file: string, finding: Finding): Promise<string | undefined> {
    if (finding.type === 'transcript') return void this.transcripts.push(file);
    const { machine } = this.book;
    const folder = path.dirname(file);
    if (!this.origins.has(folder)) this.origins.set(folder, originOf(machine, file));
    const cwd = (finding.type === 'reading' ? finding.reading.cwd : undefined) ?? this.origins.get(folder);
    if (cwd && isExcluded(machine, cwd)) return EXCLUDED;

    if (finding.type === 'memories') {
      const located = cwd && projectAt(machine, cwd, cwd);
      for (const memory of finding.memories) {
        this.report.memories.push({ ...memory, project: this.options.project ?? memory.project ?? located });
      }
      return undefined;
    }
    const reading = finding.type === 'slice' ? readingOf(finding.slice) : finding.reading;
    const project = this.options.project ?? reading.project;
    const about = { name: nameOf(file), modified: fs.statSync(file).mtimeMs };
    const prepared = await prepare(machine, { ...reading, project, cwd }, about);
    if (!prepared) return NOTHING_SAID;
    this.shelf ??= await Shelf.open(this.book);
    const written = await this.shelf.addNew(prepared, reading.properties);
    if (written) this.report.written.push(written);
    else this.report.repeated++;
    return undefined;
  }
}

/** Copies files and folders to `raw/` as redacted Markdown, with no model call. `signal` ends it with what is done. */
export async function importPaths(
  book: WritableBook,
  paths: string[],
  options: ImportOptions = {},
): Promise<ImportReport> {
  assertPresent(book);
  const importer = new Importer(book, options);
  await importer.run(paths);
  return importer.report;
}

/** Puts a note or a selection at the front of the queue, and returns its path under `raw/`. */
export async function importText(
  book: WritableBook,
  { title, text }: { title: string; text: string },
): Promise<string> {
  const file = parseMarkdown(text);
  const slice = parseSlice(file);
  const reading = slice ? readingOf(slice) : readMarkdown(file, title);
  const prepared = await prepare(book.machine, reading, { name: title, modified: Date.now() });
  if (!prepared) throw new CasebookError('empty', 'There is no text to distil. Select some, or open another note.');
  return (await Shelf.open(book)).add(prepared, file.properties, 'saved');
}
