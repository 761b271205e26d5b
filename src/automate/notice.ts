import { readProjects } from '../notes/projects';
import { readEntry } from '../notes/read-entry';
import { openIndex } from '../recall/note-index';
import { placeOf } from '../recall/place';
import { counted } from '../text/shorten';
import type { Book } from '../vault/book';
import { statFile } from '../vault/listing';
import { findAll, type OpenNotes } from './find/find-all';
import { readHistory } from './history/history';
import { endAnalysis, leaveNotice } from './notice-state';
import { isNew, markShown, worthOffering } from './offers';
import type { Suggestion } from './suggestion';

function pathsOfGuards(book: Book, failing: Suggestion[]): string[] {
  const index = openIndex(book);
  try {
    return failing.flatMap(({ recipe, project }) => {
      const place = { ...placeOf(book.machine, book.machine.userHome), ...project };
      return index && recipe.kind === 'guard' ? index.guards(place, recipe.avoid).map(({ path }) => path) : [];
    });
  } finally {
    index?.close();
  }
}

/** This runs unasked and often, so only the notes that matter are read, and never the whole library. */
const notesConcerned =
  (book: Book): OpenNotes =>
  (failing, repeats) => {
    const broken = repeats.flatMap(({ lessons }) => lessons.map(({ path }) => path));
    const files = [...new Set([...broken, ...pathsOfGuards(book, failing)])].flatMap(
      (path) => statFile(book, path) ?? [],
    );
    return { lessons: files.flatMap((file) => readEntry(book, file).lesson ?? []), projects: readProjects(book) };
  };

/** Leaves for the next prompt what the latest sessions suggest and the user has not been shown. Nothing is named twice. */
export async function prepareNotice(book: Book): Promise<void> {
  const { machine } = book;
  const { episodes } = await readHistory(book, { extent: 'latest' });
  const fresh = worthOffering(book, await findAll(book, episodes, notesConcerned(book))).filter(isNew(machine));
  if (fresh.length > 0) {
    const names = fresh.map(({ name, type }) => `${name} (${type})`).join(', ');
    const count = counted(fresh.length, 'new suggestion');
    leaveNotice(machine, `Casebook has ${count} for work that you repeat: ${names}. See /casebook:suggest.`);
    markShown(machine, fresh);
  }
  endAnalysis(machine);
}
