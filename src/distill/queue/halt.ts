import fs from 'node:fs';
import { readJson, writeJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';
import { clearProblem, reportProblem } from '../../machine/problems';
import { isMissingSecret, ModelError, type FailureKind } from '../../models/failure';
import { localDay } from '../../text/dates';
import { codeOf, messageOf } from '../../text/errors';
import { contentHash } from '../../text/hash';
import { redact } from '../../text/redact';
import { LONGEST_WAIT_MS } from './due';

/** Why a run ended with sources still in the queue. */
export interface Stop {
  /** A `FailureKind`, or the code of some other error. */
  reason: string;
  message: string;
  /** With `cap`: it is a backfill's own budget that is spent, and not the day's. */
  isBackfillBudget?: boolean;
}

export const stopFor = (error: unknown): Stop => ({
  reason: codeOf(error) ?? 'error',
  message: redact(messageOf(error)),
});

/** The last stop. Until its wait is over, only the user can start a call. */
interface Halt extends Stop {
  at: number;
  waitMs: number;
  /** Hashes of the settings and the key at the time. Changing either may fix the failure. */
  settings: string;
  key: string;
}

const MINUTE_MS = 60_000;
const FIRST_WAIT_MS: Record<string, number | undefined> = {
  // Checking these again costs no request.
  cap: 0,
  'no-key': 0,
  'no-credential': 0,
  'no-login-token': 0,
  'usage-limit': 30 * MINUTE_MS,
} satisfies Partial<Record<FailureKind, number>>;

const haltFile = (machine: Machine): string => statePath(machine, 'queue', 'halt.json');
const settingsOf = ({ config }: Machine): string => contentHash(JSON.stringify({ ...config, keyFingerprint: '' }));

/** Kept after the halt ends: a key counts as rejected until a call with it succeeds. */
const rejectionFile = (machine: Machine): string => statePath(machine, 'queue', 'rejected-key.json');
const credentialOf = ({ config }: Machine, key: string): string => contentHash(`${config.endpoint}\n${key}`);

export const forgetRejectedKey = (machine: Machine): void => fs.rmSync(rejectionFile(machine), { force: true });

export function lastHalt(machine: Machine): Halt | undefined {
  const halt = readJson<Halt | null>(haltFile(machine));
  if (halt?.settings !== settingsOf(machine)) return undefined;
  return halt.reason === 'cap' && localDay(new Date(halt.at)) !== localDay() ? undefined : halt;
}

/** A halt that lies in the future was dated by a clock that has since been put back, and holds nothing up. */
export function activeHalt(machine: Machine, key = ''): Stop | undefined {
  const halt = lastHalt(machine);
  if (halt?.key !== contentHash(key)) return undefined;
  const waited = Date.now() - halt.at;
  return waited >= 0 && waited < halt.waitMs ? { reason: halt.reason, message: halt.message } : undefined;
}

/** Why the last call with this key failed, unless the settings or the key have changed since. */
export function lastFailure(machine: Machine, key: string | undefined): Stop | undefined {
  if (key && readJson(rejectionFile(machine)) === credentialOf(machine, key)) return stopFor(new ModelError('bad-key'));
  const halt = lastHalt(machine);
  if (!halt || isMissingSecret(halt.reason)) return undefined;
  const isOtherKey = key && halt.reason !== 'cap' && halt.key !== contentHash(key);
  return isOtherKey ? undefined : { reason: halt.reason, message: halt.message };
}

/** Each stop in a row doubles the wait, up to an hour. */
export function haltQueue(
  machine: Machine,
  { reason, message }: Stop,
  { key = '', retryAfterMs = 0 }: { key?: string; retryAfterMs?: number },
): void {
  const earlier = lastHalt(machine);
  const backoff = earlier?.reason === reason ? earlier.waitMs * 2 : (FIRST_WAIT_MS[reason] ?? MINUTE_MS);
  const waitMs = Math.min(Math.max(backoff, retryAfterMs), LONGEST_WAIT_MS);
  const halt: Halt = { reason, message, at: Date.now(), waitMs, settings: settingsOf(machine), key: contentHash(key) };
  writeJson(haltFile(machine), halt);
  if (reason === 'bad-key') writeJson(rejectionFile(machine), credentialOf(machine, key));
  if (waitMs > 0) reportProblem(machine, 'distill', message, reason);
}

export function liftHalt(machine: Machine): void {
  fs.rmSync(haltFile(machine), { force: true });
  clearProblem(machine, 'distill');
}
