import { pacer } from '../machine/pace';
import { plain } from '../text/inert';
import { holdsSecret, noteHoldsSecret } from '../text/redact';
import { readFile, type VaultFolder } from '../vault/folder';
import { isMarkdown, statFile } from '../vault/listing';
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

function whyHeldBack(vaultFolder: VaultFolder, file: string): string | undefined {
  if (file.startsWith('records/')) return undefined;
  if ((statFile(vaultFolder, file)?.size ?? 0) > MAX_MEGABYTES * 2 ** 20)
    return `It is larger than ${MAX_MEGABYTES} MB.`;
  // Links only repeat the names of files, and one such as `[[Rotate the token 2|…]]` can look like a secret.
  const text =
    statFile(vaultFolder, file) && readFile(vaultFolder, file)?.replace(/\[\[Casebook\/[^\]\n]{1,600}\]\]/g, '');
  const holds = LOCAL_FOLDERS.includes(file.toLowerCase().split('/')[0] ?? '') ? holdsSecret : noteHoldsSecret;
  return text && holds(plain(text)) ? 'It holds a secret. Take that out, and sync again.' : undefined;
}

/** What the next commit adds, changes or removes. */
export async function outgoing(vaultFolder: VaultFolder, repository: Repository): Promise<Outgoing> {
  const { syncRaw } = vaultFolder.machine.config;
  const result: Outgoing = { files: [], heldBack: [] };
  const pace = pacer();
  for (const path of new Set(await repository.changedFiles(syncRaw ? LOCAL_FOLDERS : []))) {
    const [folder = ''] = path.toLowerCase().split('/');
    // A dropped export stays local even then: it is as the user left it, with nothing redacted.
    const isLocal = LOCAL_FOLDERS.includes(folder) && (!syncRaw || (folder === 'raw' && !isMarkdown(path)));
    if (isLocal || !isSynced(path)) continue;
    const reason = whyHeldBack(vaultFolder, path);
    if (reason) result.heldBack.push({ path, reason });
    else result.files.push(path);
    await pace();
  }
  return result;
}
