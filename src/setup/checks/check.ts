import { codeOf, messageOf } from '../../text/errors';

export interface Check {
  name: string;
  /** A warning leaves Casebook working. */
  level: 'ok' | 'warning' | 'failed';
  /** What was found; when something is wrong, also the fix. */
  detail: string;
}

export type Finding = Omit<Check, 'name'>;

export const ok = (detail: string): Finding => ({ level: 'ok', detail });
export const warning = (detail: string): Finding => ({ level: 'warning', detail });
export const failed = (detail: string): Finding => ({ level: 'failed', detail });

const SYSTEM_CAUSES: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space, and capture catches up by itself.',
  EDQUOT: 'The disk quota is used up. Free some space, and capture catches up by itself.',
  EROFS: 'The disk is read-only. Mount it for writing, and capture catches up by itself.',
  EACCES: 'Permission was refused. Give your user write access, and capture catches up by itself.',
};

/** A check that throws has found a fault, and the others still run. */
export async function check(name: string, look: () => Finding | Promise<Finding>): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    const cause = SYSTEM_CAUSES[codeOf(error) ?? ''];
    return { name, ...failed(cause ? `${cause} (${messageOf(error)})` : messageOf(error)) };
  }
}
