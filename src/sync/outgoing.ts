import fs from 'node:fs';
import { pacer } from '../machine/pace';
import { PRIVATE_FILE } from '../notes/digest/imported-text';
import { isUnwritten } from '../notes/format/parse-scoped';
import { hasPrivateText, publicVersion } from '../notes/format/private-text';
import type { NoteStore } from '../notes/note-store';
import { plain } from '../text/inert';
import { attachmentHoldsSecret, holdsSecret, noteHoldsSecret } from '../text/redact';
import { absolute, readFile, type VaultFolder } from '../vault/folder';
import { isMarkdown, statFile } from '../vault/listing';
import { isEvicted } from '../vault/placeholders';
import { judgeUnseenLosses } from './missing';
import { isSynced } from './pull';
import type { Repository } from './repository';

export interface Outgoing {
  files: string[];
  /** Changed files that stay on this machine. */
  heldBack: { path: string; reason: string }[];
}

const LOCAL_FOLDERS = ['raw', 'prompts'];
/** Hosts refuse a push with one very large file in it, which would stop every lesson from syncing. */
const MAX_MEGABYTES = 20;

const folderOf = (file: string): string => file.toLowerCase().split('/')[0] ?? '';

function holdsAnySecret(file: string, text: string): boolean {
  if (!isMarkdown(file)) return attachmentHoldsSecret(text);
  // Links only repeat the names of files, and one such as `[[Rotate the token 2|…]]` can look like a secret.
  const words = plain(text.replace(/\[\[Casebook\/[^\]\n]{1,600}\]\]/g, ''));
  return LOCAL_FOLDERS.includes(folderOf(file)) ? holdsSecret(words) : noteHoldsSecret(words);
}

/** Whether a changed file goes into the commit, or else what the user should know about it. */
async function stage(vaultFolder: VaultFolder, repository: Repository, file: string): Promise<boolean | string> {
  const folder = folderOf(file);
  const size = statFile(vaultFolder, file)?.size;
  if (size === undefined) {
    // Sources that were moved aside, folder and all, have not been deleted.
    const isAside = LOCAL_FOLDERS.includes(folder) && !fs.existsSync(absolute(vaultFolder, folder));
    return !isAside && !isEvicted(vaultFolder, file);
  }
  if (folder === 'records') return true;
  if (size > MAX_MEGABYTES * 2 ** 20) return `It is larger than ${MAX_MEGABYTES} MB.`;

  const text = readFile(vaultFolder, file) ?? '';
  if (folder === 'notes' && isUnwritten(text) && (await repository.blobOf(file))) return 'It has lost all its text.';
  const isPrivate = hasPrivateText(text);
  const sent = isPrivate ? publicVersion(text) : text;
  if (sent === undefined) return false;
  if (holdsAnySecret(file, sent))
    return 'It seems to hold a secret. Take that out, or write "id" before an identifier.';
  return isPrivate ? repository.stageText(file, sent) : true;
}

/** What the next commit adds, changes or removes. A file goes without its private text. */
export async function outgoing(noteStore: NoteStore, repository: Repository): Promise<Outgoing> {
  const { vaultFolder } = noteStore;
  await judgeUnseenLosses(noteStore, repository);
  // Attachments and hubs may have gone with the missing notes, so every removal waits for the user's answer.
  const holdsRemovals = noteStore.missing.length > 0;
  const { syncRaw } = vaultFolder.machine.config;
  const result: Outgoing = { files: [], heldBack: [] };
  const pace = pacer();
  for (const path of new Set(await repository.changedFiles(syncRaw ? LOCAL_FOLDERS : []))) {
    const folder = folderOf(path);
    // A dropped export stays local even then: it is as the user left it, with nothing redacted.
    const isLocal = LOCAL_FOLDERS.includes(folder) && (!syncRaw || (folder === 'raw' && !isMarkdown(path)));
    if (isLocal || path === PRIVATE_FILE || !isSynced(path) || (holdsRemovals && !statFile(vaultFolder, path)))
      continue;
    const verdict = await stage(vaultFolder, repository, path);
    if (typeof verdict === 'string') result.heldBack.push({ path, reason: verdict });
    else if (verdict) result.files.push(path);
    await pace();
  }
  return result;
}
