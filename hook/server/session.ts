import { setTimeout } from 'node:timers';
import { setImmediate as nextTask } from 'node:timers/promises';
import { readPending } from '../../src/capture/pending';
import type { Agent } from '../../src/machine/agents';
import { parseJson } from '../../src/machine/files';
import { isDisabled, openMachine, type Env } from '../../src/machine/machine';
import { noteInSession } from '../../src/recall/session/session-log';
import { RefreshScheduler } from '../../src/refresh/scheduler';
import { CasebookError } from '../../src/text/errors';
import { stringOf, type Fields } from '../../src/text/fields';
import { assertPresent, openVaultFolder, type VaultFolder } from '../../src/vault/folder';
import { dispatch } from '../dispatch';
import type { Host } from '../host';
import { markSession } from '../open-session';
import type { HookInput, HookOutput } from '../protocol';
import { refreshInChild } from '../refresh-in-child';
import { runSibling } from './siblings';
import { warmUp } from './warm-up';
import { NoteWatcher } from './watcher';

/** An editor saves every few seconds while someone types. An event that comes sooner refreshes at once. */
const REFRESH_DELAY_MS = 5000;

/** A turn can run for an hour. Its traps should reach other sessions within five minutes, the model's time included. */
const CHECK_DELAY_MS = 2 * 60_000;

/** An `mcp_tool` hook sends every field as text: structures as JSON, and absent ones empty. */
function revived(fields: Record<string, unknown>): HookInput {
  const present = Object.entries(fields).filter(([, value]) => value !== '');
  const isJson = (name: string, value: unknown): value is string =>
    /^tool_(input|calls)$/.test(name) && typeof value === 'string';
  return Object.fromEntries(
    present.map(([name, value]) => [name, isJson(name, value) ? parseJson(value) : value]),
  ) as never;
}

/** The session that started this server. */
export class ServedSession implements Host {
  /** Follows `/clear`, which starts a new session and keeps the server. */
  latest: Pick<HookInput, 'session_id' | 'transcript_path' | 'cwd'>;
  /** A refresh that a tool has begun in this process. */
  finishing?: Promise<void>;
  private watching?: { root: string; watcher: NoteWatcher; scheduler: RefreshScheduler };
  private nextCheck?: NodeJS.Timeout;

  constructor(
    readonly env: Env,
    readonly agent: Agent = 'claude-code',
    private readonly checkDelayMs = CHECK_DELAY_MS,
  ) {
    this.latest = { session_id: env.CLAUDE_CODE_SESSION_ID ?? '', transcript_path: '', cwd: process.cwd() };
  }

  get folder(): string {
    return this.env.CLAUDE_PROJECT_DIR || this.latest.cwd;
  }

  /** Codex sends its hooks elsewhere, and names the session with each call of a tool instead. */
  follow(meta: Fields = {}): void {
    const id = this.agent === 'codex' ? stringOf(meta.sessionId ?? meta.threadId) : '';
    if (!id) return;
    const { transcript = '', cwd = process.cwd() } = readPending(openMachine(this.env), id) ?? {};
    this.latest = { session_id: id, transcript_path: transcript, cwd };
  }

  /** The configuration is read for each call, so a new setting or vault needs no restart. */
  vaultFolder(): VaultFolder {
    if (isDisabled(this.env)) throw new CasebookError('disabled', 'CASEBOOK_DISABLE=1 is set for this session.');
    const vaultFolder = openVaultFolder(openMachine(this.env));
    assertPresent(vaultFolder);
    return vaultFolder;
  }

  start(): void {
    try {
      const vaultFolder = this.vaultFolder();
      if (this.latest.session_id)
        noteInSession(vaultFolder.machine, { session: this.latest.session_id }, { event: 'served' });
      this.refresher(vaultFolder);
      // An event would meet the same error, and record it.
      warmUp(vaultFolder, this.folder).catch(() => undefined);
    } catch {
      // The start hook gets the same error, and reports it to the user.
    }
  }

  readonly refresher = (vaultFolder: VaultFolder): RefreshScheduler => {
    const { root } = vaultFolder;
    if (this.watching?.root === root && !this.watching.watcher.isReplaced) return this.watching.scheduler;
    this.close();
    const scheduler = new RefreshScheduler(async () => {
      await this.finishing;
      await refreshInChild(vaultFolder);
    }, REFRESH_DELAY_MS);
    this.watching = { root, scheduler, watcher: new NoteWatcher(vaultFolder, () => scheduler.markDirty()) };
    // Notes may have been edited while no session was watching.
    scheduler.markDirty(0);
    return scheduler;
  };

  readonly delegate = async (input: HookInput): Promise<HookOutput | undefined> =>
    parseJson(await runSibling('hook', [], { env: this.env, stdin: JSON.stringify(input) }));

  async answer(fields: Record<string, unknown>): Promise<HookOutput | undefined> {
    const input = revived(fields);
    const { session_id, transcript_path, cwd } = { ...this.latest, ...input };
    this.latest = { session_id, transcript_path, cwd };
    if (input.hook_event_name === 'PostToolBatch') this.nextCheck ??= setTimeout(this.check, this.checkDelayMs).unref();
    // Lets the watcher report an edit that was made just before this event.
    await nextTask();
    return dispatch(this, () => input);
  }

  private readonly check = (): void => {
    this.nextCheck = undefined;
    const { session_id: sessionId, transcript_path: transcript } = this.latest;
    const mark = async (): Promise<void> =>
      markSession(this.vaultFolder().machine, { sessionId, transcript, cwd: this.folder, check: true });
    // Stop and the end of the session mark it again, and report what is wrong.
    if (transcript) mark().catch(() => undefined);
  };

  close(): void {
    this.watching?.watcher.close();
    this.watching?.scheduler.cancel();
  }
}
