#!/usr/bin/env node
import { Command } from 'commander';
import { version } from '../../manifest.json';
import { messageOf } from '../text/errors';
import { warn, type Define } from './command';

const COMMANDS: Record<string, string> = {
  init: 'connect Claude Code and a vault',
  status: 'show the queue, the spend and what memory has done',
  doctor: 'check every part of the set-up',
  save: 'capture the current session now',
  pause: 'stop capturing',
  resume: 'capture again',
  import: 'bring transcripts, exports or memories into the vault',
  backfill: 'learn from past sessions, after a cost estimate',
  distill: 'turn everything in raw/ into lessons',
  search: 'find lessons',
  get: 'print one lesson',
  related: 'list the lessons tied to a file',
  remember: 'store a lesson in your own words',
  review: 'accept, edit or reject waiting lessons',
  project: 'list, link, merge, protect or forget projects',
  suggest: 'propose skills, agents and hooks for repeated work',
  reindex: 'rebuild the digests and the index',
  embeddings: 'turn recall by meaning on or off',
  sync: 'commit, pull and push the Casebook folder',
  config: 'read or change a setting',
  mcp: 'serve the MCP tools on standard input and output',
  uninstall: 'disconnect Claude Code, and keep the notes',
};

async function main(args: string[]): Promise<void> {
  const program = new Command('casebook').description('Long-term memory for Claude Code.').version(version);
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    // Only the chosen command is loaded, so that `search` does not pay for starting the model backends.
    if (name !== (args[0] === 'help' ? args[1] : args[0])) continue;
    const { define } = (await import(`./commands/${name}.ts`)) as { define: Define };
    define(command);
  }
  await program.parseAsync(args, { from: 'user' });
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

main(process.argv.slice(2)).catch((error: unknown) => {
  warn(`Error: ${messageOf(error)}`);
  process.exitCode = 1;
});
