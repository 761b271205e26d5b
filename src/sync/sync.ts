import fs from 'node:fs';
import path from 'node:path';
import { withLock } from '../machine/lock';
import { configure } from '../machine/machine';
import { clearProblem, reportProblem } from '../machine/problems';
import { moveDeletedTextOutOfRecords } from '../notes/deletions';
import { openNoteStore, type NoteStore } from '../notes/note-store';
import { refresh, type RefreshOptions } from '../refresh/refresh';
import { CasebookError, codeOf, messageOf } from '../text/errors';
import { holdsSecret, redact } from '../text/redact';
import { assertPresent, type VaultFolder } from '../vault/folder';
import { statFile } from '../vault/listing';
import type { WritableVaultFolder } from '../vault/writer';
import { outgoing, type Outgoing } from './outgoing';
import { hasNews, pull, type Pulled } from './pull';
import { BRANCH, Repository, type Heads } from './repository';
import { rememberSyncedStamp } from './synced-stamp';

export interface SyncOptions extends Pick<RefreshOptions, 'leave'> {
  /** A host's open note store. */
  noteStore?: NoteStore;
  signal?: AbortSignal;
}

export interface SyncReport extends Pick<Outgoing, 'heldBack'> {
  pulled: string[];
  pushed: string[];
  /** This machine's versions of files that both sides changed in the same place. */
  conflicts: string[];
  /** How many notes wait for the user to say whether they were deleted. */
  missing: number;
}

/** Each further attempt means that another machine pushed in the meantime. */
const ATTEMPTS = 5;

/** Checks and stores the remote, without contacting it, and returns what the user should know. Empty turns sync off. */
export function connectRemote({ machine }: VaultFolder, url: string): string {
  const given = url.trim();
  if (/^https?:\/\/[^/@]*:[^/@]*@/i.test(given) || holdsSecret(given)) {
    throw new CasebookError(
      'bad-remote',
      'The remote has a password or token in it, which Casebook does not store. Use SSH or a git credential helper.',
    );
  }
  if (given.startsWith('-')) throw new CasebookError('bad-remote', `"${given}" is not the address of a git remote.`);
  // git runs in Casebook's folder, where a relative path would mean something else.
  const remote = given && (given.startsWith('.') || fs.existsSync(given)) ? path.resolve(given) : given;
  configure(machine, { remote });
  clearProblem(machine, 'sync');
  if (!remote) return 'Sync is off.';
  return `Lessons sync with the branch "${BRANCH}" of ${remote}. Keep that remote private: they quote your sessions.`;
}

/** Both have ended when this has, so nothing outlives the lock. */
async function together<A, B>(git: Promise<A>, work: B | Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([git, work]);
  return [await git, await work];
}

/** Takes in what the remote has, and builds on it from then on. */
async function receive(noteStore: NoteStore, repository: Repository, heads: Heads): Promise<Pulled> {
  const { vaultFolder } = noteStore;
  const { theirs } = heads;
  if (!theirs || !(await hasNews(vaultFolder, repository, heads))) {
    await repository.standOn(heads);
    return { files: [], copies: [] };
  }
  return noteStore.exclusively(async () => {
    const pulled = await pull(vaultFolder, repository, theirs);
    await repository.standOn(heads);
    await noteStore.reload({ deleted: pulled.files });
    return pulled;
  });
}

async function send(noteStore: NoteStore, repository: Repository, parent: string | undefined): Promise<Outgoing> {
  const sent = await outgoing(noteStore, repository);
  if (sent.files.length > 0)
    await repository.push(
      await repository.commit(sent.files, sent.texts, parent, noteStore.vaultFolder.machine.config.device),
    );
  return sent;
}

async function exchange(
  vaultFolder: WritableVaultFolder,
  { leave, signal, ...options }: SyncOptions,
): Promise<SyncReport> {
  assertPresent(vaultFolder);
  await moveDeletedTextOutOfRecords(vaultFolder);
  const repository = await Repository.open(vaultFolder, signal);
  // The notes are read while git waits for the remote.
  const [first, noteStore] = await together(repository.fetch(), options.noteStore ?? openNoteStore(vaultFolder));
  const report: SyncReport = { pulled: [], pushed: [], conflicts: [], heldBack: [], missing: 0 };
  for (let attempt = 1, heads = first; ; attempt++) {
    const { theirs } = heads;
    const { files, copies } = await receive(noteStore, repository, heads);
    await refresh(noteStore, { leave, thorough: files.length > 0 });
    rememberSyncedStamp(vaultFolder);
    report.pulled = report.pulled.concat(files);
    report.conflicts.push(...copies.filter((copy) => statFile(vaultFolder, copy)));

    try {
      const { files: pushed, heldBack } = await send(noteStore, repository, theirs);
      return { ...report, pushed, heldBack, missing: noteStore.missing.length };
    } catch (error) {
      heads = await repository.fetch();
      if (heads.theirs === theirs || attempt === ATTEMPTS) throw error;
    }
  }
}

/**
 * Pulls, regenerates what is derived, and pushes Casebook's folder. A failure leaves the files as they are, to go with
 * the next sync. It is thrown, and kept for `status` until a sync succeeds.
 */
export async function syncVault(vaultFolder: WritableVaultFolder, options: SyncOptions = {}): Promise<SyncReport> {
  const { machine } = vaultFolder;
  if (!machine.config.remote) {
    throw new CasebookError('no-remote', 'Sync is off. Turn it on with `casebook init --vault DIR --remote URL`.');
  }
  try {
    const report = await withLock(machine, 'sync', () =>
      exchange(vaultFolder, options).catch(async (error: unknown) => {
        if (codeOf(error) !== 'other-hash') throw error;
        await (await Repository.open(vaultFolder, options.signal)).switchHashAlgorithm();
        return exchange(vaultFolder, options);
      }),
    );
    const [held] = report.heldBack;
    if (held)
      reportProblem(machine, 'sync', `${held.path} is not synced. ${held.reason}`, 'held-back', { path: held.path });
    else clearProblem(machine, 'sync');
    return report;
  } catch (error) {
    // Tried again with the next change or session, and not at every chance.
    rememberSyncedStamp(vaultFolder);
    options.signal?.throwIfAborted();
    const advice =
      codeOf(error) === 'git-failed'
        ? ' Nothing is lost. Check that git reaches the remote without asking for anything, then run `casebook sync`.'
        : '';
    const said = redact(messageOf(error));
    const failure = new CasebookError('sync-failed', `Sync failed. ${said}${advice}`);
    reportProblem(machine, 'sync', failure.message, codeOf(error), { said });
    throw failure;
  }
}
