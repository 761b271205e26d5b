// Every event and tool through the command hook and the MCP server, beside starting Node and, if given, a peer.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { trapSession } from '../../test/capture/transcript-builder';
import { afterBash, afterTool, beforeBash, prompt } from '../../test/support/events';
import { startServer } from '../../test/support/mcp-client';
import { openSandbox } from '../../test/support/sandbox';
import { startClaudeMem } from '../claude-mem';
import { beside, nodeStart } from '../measure';
import { syntheticNote, writeSyntheticNotes } from '../synthetic-notes';

const ROUNDS = 21;
const residentMegabytes = (pid) =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024;

async function* stop(box) {
  const session = trapSession({ cwd: box.project });
  const fields = session.hookFields(box);
  for (const megabytes of [0, 200]) {
    if (megabytes > 0) fs.truncateSync(fields.transcript_path, megabytes * 2 ** 20);
    const name = `Hook: Stop, ${megabytes > 0 ? `${megabytes} MB` : 'small'} transcript`;
    yield { name, ...(await beside(nodeStart(box), () => box.hook('Stop', fields), 2 * ROUNDS)) };
  }
}

/** `prompts` are ours, by name. The peer's is a command hook, and has no other way in. */
async function* besidePeer(box, folder, promptOf, prompts) {
  const peer = await startClaudeMem(box, folder);
  try {
    for (const [name, hook] of Object.entries(prompts)) {
      const ours = (round) => hook(...prompt(promptOf(round)));
      yield { name, baseline: peer.name, ...(await beside((round) => peer.prompt(promptOf(round)), ours, ROUNDS)) };
    }
  } finally {
    await peer.stop();
  }
}

async function* atSize(box, size, claudeMem) {
  const notes = `${size.toLocaleString('en')} notes`;
  const options = { projects: [box.project, 'example.com/other'] };
  writeSyntheticNotes(box.folder, size, options);
  await box.cli(['reindex']);
  // The day's first start also starts a runner, which is not what is timed here.
  await box.hook('SessionStart', { source: 'startup' });
  await box.cli(['distill']);

  const sample = Array.from({ length: Math.min(size, 5000) }, (_, number) => syntheticNote(number, options));
  const having = (property) => {
    const found = sample.filter((note) => note[property] && note.project !== 'example.com/other');
    return (round) => found[round % found.length] ?? {};
  };
  const [any, failing, tied, guarded] = ['title', 'error', 'file', 'avoid'].map(having);
  const events = {
    'subagent start': (round) => ['SubagentStart', { agent_id: `agent-${round}` }],
    prompt: (round) => prompt(any(round).prompt),
    'allowed command': (round) => beforeBash(`npm test -- --shard ${round}`),
    'stopped command': (round) => beforeBash(`${guarded(round).avoid} --run ${round}`),
    failure: (round) => afterBash('make check | tail', `Checking…\n${failing(round).error}`),
    file: (round) => afterTool('Read', { file_path: path.join(box.project, tied(round).file) }, 'text'),
  };
  const row = async (name, work, rounds = ROUNDS) => ({
    name: `${name}, ${notes}`,
    ...(await beside(nodeStart(box), work, rounds)),
  });

  yield row('Hook: start', () => box.hook('SessionStart', { source: 'startup' }));
  for (const [name, event] of Object.entries(events)) yield row(`Hook: ${name}`, (round) => box.hook(...event(round)));

  const server = await startServer(box);
  await server.hook(...prompt('hello'));
  // Lets the server's first refresh finish.
  await sleep(6000 + size / 5);
  for (const [name, event] of Object.entries(events))
    yield row(`MCP: ${name}`, (round) => server.hook(...event(round)));
  if (claudeMem) {
    const prompts = { [`Hook: prompt, ${notes}`]: box.hook, [`MCP: prompt, ${notes}`]: server.hook };
    yield* besidePeer(box, claudeMem, (round) => any(ROUNDS + round).prompt, prompts);
  }
  yield row('MCP: search', (round) => server.call('search', { query: any(round).prompt }));
  yield row('MCP: get', (round) => server.call('get', { name: any(round).title }));
  yield row('MCP: related_to_file', (round) => server.call('related_to_file', { file: tied(round).file }));
  yield row('MCP: prompt just after an edit', (round) => {
    fs.appendFileSync(path.join(box.folder, any(round).path), 'One more line.\n');
    return server.hook(...prompt(any(round).prompt));
  });
  for (let round = 0; round < 500; round++)
    for (const event of Object.values(events)) await server.hook(...event(round));
  yield {
    name: `MCP: memory after 3,000 events, ${notes}`,
    value: `${residentMegabytes(server.pid).toFixed(0)} MB`,
  };
  yield row('MCP: remember', (round) => server.call('remember', { text: `Lesson number ${round}` }), 3);

  const crowd = [server, ...(await Promise.all(Array.from({ length: 9 }, () => startServer(box))))];
  await sleep(6000 + size / 2);
  yield row('MCP: a prompt in each of ten sessions at once', (round) =>
    Promise.all(crowd.map(({ hook }) => hook(...prompt(any(round).prompt)))),
  );
  await Promise.all(crowd.map(({ close }) => close()));

  // Last, since each starts a runner. With no budget it calls no model.
  await box.cli(['config', 'set', 'dailyBudget', '0']);
  const session = (round) => trapSession({ cwd: box.project }).user(`That was build ${round}.`).hookFields(box);
  const slash = (name) => ['UserPromptExpansion', { command_name: `casebook:${name}` }];
  const cuts = {
    '/casebook:suggest': slash('suggest'),
    '/casebook:save': slash('save'),
    compaction: ['PreCompact'],
    end: ['SessionEnd'],
  };
  for (const [name, [event, fields]] of Object.entries(cuts)) {
    yield row(`Hook: ${name}`, (round) => box.hook(event, { ...session(round), ...fields }), 5);
  }
  const saver = await startServer(box);
  const saveNewSession = async (round) => {
    await saver.hook('UserPromptSubmit', { ...session(round), prompt: 'go on' });
    const { text, isError } = await saver.call('save');
    if (isError) throw new Error(text);
  };
  yield row('MCP: save', saveNewSession, 5);
  await saver.close();
}

export default async function* hooks({ sizes, claudeMem }) {
  for (const measure of [stop, ...sizes.map((size) => (box) => atSize(box, size, claudeMem))]) {
    const box = await openSandbox();
    try {
      yield* measure(box);
    } finally {
      box.close();
    }
  }
}
