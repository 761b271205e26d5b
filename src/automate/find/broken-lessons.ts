import path from 'node:path';
import { signatureOf } from '../../history/meetings';
import type { Activity } from '../../machine/activity';
import type { Lesson } from '../../notes/lesson';
import type { NoteStore } from '../../notes/note-store';
import { appliesIn } from '../../notes/projects';
import { summarise } from '../../notes/summary';
import { counted } from '../../text/shorten';
import { addTo, groupBy } from '../../text/tally';
import type { Episode } from '../episodes';
import { slug } from '../slug';
import { countSessions, suggestionOf, type Point, type Suggestion } from '../suggestion';
import { failuresIn, guardAgainst, successes } from './failing-commands';

export type Notes = Pick<NoteStore, 'lessons' | 'projects'>;

const REMINDER_CHARACTERS = 600;
const NAME_WORDS = 4;

function pointsFor(repeats: Activity[]): Point[] {
  const sessions = countSessions(repeats);
  return [
    { points: 3, reason: 'a lesson was delivered, and its trap was hit all the same' },
    { points: Math.min(sessions, 4), reason: `broken in ${counted(sessions, 'session')}`, bonus: true },
  ];
}

/** A reminder for a project's lesson must know the project's folder, or it would fire in every project. */
function reminderOf(lesson: Lesson, repeats: Activity[], episodes: Episode[]): Suggestion[] {
  const key = repeats[0]?.project ?? '';
  const root = episodes.at(-1)?.project.root ?? (path.isAbsolute(key) ? key : undefined);
  if (lesson.project && root === undefined) return [];
  const project = { key, root: root ?? '', confidential: false };
  const suggestion = suggestionOf(
    {
      name: slug('remind', ...lesson.title.split(' ', NAME_WORDS)),
      type: 'hook',
      title: `Repeat “${lesson.title}” with every prompt`,
      points: pointsFor(repeats),
      recipe: {
        kind: 'reminder',
        note: lesson.path,
        text: `${lesson.title}: ${summarise(lesson, REMINDER_CHARACTERS)}`,
      },
    },
    repeats.map(({ at, session }) => ({ at, session, project, source: lesson.path })),
    () => 'hit again after the lesson was delivered',
  );
  return [lesson.project ? suggestion : { ...suggestion, level: 'user', project: undefined }];
}

/**
 * Telling Claude once did not work. If the history shows the one command behind the lesson's error, and the lesson
 * stops nothing yet, that command gets a guard. Otherwise a hook repeats the lesson.
 */
export async function findBrokenLessons(
  { lessons, projects }: Notes,
  repeats: Activity[],
  episodes: Episode[],
): Promise<Suggestion[]> {
  const byLesson = new Map<string, Activity[]>();
  for (const repeat of repeats) for (const { id } of repeat.lessons) addTo(byLesson, id, repeat);
  const bySession = groupBy(episodes, ({ session }) => session);
  const hasWorked = await successes(episodes);

  return lessons.flatMap((lesson) => {
    const broken = byLesson.get(lesson.id);
    if (!broken || lesson.status !== 'active') return [];
    const seen = [...new Set(broken.map(({ session }) => session))]
      .flatMap((session) => bySession.get(session) ?? [])
      .filter(({ project }) => appliesIn(projects, lesson, project.key));
    const trap = signatureOf(lesson.error ?? '');
    const [first, ...rest] = seen.flatMap(failuresIn).filter(({ error }) => trap && signatureOf(error).includes(trap));
    const isOneCommand = first && rest.every(({ prefix }) => prefix === first.prefix);
    return isOneCommand && lesson.avoid.length === 0 && !hasWorked([first, ...rest])
      ? guardAgainst([first, ...rest], pointsFor(broken))
      : reminderOf(lesson, broken, seen);
  });
}
