import { Command } from 'commander';
import { version } from '../../manifest.json';
import { messageOf } from '../text/errors';
import { warn, type Define } from './command';

const COMMANDS: Record<string, [summary: string, load: () => Promise<{ define: Define }>]> = {
  init: ['connect Claude Code and a vault', () => import('./commands/init')],
  status: ['show the queue, the spend and what memory has done', () => import('./commands/status')],
  doctor: ['check every part of the set-up', () => import('./commands/doctor')],
  save: ['capture the current session now', () => import('./commands/save')],
  pause: ['stop capturing', () => import('./commands/pause')],
  resume: ['capture again', () => import('./commands/resume')],
  import: ['bring transcripts, exports or memories into the vault', () => import('./commands/import')],
  backfill: ['learn from past sessions, after a cost estimate', () => import('./commands/backfill')],
  distill: ['turn everything in raw/ into lessons', () => import('./commands/distill')],
  list: ['list lessons, newest first', () => import('./commands/list')],
  search: ['find lessons', () => import('./commands/search')],
  get: ['print one lesson', () => import('./commands/get')],
  related: ['list the lessons tied to a file', () => import('./commands/related')],
  history: ['find past sessions, or list the latest', () => import('./commands/history')],
  remember: ['store a lesson in your own words', () => import('./commands/remember')],
  review: ['accept, edit or reject waiting lessons', () => import('./commands/review')],
  project: ['list, link, merge, protect or forget projects', () => import('./commands/project')],
  suggest: ['propose skills, agents and hooks for repeated work', () => import('./commands/suggest')],
  reindex: ['rebuild the digests and the index', () => import('./commands/reindex')],
  embeddings: ['turn recall by meaning on or off', () => import('./commands/embeddings')],
  sync: ['commit, pull and push the Casebook folder', () => import('./commands/sync')],
  missing: ['say whether notes that disappeared together were deleted', () => import('./commands/missing')],
  config: ['read or change a setting', () => import('./commands/config')],
  mcp: ['serve the MCP tools on standard input and output', () => import('./commands/mcp')],
  uninstall: ['disconnect Claude Code, and keep the notes', () => import('./commands/uninstall')],
};

async function main(args: string[]): Promise<void> {
  const program = new Command('casebook').description('Long-term memory for Claude Code.').version(version);
  const named = args[0] === 'help' ? args[1] : args[0];
  // Only the chosen command is loaded, so that `search` does not pay for starting the model backends.
  const chosen = Object.entries(COMMANDS).find(([name]) => name === named);
  for (const [name, [summary, load]] of chosen ? [chosen] : Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (chosen) (await load()).define(command);
  }
  await program.parseAsync(args, { from: 'user' });
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

main(process.argv.slice(2)).catch((error: unknown) => {
  warn(`Error: ${messageOf(error)}`);
  process.exitCode = 1;
});
