// Decides whether a command is stopped: by a guard, or to hand over a lesson that must come before it.
import { showsFailure } from '../../capture/slice/failure';
import { contentHash } from '../../text/hash';
import type { CallResult, ShellCall } from '../events';
import { findLessons } from '../find-lessons';
import { identityOf } from '../index/format';
import type { IndexedLesson } from '../note-index';
import { count, untold, type RecallTarget } from '../session/deliver';
import { EVENT_BUDGET, frame, type Injection } from '../session/injection';
import { noteInSession, recallSession } from '../session/session-log';
import { fixForms } from './fix-forms';
import { folderOf, inProject, isSamePackage } from './folders';
import { matchesAvoid, matchPrefix, runsOf, takesAction, type Run } from './match';
import { hasStoodDown, noteOutcome, noteOverride } from './overrides';
import type { Shell } from './shell-words';

const VERDICTS = {
  guard:
    'Casebook stopped this command, because it has failed before. If the lesson does not apply, run the very same command again and it will go through.\n',
  action:
    'Casebook held this command once, so that you read these lessons before it runs. If it already follows them, run the very same command again and it will go through.\n',
};
/** How many of the lessons that mention a guarded command are read for a form of it that works. */
const FIX_CANDIDATES = 20;

async function applies(
  session: RecallTarget,
  guard: IndexedLesson,
  { shell, cwd }: ShellCall,
  runs: Run[],
): Promise<boolean> {
  const { vaultFolder, refresher, place } = session;
  if (hasStoodDown(vaultFolder.machine, guard)) return false;
  function isWhereItFailed(run: Run): boolean {
    if (guard.avoidIn.length === 0 || guard.project === undefined) return true;
    const folder = folderOf(run, inProject(cwd || place.root, place), place);
    return folder === undefined || guard.avoidIn.some((failedIn) => isSamePackage(folder, failedIn, place.root));
  }

  for (const avoid of guard.avoid) {
    const guarded = matchPrefix(runs, avoid, shell).filter(isWhereItFailed);
    if (guarded.length === 0) continue;
    const others = await findLessons(vaultFolder, refresher, (index) => index.search(avoid, place, FIX_CANDIDATES));
    // Only the user's rule itself can make an exception to it.
    const forms = fixForms(guard.kind === 'feedback' ? [guard] : [guard, ...(others ?? [])], avoid, shell);
    const fixed = new Set(forms.flatMap((form) => matchPrefix(runs, form, shell)).map(({ position }) => position));
    if (guarded.some(({ position }) => !fixed.has(position))) return true;
  }
  return false;
}

/** Whether the runs take a lesson's action, other than in the very form that it asks for. */
const mustPrecede = (lesson: IndexedLesson, runs: Run[], shell: Shell): boolean =>
  lesson.before.some(
    (prefix) =>
      takesAction(runs, prefix, shell) &&
      (lesson.kind === 'procedure' ||
        !fixForms([lesson], prefix, shell).some((form) => takesAction(runs, form, shell))),
  );

/** The reason for stopping a call. Each call is stopped once at most, so a wrong guard costs one step. */
export async function stop(
  session: RecallTarget,
  call: ShellCall,
  candidates: IndexedLesson[],
): Promise<Injection | undefined> {
  const runs = runsOf(call.command, call.shell);
  const guards: IndexedLesson[] = [];
  for (const lesson of candidates) if (await applies(session, lesson, call, runs)) guards.push(lesson);
  // What a hook adds before a call reaches Claude only with the result, so the call has to wait.
  const { guard: due = [] } = untold(session, {
    guard: candidates.filter((lesson) => !guards.includes(lesson) && mustPrecede(lesson, runs, call.shell)),
  });
  if (guards.length + due.length === 0) return undefined;

  const { machine } = session.vaultFolder;
  // Only a hash is kept, since a command may hold a secret.
  const hash = contentHash(call.command.trim());
  if (recallSession(machine, session).stopped.has(hash)) {
    for (const guard of guards) noteOverride(session, guard, call.command);
    return undefined;
  }

  const verdict = guards.length > 0 ? VERDICTS.guard : VERDICTS.action;
  const { text, lessons } = frame([...guards, ...due], EVENT_BUDGET - verdict.length);
  noteInSession(machine, session, { event: 'stopped', call: hash });
  // A lesson that was delivered by its title alone must not stop the next command too.
  noteInSession(machine, session, {
    event: 'delivered',
    moment: 'guard',
    ids: [...new Set([...lessons, ...due])].map(identityOf),
  });
  count(session, 'stopped', 'guard', lessons);
  return { text: verdict + text, lessons };
}

/** Lets the guards learn from a command that ran. Gives those whose trap it hit. `recalled` came with its output. */
export async function learnFrom(
  session: RecallTarget,
  { shellCall, output, failed }: CallResult,
  candidates: IndexedLesson[],
  recalled: IndexedLesson[],
): Promise<IndexedLesson[]> {
  if (!shellCall) return [];
  const { command, shell } = shellCall;
  const guards = candidates.filter(({ avoid }) => avoid.some((prefix) => matchesAvoid(command, prefix, shell)));
  for (const guard of guards) {
    const worked = !failed && !showsFailure(command, output) && !recalled.some(({ id }) => id === guard.id);
    await noteOutcome(session, guard, command, worked);
  }
  return failed ? guards : [];
}
