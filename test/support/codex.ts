// The real Codex CLI, against a scripted Responses API on loopback.
import { createServer } from 'node:http';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { spawn } from 'node:child_process';
import { json } from 'node:stream/consumers';
import { CHECKOUT } from './sandbox';

const CODEX = path.join(CHECKOUT, 'test/client/node_modules/@openai/codex/bin/codex.js');

/** The default model calls every tool from a script. */
export const script = (tool, input) => ({
  type: 'custom_tool_call',
  name: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}));`,
});
export const shell = (cmd) => script('exec_command', { cmd, login: false });

const settingsFor = (url) =>
  [
    'model_provider="scripted"',
    `model_providers.scripted={name="scripted",base_url="${url}/v1",env_key="DUMMY_KEY",wire_api="responses"}`,
    'check_for_update_on_startup=false',
    'analytics.enabled=false',
    'features.plugins=false',
    'features.apps=false',
  ].flatMap((setting) => ['-c', setting]);

async function withApi(replies, work) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (!request.url.endsWith('/responses')) return void response.writeHead(404).end();
    const id = String(requests.push(await json(request)));
    const reply = replies[requests.length - 1] ?? 'Done.';
    const item =
      typeof reply === 'string'
        ? { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: reply }] }
        : { ...reply, call_id: crypto.randomUUID() };
    const events = [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  try {
    return await work(settingsFor(`http://127.0.0.1:${server.address().port}`), requests);
  } finally {
    server.close().closeAllConnections();
  }
}

/** One `codex exec` session. `seen` is all that the model had been shown by its end. */
export const codexSession = (box, prompt, replies = [], { env = {}, command = [] } = {}) =>
  withApi(replies, async (settings, requests) => {
    const args = [CODEX, 'exec', ...settings, '--skip-git-repo-check', '-s', 'danger-full-access', ...command, prompt];
    const result = await box.run(process.execPath, args, { env: { DUMMY_KEY: 'dummy', ...env } });
    return { ...result, seen: JSON.stringify(requests.at(-1)?.input ?? []) };
  });

/** Trusts every hook through the calls that Codex's /hooks screen makes, and returns them as they were before. */
export const trustHooks = (box) =>
  withApi([], async (settings) => {
    const child = spawn(process.execPath, [CODEX, 'app-server', ...settings], {
      cwd: box.project,
      env: { ...box.env, DUMMY_KEY: 'dummy' },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const closed = new Promise((resolve) => child.on('close', resolve));
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    async function ask(method, params) {
      child.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
      for (;;) {
        const { id, result, error } = JSON.parse((await lines.next()).value);
        if (error) throw new Error(error.message);
        if (id === method) return result;
      }
    }
    try {
      await ask('initialize', { clientInfo: { name: 'test', version: '1' } });
      const [{ hooks, warnings }] = (await ask('hooks/list', { cwds: [box.project] })).data;
      const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
      await ask('config/batchWrite', { edits: [{ keyPath: 'hooks.state', value, mergeStrategy: 'upsert' }] });
      return { hooks, warnings };
    } finally {
      child.stdin.end();
      await closed;
    }
  });
