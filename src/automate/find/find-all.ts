import { readRepeats, type Activity } from '../../machine/activity';
import { appliesIn } from '../../notes/projects';
import { matchesAvoid } from '../../recall/guard/match';
import { DAY_MS, localDay } from '../../text/dates';
import type { VaultFolder } from '../../vault/folder';
import type { Episode } from '../episodes';
import type { Suggestion } from '../suggestion';
import { findBrokenLessons, type Notes } from './broken-lessons';
import { findChecksAfterEdits } from './checks-after-edits';
import { findFailingCommands } from './failing-commands';
import { findRepeatedRequests } from './repeated-requests';

/** A lesson that has not been broken for this long has sunk in. */
const REPEAT_DAYS = 60;

/** Gives at least the lessons that were broken, and those that may stop a failing command already. */
export type OpenNotes = (failing: Suggestion[], repeats: Activity[]) => Notes | Promise<Notes>;

/** Guards and reminders, the suggestions that the notes have a say in. */
async function findTraps(vaultFolder: VaultFolder, episodes: Episode[], openNotes: OpenNotes): Promise<Suggestion[]> {
  const since = localDay(new Date(Date.now() - REPEAT_DAYS * DAY_MS));
  const repeats = [...readRepeats(vaultFolder.machine, since)];
  const failing = await findFailingCommands(episodes);
  if (failing.length === 0 && repeats.length === 0) return [];

  const notes = await openNotes(failing, repeats);
  const guards = notes.lessons.filter(({ avoid, status }) => avoid.length > 0 && /active|rejected/.test(status));
  const isGuarded = ({ recipe, project }: Suggestion): boolean =>
    recipe.kind === 'guard' &&
    guards.some(
      (guard) =>
        appliesIn(notes.projects, guard, project?.key) &&
        guard.avoid.some((avoid) => matchesAvoid(recipe.avoid, avoid)),
    );
  return [...failing, ...(await findBrokenLessons(notes, repeats, episodes))].filter((trap) => !isGuarded(trap));
}

/** Every kind of suggestion, weak ones included. `episodes` are in order of time. */
export const findAll = async (
  vaultFolder: VaultFolder,
  episodes: Episode[],
  openNotes: OpenNotes,
): Promise<Suggestion[]> => [
  ...(await findRepeatedRequests(episodes)),
  ...(await findChecksAfterEdits(episodes)),
  ...(await findTraps(vaultFolder, episodes, openNotes)),
];
