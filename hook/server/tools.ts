import * as z from 'zod/mini';
import { reasonFor } from '../../src/notes/doubts';
import { KINDS } from '../../src/notes/lesson';
import { formatFound, formatLesson } from '../../src/recall/format-lessons';
import { getLesson, relatedToFile, searchLessons, type Lookup } from '../../src/recall/lookup';
import { placeOf } from '../../src/recall/place';
import { recallSession } from '../../src/recall/session/session-log';
import { CasebookError } from '../../src/text/errors';
import type { VaultFolder } from '../../src/vault/folder';
import type { ServedSession } from './session';
import { runSibling } from './siblings';

export interface Tool {
  description: string;
  readOnly: boolean;
  input: z.ZodMiniObject;
  run(session: ServedSession, input: unknown): Promise<string>;
}

function tool<Shape extends z.core.$ZodShape>(
  definition: { description: string; readOnly: boolean; input: Shape },
  run: (session: ServedSession, input: z.output<z.ZodMiniObject<Shape, z.core.$strip>>) => Promise<string>,
): Tool {
  const input = z.object(definition.input);
  return {
    ...definition,
    input,
    run(session, given) {
      const parsed = input.safeParse(given);
      if (parsed.success) return run(session, parsed.data);
      const fields = parsed.error.issues.map(({ path }) => path.join('.')).join(', ');
      throw new CasebookError('bad-input', `Missing or invalid: ${fields}. See the tool's input schema.`);
    },
  };
}

const text = (description: string): z.ZodMiniString => z.string().check(z.describe(description));
const flag = (description: string): z.ZodMiniOptional<z.ZodMiniBoolean> =>
  z.optional(z.boolean().check(z.describe(description)));
const all = flag("Include other projects' lessons. Only when the user asks for that.");

function lookupFor(session: ServedSession, vaultFolder: VaultFolder, everywhere: boolean | undefined): Lookup {
  return { place: placeOf(vaultFolder.machine, session.folder), everywhere, refresher: session.refresher(vaultFolder) };
}

export const TOOLS: Record<string, Tool> = {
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
      return formatFound(await searchLessons(vaultFolder, query, { ...lookupFor(session, vaultFolder, all), limit }));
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
      return formatLesson(await getLesson(vaultFolder, name, lookupFor(session, vaultFolder, all)));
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
      return formatFound(await relatedToFile(vaultFolder, file, lookupFor(session, vaultFolder, all)));
    },
  ),

  history: tool(
    {
      description:
        'Find past sessions by what was said, run, edited or failed. With no query it lists the latest, with what was asked and how each ended: use that to continue earlier work.',
      readOnly: true,
      input: {
        query: z.optional(text('Words to look for. "Yesterday" or "last week" narrows it.')),
        file: z.optional(text('Only sessions that changed or read this file')),
        since: z.optional(text('YYYY-MM-DD')),
        until: z.optional(text('YYYY-MM-DD')),
        read: z.optional(text('The reference of a hit, to read the session around it')),
        limit: z.optional(z.int().check(z.gte(1), z.lte(20))),
        all: flag('Include other projects and imported conversations. Only when the user asks for that.'),
      },
    },
    // In a process of its own, so that indexing neither holds up this session's hooks nor stays in its memory.
    async (session, { query = '', all, ...filters }) => {
      session.vaultFolder();
      const options = Object.entries(filters).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
      const args = ['history', `--session=${session.latest.session_id ?? ''}`, ...options, ...(all ? ['--all'] : [])];
      return runSibling('casebook', [...args, '--', query], { env: session.env, cwd: session.folder, stdin: '' });
    },
  ),

  remember: tool(
    {
      description: "Store a lesson that the user asks you to remember. Anything else waits for the user's review.",
      readOnly: false,
      input: {
        text: text('The lesson. Its first sentence becomes the title.'),
        kind: z.optional(z.enum(KINDS)),
        global: flag('It holds in every project, and names none.'),
      },
    },
    async (session, { text, kind = 'knowledge', global }) => {
      const { asksToRemember } = recallSession(session.vaultFolder().machine, { session: session.latest.session_id });
      const args = [
        'remember',
        '-',
        '--kind',
        kind,
        ...(global ? ['--global'] : []),
        ...(asksToRemember ? [] : ['--review', reasonFor('unasked')]),
      ];
      return runSibling('casebook', args, { env: session.env, cwd: session.folder, stdin: text });
    },
  ),

  save: tool(
    {
      description: 'Save this session to the vault now, so that lessons are drawn from it.',
      readOnly: false,
      input: {},
    },
    async (session) => {
      session.vaultFolder();
      const { session_id: id } = session.latest;
      return runSibling('casebook', ['save', ...(id ? ['--session', id] : [])], {
        env: session.env,
        cwd: session.folder,
        stdin: '',
      });
    },
  ),
};
