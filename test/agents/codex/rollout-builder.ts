// Writes rollouts in the shapes that Codex 0.118 to 0.177 write.
import { randomUUID } from 'node:crypto';
import path from 'node:path';

let clock = Date.parse('2026-04-10T09:00:00Z');

/** An id that begins with the time, as Codex's do. Each is later than the one before. */
export function timedId() {
  const time = (clock += 1000).toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

export const event = (payload) => ({ type: 'event_msg', payload });
export const item = (completed) => event({ type: 'item_completed', item: { id: randomUUID(), ...completed } });
export const turnStart = () => event({ type: 'task_started', turn_id: timedId() });
export const message = (role, ...texts) => ({ type: 'message', role, content: texts.map((text) => ({ text })) });
export const chunk = (state, output = '') => `Chunk ID: 1\nWall time: 1 seconds\nProcess ${state}\nOutput:\n${output}`;

export const call = (name, input, output, call_id = randomUUID()) => [
  typeof input === 'string'
    ? { type: 'custom_tool_call', name, call_id, input }
    : { type: 'function_call', name, call_id, arguments: JSON.stringify(input) },
  { type: 'function_call_output', call_id, output },
];

export const ran = (cmd, code = 0, output = '', more = {}) =>
  call('exec_command', { cmd, ...more }, chunk(`exited with code ${code}`, output));

export const jsonl = (items) =>
  items
    .flat()
    .map((one) => (one.payload ? one : { type: 'response_item', payload: one }))
    .map((line) => `${JSON.stringify({ timestamp: new Date(++clock).toISOString(), ...line })}\n`)
    .join('');

export function writeRollout(box, items, { id = timedId(), ...meta } = {}) {
  const first = { type: 'session_meta', payload: { id, cwd: box.project, source: 'cli', ...meta } };
  return box.write(path.join(box.codexDir, `sessions/2026/04/10/rollout-1-${id}.jsonl`), jsonl([first, ...items]));
}

/** The text as a Zstandard frame of stored blocks, since Node 20 cannot compress to that format. */
export function asZstd(text) {
  const bytes = Buffer.from(text);
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x50])];
  for (let at = 0; at < bytes.length; at += 500) {
    const block = bytes.subarray(at, at + 500);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(at + 500 >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}
