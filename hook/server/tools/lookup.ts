// Reading lessons.
import * as z from 'zod/mini';
import { noteLookedUp } from '../../../src/chat/recent-prompts';
import { formatFound, formatLesson } from '../../../src/recall/format-lessons';
import { getLesson, relatedToFile, searchLessons, type Lookup } from '../../../src/recall/lookup';
import { placeOf } from '../../../src/recall/place';
import type { VaultFolder } from '../../../src/vault/folder';
import type { ServedSession } from '../session';
import { flag, text, tool, type Tool } from './tool';

const all = flag("Include other projects' lessons. Only when the user asks for that.");

function lookupFor(session: ServedSession, vaultFolder: VaultFolder, everywhere: boolean | undefined): Lookup {
  return {
    place: placeOf(vaultFolder.machine, session.folder, session.agent),
    everywhere,
    refresher: session.refresher(vaultFolder),
  };
}

function noteFound(session: ServedSession, { machine }: VaultFolder, lessons: { id: string }[]): void {
  const ids = lessons.map(({ id }) => id);
  if (ids.length > 0) noteLookedUp(machine, session.latest.session_id, ids);
}

export const LOOKUP_TOOLS: Record<string, Tool> = {
  search: tool(
    {
      description: 'Search the lessons from earlier sessions: traps and their fixes, decisions, preferences.',
      readOnly: true,
      input: {
        query: text('Words, a question or an error message'),
        limit: z.optional(z.int().check(z.gte(1), z.lte(50))),
        all,
      },
    },
    async (session, { query, limit, all }) => {
      const vaultFolder = session.vaultFolder();
      const found = await searchLessons(vaultFolder, query, { ...lookupFor(session, vaultFolder, all), limit });
      noteFound(session, vaultFolder, found);
      return formatFound(found);
    },
  ),

  get: tool(
    {
      description: 'Read one lesson whole, with its evidence.',
      readOnly: true,
      input: { name: text('Its title, id or path'), all },
    },
    async (session, { name, all }) => {
      const vaultFolder = session.vaultFolder();
      const lesson = await getLesson(vaultFolder, name, lookupFor(session, vaultFolder, all));
      noteFound(session, vaultFolder, [lesson]);
      return formatLesson(lesson);
    },
  ),

  related_to_file: tool(
    {
      description: 'List the lessons tied to a file.',
      readOnly: true,
      input: { file: text('Absolute, or from the project root'), all },
    },
    async (session, { file, all }) => {
      const vaultFolder = session.vaultFolder();
      const found = await relatedToFile(vaultFolder, file, lookupFor(session, vaultFolder, all));
      noteFound(session, vaultFolder, found);
      return formatFound(found);
    },
  ),
};
