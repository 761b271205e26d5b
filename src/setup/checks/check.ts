import { codeOf, messageOf, valuesOf, type Values } from '../../text/errors';

export interface CheckResult {
  /** A warning leaves Casebook working. */
  level: 'ok' | 'warning' | 'failed';
  /** Says which result this is. It never changes, so a program can act on it or translate it. */
  code: string;
  /** The paths, versions and counts that `detail` names. */
  values: Values;
  /** What was found, in English. When something is wrong, also the fix. */
  detail: string;
}

export interface Check extends CheckResult {
  name: string;
}

const resultAt =
  (level: CheckResult['level']) =>
  (code: string, detail: string, values: CheckResult['values'] = {}): CheckResult => ({ level, code, values, detail });

export const ok = resultAt('ok');
export const warning = resultAt('warning');
export const failed = resultAt('failed');

const SYSTEM_CAUSES: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space, and capture catches up by itself.',
  EDQUOT: 'The disk quota is used up. Free some space, and capture catches up by itself.',
  EROFS: 'The disk is read-only. Mount it for writing, and capture catches up by itself.',
  EACCES: 'Permission was refused. Give your user write access, and capture catches up by itself.',
};

/** A check that throws has failed, with the error's code. The other checks still run. */
export async function check(name: string, run: () => CheckResult | Promise<CheckResult>): Promise<Check> {
  try {
    return { name, ...(await run()) };
  } catch (error) {
    const [code, message] = [codeOf(error) ?? 'error', messageOf(error)];
    const cause = SYSTEM_CAUSES[code];
    return { name, ...failed(code, cause ? `${cause} (${message})` : message, { ...valuesOf(error), message }) };
  }
}
