import { duePending } from '../src/capture/pending';
import { isQueueDue } from '../src/distill/queue/due';
import { lastSessionLine } from '../src/history/last-session';
import type { Machine } from '../src/machine/machine';
import { clearProblem, reportProblem } from '../src/machine/problems';
import { noticeFolder } from '../src/notes/project/folders';
import { placeOf } from '../src/recall/place';
import { forgetOldSessions, noteInSession, rememberLatestSession } from '../src/recall/session/session-log';
import { versionMismatch } from '../src/setup/obsidian-plugin';
import { localDay } from '../src/text/dates';
import { assertPresent, openVaultFolder } from '../src/vault/folder';
import type { Handler } from './host';
import { dailyNotices, isFirst, newsAtStart } from './notices';
import { withLines, type HookOutput } from './protocol';

/** Starts a runner for sessions that a crash left uncaptured, for a retry that is due, and once a day for the rest of the queue. */
async function startRunnerIfDue(machine: Machine): Promise<void> {
  const isNewDay = isFirst(machine, 'day', localDay());
  if (isNewDay) forgetOldSessions(machine);
  if (isNewDay || isQueueDue(machine) || duePending(machine).length > 0)
    (await import('../src/setup/start-command')).startRunner(machine);
}

function withContext(output: HookOutput | undefined, line: string | undefined): HookOutput | undefined {
  if (!line) return output;
  const additionalContext = [output?.hookSpecificOutput?.additionalContext, line].filter(Boolean).join('\n');
  return { ...output, hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } };
}

export const onSessionStart: Handler = async (machine, input, host) => {
  const vaultFolder = openVaultFolder(machine);
  const session = { session: input.session_id };
  assertPresent(vaultFolder);
  if (input.source === 'compact') noteInSession(machine, session, { event: 'compacted' });
  // Only Claude Code's hooks need the server, so only its sessions are checked for one.
  if (input.source === 'startup' && input.agent === 'claude-code') rememberLatestSession(machine, input.session_id);
  await startRunnerIfDue(machine);
  // What another machine has learned arrives while the user types the first prompt.
  if (machine.config.remote && input.source !== 'compact') {
    void (await import('../src/setup/start-command')).startDetached(machine, ['sync']);
  }
  if (machine.config.embeddings) (await import('./embeddings')).warmUp(machine);
  const place = placeOf(machine, input.folder);
  await noticeFolder(vaultFolder, place);

  const mismatch = versionMismatch(machine.config.vault);
  if (mismatch) reportProblem(machine, 'version', mismatch);
  else clearProblem(machine, 'version');
  for (const area of ['hook', 'hook-SessionStart']) clearProblem(machine, area);

  const recalled = await (await import('./recall-events')).onStart(machine, input, host);
  const isFresh = input.source === 'startup' || input.source === 'clear';
  const output = withContext(recalled, isFresh ? lastSessionLine(vaultFolder, place, input.session_id) : undefined);
  const news = input.isAttended ? newsAtStart(vaultFolder, place.key, input.session_id) : undefined;
  return withLines(output, news, ...dailyNotices(machine));
};
