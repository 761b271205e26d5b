import { withoutPrivate } from '../src/capture/privacy/private';
import { fenceImports } from '../src/notes/digest/fence-imports';
import { readFile, type VaultFolder } from '../src/vault/folder';
import type { HookEvent, HookOutput } from './protocol';

const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PostToolBatch'];

/** Longer than for any other refresh, because going on means a leak. Claude Code gives a prompt's hook 30 seconds. */
const PATIENCE_MS = 25_000;

const isUnsafe = (text = ''): boolean =>
  withoutPrivate(text) !== text || (text.includes('@') && fenceImports(text) !== text);

const hasUnsafeDigest = (vaultFolder: VaultFolder): boolean =>
  ['gotchas.md', 'knowledge.md'].some((digest) => isUnsafe(readFile(vaultFolder, digest)));

const SEND_AGAIN: HookOutput = {
  decision: 'block',
  reason: 'Casebook has taken private text or an @path out of a digest. Send your prompt again.',
  hookSpecificOutput: { hookEventName: 'UserPromptSubmit', suppressOriginalPrompt: true },
};

/**
 * If `<private>` text or an `@path` has been typed into an imported digest, waits for the refresh that deals with it.
 * Claude Code reads the digests after the hooks of a start or of a batch of tools. For a prompt it has read what changed
 * in them already, so that prompt is stopped, and what was read is dropped with it.
 */
export async function secureDigests(
  vaultFolder: VaultFolder,
  { hook_event_name: event, agent }: HookEvent,
): Promise<HookOutput | undefined> {
  if (agent !== 'claude-code' || !EVENTS.includes(event) || !hasUnsafeDigest(vaultFolder)) return undefined;
  const { refreshInChild } = await import('./refresh-in-child');
  const { setTimeout: sleep } = await import('node:timers/promises');
  await Promise.race([refreshInChild(vaultFolder), sleep(PATIENCE_MS)]);
  // A digest that cannot be written would stop every prompt. `status` reports that.
  return event === 'UserPromptSubmit' && !hasUnsafeDigest(vaultFolder) ? SEND_AGAIN : undefined;
}
