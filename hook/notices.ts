// What the user is told at the start of a session, and how often.
import { noteLookedUp } from '../src/chat/recent-prompts';
import { readJson, writeJson } from '../src/machine/files';
import { statePath, type Machine } from '../src/machine/machine';
import { listProblems, reportProblem } from '../src/machine/problems';
import { takeNews, waitingCount, waitingLine } from '../src/notes/news';
import { quickHash } from '../src/notes/quick-hash';
import { serverAdvice } from '../src/agents/claude-code/plugin';
import { localDay } from '../src/text/dates';
import { messageOf } from '../src/text/errors';
import { redact } from '../src/text/redact';
import { clip, oneLine } from '../src/text/shorten';
import { NOT_CONNECTED, type VaultFolder } from '../src/vault/folder';
import type { HookOutput } from './protocol';

type Home = Pick<Machine, 'home'>;

const MESSAGE_LIMIT = 400;

/** True the first time that a topic comes up on an occasion, such as a day. */
export function isFirst(machine: Home, topic: string, occasion: string): boolean {
  const file = statePath(machine, 'told', `${topic}.json`);
  if (readJson(file) === occasion) return false;
  writeJson(file, occasion);
  return true;
}

export const notConnected = (machine: Home): HookOutput | undefined =>
  isFirst(machine, 'not-connected', 'ever') ? { systemMessage: `Casebook: ${NOT_CONNECTED}` } : undefined;

export function noServer(machine: Machine): HookOutput | undefined {
  if (!isFirst(machine, 'no-server', localDay())) return undefined;
  const cause = 'This session has no Casebook server, so its hooks fail and nothing is recalled. It is still captured.';
  return { systemMessage: `Casebook: ${cause} ${serverAdvice(machine)}` };
}

/** What was learned since the user was last told. Without that, how many lessons wait, once a day. */
export function newsAtStart(vaultFolder: VaultFolder, project: string, session: string): string | undefined {
  const waiting = waitingCount(vaultFolder.machine, project);
  const isDue = waiting > 0 && isFirst(vaultFolder.machine, `waiting-${quickHash(project)}`, localDay());
  const news = takeNews(vaultFolder, project, (ids) => noteLookedUp(vaultFolder.machine, session, ids));
  return news ?? (isDue ? `Casebook: ${waitingLine(waiting)}` : undefined);
}

/** Each standing problem, once a day. */
export const dailyNotices = (machine: Home): string[] =>
  listProblems(machine)
    .filter(({ area }) => isFirst(machine, area, localDay()))
    .map(({ message }) => `Casebook: ${clip(message, MESSAGE_LIMIT)}`);

export function failureOutput(machine: Home, event: string, error: unknown): HookOutput | undefined {
  // A syntax error quotes the input, which may be private.
  const cause = error instanceof SyntaxError ? 'Its input was not JSON.' : oneLine(redact(messageOf(error)));
  const message = clip(`The ${event === 'input' ? '' : `${event} `}hook failed. ${cause}`, MESSAGE_LIMIT);
  try {
    reportProblem(machine, event === 'input' ? 'hook' : `hook-${event}`, message);
    const notices = event === 'SessionStart' ? dailyNotices(machine) : [];
    return notices.length > 0 ? { systemMessage: notices.join('\n') } : undefined;
  } catch {
    // On a full disk the problem cannot be recorded, so it is shown at once.
    return event === 'SessionStart' ? { systemMessage: `Casebook: ${message}` } : undefined;
  }
}
