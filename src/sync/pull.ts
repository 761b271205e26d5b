// Brings the remote's changes into the files, one at a time. Repeating any part of it after a crash changes nothing.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, writeAtomically } from '../machine/files';
import { pacer } from '../machine/pace';
import { PRIVATE_FILE } from '../notes/digest/imported-text';
import { CasebookError } from '../text/errors';
import { absolute, type VaultFolder } from '../vault/folder';
import { isMarkdown, statFile } from '../vault/listing';
import { EVICTED, isEvicted } from '../vault/placeholders';
import type { WritableVaultFolder } from '../vault/writer';
import { findRenames, type Rename } from './renames';
import type { Heads, Repository, Tree } from './repository';
import { resolve, type Resolution } from './resolve';

export interface Pulled {
  /** The files that changed here. */
  files: string[];
  /** The conflict copies that were made. */
  copies: string[];
}

/** How many files' contents are held in memory at once. */
const BATCH = 500;

/** A remote may name any path: none may leave Casebook's folder or be hidden in it. Private text stays here. */
export const isSynced = (file: string): boolean => file !== PRIVATE_FILE && !/(?:^|[/\\])\.|^[a-z]:|\/$/i.test(file);

/**
 * Records only ever grow. If they have shrunk, the folder was replaced or restored from a backup, and what it lacks was
 * not deleted by the user.
 */
const wasReplaced = (vaultFolder: VaultFolder, base: Tree): boolean =>
  [...base].some(
    ([file, { size }]) =>
      file.startsWith('records/') && (statFile(vaultFolder, file)?.size ?? -1) < size && !isEvicted(vaultFolder, file),
  );

const bytesOf = (vaultFolder: VaultFolder, file: string): Buffer | undefined =>
  ifPresent(() => fs.readFileSync(absolute(vaultFolder, file)));

class Puller {
  readonly pulled: Pulled = { files: [], copies: [] };

  constructor(
    private readonly vaultFolder: WritableVaultFolder,
    private readonly remote: Tree,
  ) {}

  /** Markdown goes through the writer, so that an open editor follows. Other files are compared byte for byte. */
  async take(file: string, base: Buffer | undefined, theirs: Buffer | undefined): Promise<void> {
    if (isEvicted(this.vaultFolder, file)) {
      throw new CasebookError('evicted', `${file} has changed on another machine. ${EVICTED}`);
    }
    const ours = bytesOf(this.vaultFolder, file);
    const isText = isMarkdown(file) && [base, ours, theirs].every((bytes) => !bytes || isUtf8(bytes));
    const [baseText, ourText, theirText] = [base, ours, theirs].map((bytes) =>
      bytes?.toString(isText ? 'utf8' : 'latin1'),
    );
    const { text, aside } = resolve(isText ? file : '', { base: baseText, ours: ourText, theirs: theirText });
    if (text === ourText) return;
    if (ours && aside) await this.setAside(file, ours, aside, isText);

    if (text === undefined) await this.vaultFolder.writer.trash(file);
    else if (!(await this.replace(file, ourText, text, isText))) return this.take(file, base, theirs);
    this.pulled.files.push(file);
  }

  /** Gives our note the name that the remote chose, and returns its path. Undefined if another file has that name. */
  async follow({ base, ours, theirs }: Rename): Promise<string | undefined> {
    if (theirs === base || theirs === ours) return ours;
    const [bytes, present] = [ours, theirs].map((file) => bytesOf(this.vaultFolder, file));
    if (!bytes || !isUtf8(bytes) || (present && !present.equals(bytes))) return undefined;
    await this.replace(theirs, undefined, bytes.toString(), true);
    await this.vaultFolder.writer.trash(ours);
    this.pulled.files.push(ours, theirs);
    return theirs;
  }

  /** False if the user has typed into the file since it was read. */
  private async replace(file: string, expected: string | undefined, text: string, isText: boolean): Promise<boolean> {
    let isAsRead = true;
    const change = (): string | undefined => {
      isAsRead = bytesOf(this.vaultFolder, file)?.toString() === expected;
      return isAsRead ? text : undefined;
    };
    if (isText) await this.vaultFolder.writer.update(file, change);
    else writeAtomically(absolute(this.vaultFolder, file), Buffer.from(text, 'latin1'));
    return isAsRead;
  }

  private async setAside(file: string, ours: Buffer, as: Resolution['aside'], isText: boolean): Promise<void> {
    const extension = path.posix.extname(file);
    const stem = file.slice(0, file.length - extension.length);
    for (let number = 1; ; number++) {
      const mark =
        as === 'copy'
          ? `(conflicted copy ${this.vaultFolder.machine.config.device}${number > 1 ? ` ${number}` : ''})`
          : number + 1;
      const target = `${stem} ${mark}${extension}`;
      const present = bytesOf(this.vaultFolder, target);
      if (present?.equals(ours)) return;
      if (present || this.remote.has(target)) continue;
      await this.replace(target, undefined, ours.toString(isText ? 'utf8' : 'latin1'), isText);
      return void this.pulled[as === 'copy' ? 'copies' : 'files'].push(target);
    }
  }
}

/** Usually no other machine has pushed, and then neither tree need be listed. */
export async function hasNews(
  vaultFolder: VaultFolder,
  repository: Repository,
  { ours, theirs }: Heads,
): Promise<boolean> {
  return theirs !== ours || wasReplaced(vaultFolder, await repository.treeOf(theirs, 'records'));
}

export async function pull(vaultFolder: WritableVaultFolder, repository: Repository, commit: string): Promise<Pulled> {
  const agreed = await repository.treeOf(await repository.baseWith(commit));
  const theirs = await repository.treeOf(commit);
  if (wasReplaced(vaultFolder, agreed)) agreed.clear();
  const puller = new Puller(vaultFolder, theirs);
  // Deletions come first: where case does not count, a renamed note's old and new names are one file.
  const paths = [...[...agreed.keys()].filter((file) => !theirs.has(file)), ...theirs.keys()].filter(isSynced);
  const versions = new Map(paths.map((file) => [file, [agreed.get(file)?.blob, theirs.get(file)?.blob]]));
  for (const rename of await findRenames(vaultFolder, repository, agreed, theirs)) {
    const file = isSynced(rename.theirs) && (await puller.follow(rename));
    if (!file) continue;
    versions.delete(rename.base);
    versions.set(file, [agreed.get(rename.base)?.blob, theirs.get(rename.theirs)?.blob]);
  }
  const changed = [...versions].flatMap(([file, blobs]) => (blobs[0] === blobs[1] ? [] : { file, blobs }));

  const pace = pacer();
  for (let at = 0; at < changed.length; at += BATCH) {
    const batch = changed.slice(at, at + BATCH);
    const contents = await repository.read(batch.flatMap(({ blobs }) => blobs.filter((blob) => blob !== undefined)));
    for (const { file, blobs } of batch) {
      const [base, remote] = blobs.map((blob) => contents.get(blob ?? ''));
      await puller.take(file, base, remote);
      await pace();
    }
  }
  return { files: [...new Set(puller.pulled.files)], copies: puller.pulled.copies };
}
