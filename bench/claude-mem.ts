// A peer's prompt hook, from a folder in which `npm install claude-mem bun` was run.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { CLIENT } from '../test/support/sandbox';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  server.close();
  return port;
}

/** Starts its worker in the sandbox, with no memories, telemetry or vector store: all of which favours it. */
export async function startClaudeMem(box, folder) {
  const modules = path.resolve(folder, 'node_modules');
  const plugin = path.join(modules, 'claude-mem/plugin');
  const { version } = JSON.parse(fs.readFileSync(path.join(plugin, 'package.json'), 'utf8'));
  const settings = {
    CLAUDE_MEM_WORKER_PORT: String(await freePort()),
    CLAUDE_MEM_CHROMA_ENABLED: 'false',
    CLAUDE_CODE_PATH: CLIENT,
  };
  box.write(path.join(box.home, '.claude-mem/settings.json'), settings);
  const env = {
    ...settings,
    PATH: [path.join(modules, '.bin'), box.env.PATH].join(path.delimiter),
    CLAUDE_PLUGIN_ROOT: plugin,
    DO_NOT_TRACK: '1',
  };
  const scripts = ['bun-runner.js', 'worker-service.cjs'].map((name) => path.join(plugin, 'scripts', name));
  async function run(args, input = {}) {
    const { code, stderr } = await box.run(process.execPath, [...scripts, ...args], {
      env,
      stdin: JSON.stringify(input),
    });
    if (code !== 0) throw new Error(`claude-mem ${args.join(' ')} failed: ${stderr}`);
  }

  await run(['start']);
  // Its hooks succeed without a worker too, and would then be timed doing nothing.
  await fetch(`http://127.0.0.1:${settings.CLAUDE_MEM_WORKER_PORT}/api/health`);
  const session = { session_id: randomUUID(), cwd: box.project, hook_event_name: 'UserPromptSubmit' };
  return {
    name: `claude-mem ${version}`,
    prompt: (prompt) => run(['hook', 'claude-code', 'session-init'], { ...session, prompt }),
    stop: () => run(['stop']),
  };
}
