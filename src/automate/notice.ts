import { readProjects } from '../notes/projects';
import { readEntry } from '../notes/read-entry';
import { openIndex } from '../recall/note-index';
import { placeOf } from '../recall/place';
import { counted } from '../text/shorten';
import type { VaultFolder } from '../vault/folder';
import { statFile } from '../vault/listing';
import { findAll, type OpenNotes } from './find/find-all';
import { readEpisodes } from './episodes';
import { endAnalysis, leaveNotice } from './notice-state';
import { isNew, markShown, worthOffering } from './offers';
import type { Suggestion } from './suggestion';

function pathsOfGuards(vaultFolder: VaultFolder, failing: Suggestion[]): string[] {
  const index = openIndex(vaultFolder);
  try {
    return failing.flatMap(({ recipe, project }) => {
      const place = { ...placeOf(vaultFolder.machine, vaultFolder.machine.userHome), ...project };
      return index && recipe.kind === 'guard' ? index.guards(place, recipe.avoid).map(({ path }) => path) : [];
    });
  } finally {
    index?.close();
  }
}

/** This runs unasked and often, so only the notes that matter are read, and never the whole note store. */
const notesConcerned =
  (vaultFolder: VaultFolder): OpenNotes =>
  (failing, repeats) => {
    const broken = repeats.flatMap(({ lessons }) => lessons.map(({ path }) => path));
    const files = [...new Set([...broken, ...pathsOfGuards(vaultFolder, failing)])].flatMap(
      (path) => statFile(vaultFolder, path) ?? [],
    );
    return {
      lessons: files.flatMap((file) => readEntry(vaultFolder, file).lesson ?? []),
      projects: readProjects(vaultFolder),
    };
  };

/** Leaves for the next prompt what the latest sessions suggest and the user has not been shown. Nothing is named twice. */
export async function prepareNotice(vaultFolder: VaultFolder): Promise<void> {
  const { machine } = vaultFolder;
  const { episodes } = await readEpisodes(vaultFolder, { extent: 'latest' });
  const fresh = worthOffering(vaultFolder, await findAll(vaultFolder, episodes, notesConcerned(vaultFolder))).filter(
    isNew(machine),
  );
  if (fresh.length > 0) {
    const names = fresh.map(({ name, type }) => `${name} (${type})`).join(', ');
    const count = counted(fresh.length, 'new suggestion');
    leaveNotice(machine, `Casebook has ${count} for work that you repeat: ${names}. See /casebook:suggest.`);
    markShown(machine, fresh);
  }
  endAnalysis(machine);
}
