// Talks to the built MCP server as Claude Code does.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { CHECKOUT } from './sandbox';

export async function startServer(box, options = {}) {
  const { cwd = box.project, session = randomUUID(), env = {}, folder = path.join(CHECKOUT, 'dist') } = options;
  const child = spawn(process.execPath, [path.join(folder, 'hook-server.cjs')], {
    cwd,
    env: { ...box.env, CLAUDE_PROJECT_DIR: cwd, CLAUDE_CODE_SESSION_ID: session, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const waiting = new Map();
  createInterface({ input: child.stdout }).on('line', (line) => {
    const { id, result, error } = JSON.parse(line);
    waiting.get(id)?.(result ?? error);
  });
  const request = (method, params) =>
    new Promise((resolve) => {
      const id = waiting.size;
      waiting.set(id, resolve);
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    });
  await request('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  });

  async function call(name, input = {}) {
    const { content, isError } = await request('tools/call', { name, arguments: input });
    return { text: content[0].text, isError };
  }

  /** Sends an event the way an `mcp_tool` hook does, with every field as text. */
  async function hook(event, fields = {}) {
    const input = { session_id: session, transcript_path: '', cwd, hook_event_name: event, agent_id: '', ...fields };
    const asText = ([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)];
    const output = JSON.parse((await call('hook', Object.fromEntries(Object.entries(input).map(asText)))).text);
    return { output, context: output.hookSpecificOutput?.additionalContext ?? '' };
  }

  /** Closes its input, as the end of a session does, and resolves to the exit code. */
  async function close() {
    child.stdin.end();
    return (await exited)[0];
  }
  return { pid: child.pid, session, request, call, hook, close };
}
