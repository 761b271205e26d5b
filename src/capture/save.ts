import type { Machine } from '../machine/machine';
import { pacer } from '../machine/pace';
import { locateProject } from '../machine/project-key';
import { CasebookError } from '../text/errors';
import { counted } from '../text/shorten';
import { FOLDER, openVaultFolder, readFile } from '../vault/folder';
import { withProperties } from '../vault/frontmatter';
import type { WritableVaultFolder } from '../vault/writer';
import { captureTranscript, NOTHING_NEW } from './capture';
import { slicesOfSession } from './captured';
import { listPending, readPending, type Session } from './pending';
import { EXCLUDED, MEMORY_RUN, OPTED_OUT, PAUSED, refusal } from './privacy/consent';
import { readOptOuts, type OptOuts } from './privacy/opt-outs';
import { sizeOf } from './privacy/session-marks';
import { condenseProse } from './slice/condense';
import { titleOf } from './slice/format';
import { formatOf } from './transcript/formats';
import { awaitFinalReply } from './transcript/lag';
import { listTranscripts } from './transcript/listing';
import { TranscriptReader } from './transcript/reader';

const SESSIONS_OFFERED = 10;
const NOTHING_YET = 'Nothing was saved: the session holds no conversation yet.';

export type NotSaved = 'paused' | 'excluded' | 'opted-out' | 'nothing-to-save';

const NOT_SAVED = new Map<string | undefined, NotSaved>([
  [PAUSED, 'paused'],
  [EXCLUDED, 'excluded'],
  [OPTED_OUT, 'opted-out'],
]);

const codeFor = (reason: string | undefined): NotSaved => NOT_SAVED.get(reason) ?? 'nothing-to-save';

export interface RecentSession extends Session {
  /** The start of its first prompt. */
  title: string;
  modified: number;
  /** Why it may not be captured. Such a session has no title. */
  refused?: NotSaved;
}

export interface Saved {
  slices: string[];
  /** For the user: where the slices are, or why there are none. */
  message: string;
  /** The session had been captured already, and may have been distilled. */
  wasCaptured?: boolean;
  /** Set when there are none. */
  code?: NotSaved;
}

const sessionIdOf = (transcript: string): string => formatOf(transcript).sessionIdOf(transcript);

function describe(transcript: string, optOuts: OptOuts): Omit<RecentSession, 'modified'> | undefined {
  const reader = new TranscriptReader(transcript, optOuts);
  for (const event of reader.events()) {
    if (event.type !== 'prompt' && event.type !== 'reply') continue;
    const title = titleOf(condenseProse('user', event.text));
    return { sessionId: event.sessionId, transcript, cwd: reader.root, title };
  }
  if (!reader.skipped || reader.skipped === MEMORY_RUN) return undefined;
  const sessionId = sessionIdOf(transcript);
  return { sessionId, transcript, cwd: reader.root, title: '', refused: codeFor(reader.skipped) };
}

/**
 * The latest sessions, newest first; with `cwd`, only those of that folder's project. The very latest is there even if
 * it may not be captured, so that an older one never passes for the current one.
 */
export async function recentSessions(machine: Machine, cwd?: string): Promise<RecentSession[]> {
  const pace = pacer();
  const optOuts = await readOptOuts(openVaultFolder(machine));
  const keyOf = (folder: string): string => locateProject(folder, machine.userHome).key;
  const wanted = cwd && keyOf(cwd);
  const sessions: RecentSession[] = [];
  for (const { path: transcript, modified } of await listTranscripts(machine)) {
    const session = describe(transcript, optOuts);
    const isOffered = session && (!session.refused || sessions.length === 0);
    if (isOffered && (!wanted || keyOf(session.cwd) === wanted)) sessions.push({ ...session, modified });
    if (sessions.length === SESSIONS_OFFERED) break;
    await pace();
  }
  return sessions;
}

async function findSession(machine: Machine, { sessionId, transcript, cwd }: Partial<Session>): Promise<Session> {
  if (transcript) return { sessionId: sessionId ?? sessionIdOf(transcript), transcript, cwd: cwd ?? '' };
  if (sessionId) {
    const files = (await listTranscripts(machine)).map(({ path }) => ({ transcript: path }));
    const found = readPending(machine, sessionId) ?? files.find((file) => sessionIdOf(file.transcript) === sessionId);
    if (found) return { sessionId, cwd: cwd ?? '', ...found };
    throw new CasebookError(
      'no-session',
      `No transcript of session ${sessionId} was found under ${[machine.claudeDir, machine.config.codexDir].filter(Boolean).join(' or ')}.`,
    );
  }
  const [latest = listPending(machine).find((pending) => pending.cwd === cwd)] = await recentSessions(machine, cwd);
  if (latest) return latest;
  throw new CasebookError(
    'no-session',
    `No session that may be captured was found${cwd ? ` for ${cwd}` : ''}. Save from the folder where the session runs.`,
  );
}

/** The session was captured before the user asked, and its last slice may have been skipped as trivial. */
async function promoteLastSlice(vaultFolder: WritableVaultFolder, sessionId: string): Promise<string[]> {
  const slice = slicesOfSession(vaultFolder, sessionId).at(-1);
  if (slice === undefined || readFile(vaultFolder, slice) === undefined) return [];
  await vaultFolder.writer.update(slice, (text) => text && withProperties(text, { arrival: 'saved' }));
  return [slice];
}

/** Captures a session now, marked so that it goes first and skips the heuristic and triage. By default, the latest. */
export async function saveSession(vaultFolder: WritableVaultFolder, which: Partial<Session> = {}): Promise<Saved> {
  const { sessionId, transcript, cwd } = await findSession(vaultFolder.machine, which);
  const refused = refusal(vaultFolder.machine, { sessionId, cwd });
  if (refused) return { slices: [], code: codeFor(refused), message: `Nothing was saved. ${refused}` };

  await awaitFinalReply(transcript, readPending(vaultFolder.machine, sessionId));
  const result = await captureTranscript(vaultFolder, transcript, { arrival: 'saved' });
  const wasCaptured = result.skipped === NOTHING_NEW;
  const slices = wasCaptured ? await promoteLastSlice(vaultFolder, sessionId) : result.slices;
  const earlier = slices.length > 1 ? `, and ${counted(slices.length - 1, 'slice')} before it` : '';
  if (slices.length > 0) return { slices, wasCaptured, message: `Saved to ${FOLDER}/${slices.at(-1)}${earlier}` };
  return {
    slices,
    code: codeFor(result.skipped),
    message: sizeOf(transcript) > 0 ? `Nothing was saved. ${result.skipped}` : NOTHING_YET,
  };
}
