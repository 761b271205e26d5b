import fs from 'node:fs';
import { withoutSliceWords } from '../capture/slice/name';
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
import { isBlobOf, type Repository } from './repository';

export interface Outgoing {
  files: string[];
  /** What is sent of those files that do not go whole. */
  texts: Map<string, string>;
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

interface Verdict {
  goes?: boolean;
  /** What goes in place of the file's own text. */
  text?: string;
  /** Why it does not go, if the user should know. */
  reason?: string;
}

/** `blob` is what the last commit has for the file. */
function judge(vaultFolder: VaultFolder, file: string, blob: string | undefined): Verdict {
  const folder = folderOf(file);
  const size = statFile(vaultFolder, file)?.size;
  if (size === undefined) {
    // Sources that were moved aside, folder and all, have not been deleted.
    const isAside = LOCAL_FOLDERS.includes(folder) && !fs.existsSync(absolute(vaultFolder, folder));
    return { goes: !isAside && !isEvicted(vaultFolder, file) };
  }
  if (folder === 'records') return { goes: true };
  if (size > MAX_MEGABYTES * 2 ** 20) return { reason: `It is larger than ${MAX_MEGABYTES} MB.` };

  const text = readFile(vaultFolder, file) ?? '';
  if (folder === 'notes' && isUnwritten(text) && blob) return { reason: 'It has lost all its text.' };
  const open = hasPrivateText(text) ? publicVersion(text) : text;
  if (open === undefined) return {};
  const sent = vaultFolder.machine.config.syncRaw || !isMarkdown(file) ? open : withoutSliceWords(open);
  if (sent !== text && isBlobOf(sent, blob)) return {};
  if (holdsAnySecret(file, sent))
    return { reason: 'It seems to hold a secret. Take that out, or write "id" before an identifier.' };
  return { goes: true, text: sent === text ? undefined : sent };
}

/** What the next commit adds, changes or removes. A file goes without its private text, and the words in slices' names. */
export async function outgoing(noteStore: NoteStore, repository: Repository): Promise<Outgoing> {
  const { vaultFolder } = noteStore;
  await judgeUnseenLosses(noteStore, repository);
  // Attachments and hubs may have gone with the missing notes, so every removal waits for the user's answer.
  const holdsRemovals = noteStore.missing.length > 0;
  const { syncRaw } = vaultFolder.machine.config;
  const result: Outgoing = { files: [], texts: new Map(), heldBack: [] };
  const pace = pacer();
  const changed = new Set(await repository.changedFiles(syncRaw ? LOCAL_FOLDERS : []));
  const blobs = changed.size > 0 ? await repository.blobs() : undefined;
  for (const path of changed) {
    const folder = folderOf(path);
    // A dropped export stays local even then: it is as the user left it, with nothing redacted.
    const isLocal = LOCAL_FOLDERS.includes(folder) && (!syncRaw || (folder === 'raw' && !isMarkdown(path)));
    if (isLocal || path === PRIVATE_FILE || !isSynced(path) || (holdsRemovals && !statFile(vaultFolder, path)))
      continue;
    const verdict = judge(vaultFolder, path, blobs?.get(path));
    if (verdict.reason) result.heldBack.push({ path, reason: verdict.reason });
    if (verdict.goes) result.files.push(path);
    if (verdict.text !== undefined) result.texts.set(path, verdict.text);
    await pace();
  }
  return result;
}
