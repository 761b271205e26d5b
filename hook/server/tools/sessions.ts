// Reading past sessions, and saving this one.
import * as z from 'zod/mini';
import { runSibling } from '../siblings';
import { flag, text, tool, type Tool } from './tool';

export const SESSION_TOOLS: Record<string, Tool> = {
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
