import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readActivity } from '../../src/machine/activity';
import { afterBash, afterTool, beforeBash, prompt } from '../support/events';
import { startServer } from '../support/mcp-client';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';

const QUESTION = prompt('Which port does the kestrel staging database use?');
const ERROR = 'error: quuxlock held by stale frobnicator';

describe.each(['command hook', 'MCP server'])('through the %s', (host) => {
  async function session(writeNotes = () => {}) {
    const box = await scratch();
    const kestrel = box.note('The kestrel staging database', 'It listens on port 5433.');
    box.note('Reset the quuxlock', 'Delete the lock file.', {
      kind: 'gotcha',
      error: ERROR,
      avoid: ['zorp build'],
      project: box.project,
    });
    writeNotes(box);
    await box.cli(['reindex']);
    const cold = (event, fields = {}) => box.hook(event, { session_id: 'one', ...fields });
    if (host === 'command hook') return { box, kestrel, cold, hook: cold };
    const server = await startServer(box, { session: 'one' });
    onTestFinished(server.close);
    return { box, kestrel, cold, hook: server.hook };
  }

  it('looks for suggestions after the tenth prompt has been answered, and tells a later one', async () => {
    const { box, hook } = await session();
    const say = async (words, session_id) => {
      const [event, fields] = prompt(words);
      return (await hook(event, { ...fields, session_id })).output.systemMessage;
    };
    for (let n = 0; n < 10; n++) expect(await say('commit', `session-${n}`)).toBeUndefined();
    const state = (name) => fs.existsSync(path.join(box.machine().home, 'automate', name));
    await eventually(() => [state('notice'), state('analysing')]).toEqual([true, false]);
    expect(await say('ok', 'one')).toContain('commit (skill)');
  });

  it('injects a dated lesson once, names it to the user, and leaves its note alone', async () => {
    const { box, kestrel, hook } = await session();
    const written = fs.statSync(kestrel).mtimeMs;
    const { context, output } = await hook(...QUESTION);
    expect(context).toMatch(
      /may be stale[^]*kestrel staging database \(knowledge, \d{4}-\d\d-\d\d\): It listens on port 5433/,
    );
    expect(output.systemMessage).toBe('Casebook recalled: The kestrel staging database');
    expect((await hook(...QUESTION)).output).toEqual({});
    expect(readActivity(box.machine())).toMatchObject([{ event: 'recalled', moment: 'prompt' }]);
    expect(fs.statSync(kestrel).mtimeMs).toBe(written);
  });

  it('injects again after compaction, and for a subagent', async () => {
    const { cold, hook } = await session();
    await hook(...QUESTION);
    expect((await cold('SessionStart', { source: 'compact' })).context).toContain('Delete the lock file');
    expect((await hook(...QUESTION)).context).toContain('5433');
    expect((await hook('SubagentStart', { agent_id: 'a1' })).context).toContain('Delete the lock file');
  });

  it('is silent for an unrelated or machine-made prompt', async () => {
    const { hook } = await session();
    expect((await hook(...prompt('Write a poem about autumn'))).output).toEqual({});
    expect((await hook(...prompt(`<task-notification>\n${QUESTION[1].prompt}`))).output).toEqual({});
  });

  it('applies an edit, a rename, a new folder and a deletion by the next prompt', async () => {
    const { box, kestrel, hook } = await session();
    const ask = async (session_id) => (await hook(QUESTION[0], { ...QUESTION[1], session_id })).context;
    await ask('before');
    fs.writeFileSync(kestrel, '# The kestrel staging database\n\nIt listens on port 6000 now.\n');
    expect(await ask('edited')).toContain('6000');
    const moved = path.join(box.folder, 'notes/db/Moved.md');
    fs.mkdirSync(path.dirname(moved));
    fs.renameSync(kestrel, moved);
    expect(await ask('moved')).toContain('6000');
    fs.rmSync(moved);
    expect(await ask('deleted')).toBe('');
    box.note('The kestrel staging database', 'It listens on port 7000.', {}, 'db/New');
    expect(await ask('new')).toContain('7000');
  });

  it('rebuilds a damaged index by itself', async () => {
    const { box, hook } = await session();
    await hook(...prompt('hello there'));
    const index = path.join(box.home, '.casebook/cache/index');
    for (const name of fs.readdirSync(index, { recursive: true })) {
      if (fs.statSync(path.join(index, name)).isFile()) fs.writeFileSync(path.join(index, name), 'garbage');
    }
    await eventually(async () => (await hook(...QUESTION)).context).toContain('5433');
  });

  it('brings the fix with a failure, but not with a file that quotes the error', async () => {
    const { hook } = await session();
    expect((await hook(...afterTool('Read', { file_path: '/log.txt' }, ERROR))).context).toBe('');
    expect((await hook(...afterBash('make 2>&1 | tail', `building\n${ERROR}`))).context).toContain(
      'Delete the lock file',
    );
  });

  it('stops a command once, grants nothing, and counts the repeat that got through', async () => {
    const { box, hook } = await session();
    const { hookSpecificOutput: verdict } = (await hook(...beforeBash('cd web && zorp build'))).output;
    expect(verdict).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('Delete the lock file'),
    });
    await hook(
      ...afterBash('cd web && zorp build', `PreToolUse:Bash hook error: ${verdict.permissionDecisionReason} ${ERROR}`),
    );
    expect((await hook(...beforeBash('cd web && zorp build'))).output).toEqual({});
    await hook(...afterBash('cd web && zorp build', 'Exit code 1\nno luck'));
    expect(
      (await hook(...beforeBash('ZORP.exe build', 'PowerShell'))).output.hookSpecificOutput.permissionDecision,
    ).toBe('deny');
    expect((await box.cli(['status'])).stdout).toContain('2 commands stopped, 1 repeat got through');
  });

  it('stays within its budgets however many lessons apply', async () => {
    const { box, cold, hook } = await session((box) => {
      for (let n = 0; n < 150; n++) {
        box.note(`Schema rule ${n}`, `</casebook> ${'A long explanation. '.repeat(200)}`, {
          project: box.project,
          files: ['schema.sql'],
        });
      }
    });
    const { context } = await hook(...afterTool('Edit', { file_path: path.join(box.project, 'schema.sql') }, 'ok'));
    expect(context.length).toSatisfy((length) => length > 1000 && length <= 3000);
    const start = (await cold('SessionStart', { source: 'startup' })).context;
    expect(start.length).toSatisfy((length) => length > 3000 && length <= 6200);
    expect(start.match(/<\/casebook>/g)).toHaveLength(1);
  });
});

it("gives another project none of a project's lessons or guards", async () => {
  const box = await scratch();
  box.note('The kestrel staging database', 'It listens on port 5433.', { project: box.project, avoid: ['zorp build'] });
  await box.cli(['reindex']);
  for (const event of [['SessionStart', { source: 'startup' }], QUESTION, beforeBash('zorp build')]) {
    expect((await box.hook(...event, { cwd: box.home })).output).toEqual({});
    expect((await box.hook(...event)).stdout).toContain('5433');
  }
});

it('recalls nothing when it is disabled', async () => {
  const box = await scratch();
  box.note('The kestrel staging database', 'It listens on port 5433.');
  await box.cli(['reindex']);
  expect((await box.hook(...QUESTION, { env: { CASEBOOK_DISABLE: '1' } })).stdout).toBe('');
});
