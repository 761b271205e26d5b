// A guard for `zorp test` must let `zorp test --serial` through, when a lesson gives that as the way that works.
import type { IndexedLesson } from '../note-index';
import { matchesAvoid } from './match';
import type { Shell } from './shell-words';

const CLAUSE_END = /(?<=[.!?;。])\s+/;
/** What warns against the command that follows it. */
const WARNS =
  /\b(?:not|never|avoid|instead of|rather than|replace|drop|remove|without|\w+n['’]t)\b(?![^]*\b(?:with|use|run)\b\W*$)|\b(?:not|never|\w+n['’]t) (?:use|run)\W*$/i;
const WARNS_AFTER = /^\s*(?:[을를은는] ?)?(?:대신|말고)|^\s*(?:also |still )?(?:fails|hangs|breaks)\b/i;
const RECOMMENDS = /\b(?:use|run|call|try|with|instead|works)\b|사용|실행/i;

/** The commands that a lesson tells Claude to run, as code or as the guarded words followed by options. */
function recommendedIn({ summary: { heading, fix, details } }: IndexedLesson, avoid: string): string[] {
  const words = avoid.replace(/[^\w\s]/g, '\\$&');
  const command = new RegExp(`\`([^\`]+)\`|(?<![\\w-])((?:[A-Z_]+=\\S+ )*${words}(?: -[\\w=:/-]+)*)`, 'g');
  return [heading, ...fix.split(CLAUSE_END)].flatMap((clause) => {
    // In a note with sections, the fix stands apart from what went wrong.
    if ((details.length === 0 || clause === heading) && !RECOMMENDS.test(clause)) return [];
    return [...clause.matchAll(command)].flatMap(({ 0: whole, 1: code, 2: plain = '', index }) => {
      const isWarning = WARNS.test(clause.slice(0, index)) || WARNS_AFTER.test(clause.slice(index + whole.length));
      return isWarning ? [] : (code ?? plain).replace(/\s(?:[<[…]|\.{3}).*/, '');
    });
  });
}

/** The longer forms of a guarded command that these lessons recommend. */
export const fixForms = (lessons: IndexedLesson[], avoid: string, shell: Shell): string[] =>
  lessons
    .filter(({ unconfirmed }) => !unconfirmed)
    .flatMap((lesson) => recommendedIn(lesson, avoid))
    .filter((form) => matchesAvoid(form, avoid, shell) && !matchesAvoid(avoid, form, shell));
