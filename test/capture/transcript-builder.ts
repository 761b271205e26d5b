// Writes transcripts as Claude Code does: transcript({ cwd }).user('…').bash('npm test', '1 failed', true).write(box)
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/** Lines are stamped with the real time, or a second apart from `start` on. `cwd` and `sessionId` may be reassigned. */
export function transcript({ cwd = '/home/dev/app', sessionId = randomUUID(), start = undefined, lines = [] } = {}) {
  const builder = {
    cwd,
    sessionId,
    lines,
    /** Any line, with the fields that every line of a conversation has. */
    line(fields) {
      const time = start === undefined ? Date.now() : new Date(start).getTime() + lines.length * 1000;
      const common = { uuid: randomUUID(), timestamp: new Date(time).toISOString(), version: '2.1.358' };
      const parentUuid = lines.at(-1)?.uuid ?? null;
      lines.push({ parentUuid, isSidechain: false, ...common, cwd: builder.cwd, sessionId, ...fields });
      return builder;
    },
    user: (content, fields = {}) => builder.line({ type: 'user', message: { role: 'user', content }, ...fields }),
    /** A message typed while Claude was working. */
    queued: (prompt) =>
      builder.line({ type: 'attachment', attachment: { type: 'queued_command', prompt, commandMode: 'prompt' } }),
    block: (block, fields = {}) =>
      builder.line({ type: 'assistant', message: { role: 'assistant', content: [block] }, ...fields }),
    assistant: (text, fields = {}) => builder.block({ type: 'text', text }, fields),
    use: (id, name, input, fields = {}) => builder.block({ type: 'tool_use', id, name, input }, fields),
    result: (id, content, failed = false, fields = {}) =>
      builder.user([{ type: 'tool_result', tool_use_id: id, content, is_error: failed }], fields),
    /** A call and its result. `fields` go on the result's line. */
    call(name, input, output = '', failed = false, fields = {}) {
      const id = `toolu_${randomUUID()}`;
      return builder.use(id, name, input).result(id, output, failed, fields);
    },
    bash: (command, output = '', failed = false) =>
      builder.call('Bash', { command }, failed ? `Exit code 1\n${output}` : output, failed),
    edit: (file_path, old_string, new_string) =>
      builder.call('Edit', { file_path, old_string, new_string }, 'The file has been updated.'),
    /** A new session that starts with a copy of the first `count` lines. */
    fork(count = lines.length) {
      const id = randomUUID();
      const copies = lines.slice(0, count).map((line) => ({ ...line, sessionId: id }));
      return transcript({ cwd: builder.cwd, sessionId: id, start, lines: copies });
    },
    text: () => lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
    /** Writes all lines so far into the sandbox's Claude Code folder, and returns the path. */
    write({ claudeDir }) {
      const file = path.join(claudeDir, 'projects', cwd.replace(/[^a-z\d]/gi, '-'), `${sessionId}.jsonl`);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, builder.text());
      return file;
    },
    /** Writes the transcript, and returns the fields that a hook would be given for it. */
    hookFields: (box) => ({ session_id: sessionId, transcript_path: builder.write(box), cwd: builder.cwd }),
  };
  return builder;
}

/** A short session that hits a trap and gets past it. */
export const trapSession = (options = {}) =>
  transcript(options)
    .user('The build is broken, please fix it.')
    .bash('node build.js', 'ReferenceError: __dirname is not defined in ES module scope', true)
    .edit('build.js', 'console.log(__dirname);', 'console.log(import.meta.dirname);')
    .bash('node build.js', 'built')
    .assistant('Fixed: package.json has "type": "module", so the script must use import.meta.dirname.');
