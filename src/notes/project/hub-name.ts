import { contentHash } from '../../text/hash';
import { safeName } from '../../vault/file-name';

/** Remotes that their last two parts spell out in full. */
const SHORT_REMOTE = /^(?:github\.com\/[\w-]{1,30}|[\w-]{1,20}\.[a-z]{2,9})\/\w[\w.-]{0,35}$/;
const LONGEST_NAME = 56;
const LONGEST_PART = 24;

/**
 * `app (acme)` for `github.com/acme/app`, and `app (home › me › work)` for `/home/me/work/app`. No two keys get one name:
 * two machines that each met a different `app` would write one file, and sync would make one project of the two. So a key
 * that a name cannot spell out gets a code.
 */
export function hubNameFor(key: string): string {
  const parts = key
    .replace(/^([a-z]):/i, '$1')
    .split('/')
    .filter(Boolean);
  const [base = '', parent = ''] = parts.toReversed();
  if (SHORT_REMOTE.test(key)) return `${base} (${parent})`;
  const spelled = `${base} (${parts.slice(0, -1).join(' › ')})`;
  if (parts.length > 2 && spelled.length <= LONGEST_NAME && safeName(spelled) === spelled) return spelled;
  const detail = `${parent.slice(0, LONGEST_PART)} ${contentHash(key).slice(0, 4)}`.trim();
  return `${base.slice(0, LONGEST_PART)} (${detail})`;
}
