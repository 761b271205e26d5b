import { contentHash } from '../../text/hash';
import { safeName } from '../../vault/file-name';

/** Remotes that their last two parts spell out in full. */
const SHORT_REMOTE = /^(?:github\.com\/[\w-]{1,30}|[\w-]{1,20}\.[a-z]{2,9})\/\w[\w.-]{0,35}$/;
const LONGEST_NAME = 56;
const LONGEST_PART = 24;

/** `app` for `app (acme)`. */
export const shortName = (name: string): string => name.replace(/ \([^(]*$/, '');

/**
 * `app (acme)` for `github.com/acme/app`. `/home/me/work/app` is `app (3f2c1)`, or `app (home › me › work)` beside another
 * `app`. A bare `app` would not do: two machines that each met a different one would write one file, and sync would make
 * one project of the two.
 */
export function hubNamesFor(key: string): { usual: string; spelledOut: string } {
  const parts = key
    .replace(/^([a-z]):/i, '$1')
    .split('/')
    .filter(Boolean);
  const [base = '', parent = ''] = parts.toReversed();
  if (SHORT_REMOTE.test(key)) return { usual: `${base} (${parent})`, spelledOut: `${base} (${parent})` };
  const [start, code] = [base.slice(0, LONGEST_PART), contentHash(key)];
  const whole = `${base} (${parts.slice(0, -1).join(' › ')})`;
  const fits = parts.length > 2 && whole.length <= LONGEST_NAME && safeName(whole) === whole;
  const detail = `${parent.slice(0, LONGEST_PART)} ${code.slice(0, 4)}`.trim();
  return { usual: `${start} (${code.slice(0, 5)})`, spelledOut: fits ? whole : `${start} (${detail})` };
}
