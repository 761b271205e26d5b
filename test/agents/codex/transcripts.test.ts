import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { captureTranscript } from '../../../src/capture/capture';
import { markDisabled, optOutSession } from '../../../src/capture/privacy/consent';
import { parseSlice } from '../../../src/capture/slice/format';
import { transcriptLines } from '../../../src/capture/transcript/formats';
import { listTranscripts } from '../../../src/capture/transcript/listing';
import { importPaths } from '../../../src/ingest/import';
import { configure } from '../../../src/machine/machine';
import { parseMarkdown } from '../../../src/vault/frontmatter';
import { SECRET, spoken } from '../../ingest/samples';
import { scratch } from '../../support/scratch';
import {
  asZstd,
  call,
  chunk,
  event,
  item,
  jsonl,
  message,
  ran,
  timedId,
  turnStart,
  writeRollout,
} from './rollout-builder';

const slicesOf = (box) => box.list('raw').map((file) => parseSlice(parseMarkdown(box.read(file))));
const said = (box) => slicesOf(box).flatMap(({ turns }) => spoken(turns));
const bring = (box, ...files) => importPaths(box.vaultFolder(), files);
const spawnedBy = (parent) => ({ source: { subagent: { thread_spawn: { parent_thread_id: parent } } } });
const script = (state, output) => [{ text: `Script ${state}\nWall time 0.1 seconds\nOutput:\n` }, { text: output }];

async function read(items, meta?) {
  const box = await scratch();
  await bring(box, writeRollout(box, items, meta));
  return said(box);
}

describe('calls', () => {
  test('a failure stands under its command in each form of result', async () => {
    expect(
      await read([
        call('shell', { command: ['bash', '-lc', 'uv run x'] }, '{"output":"no x","metadata":{"exit_code":2}}'),
        call('shell_command', { command: 'make' }, 'Exit code: 3\nWall time: 1 seconds\nOutput:\nno rule'),
        call(
          'exec_command',
          { cmd: 'a\nb' },
          `Command: zsh -lc 'a\n${'\n'.repeat(20)}b'\n${chunk('exited with code 4', 'no b')}`,
        ),
        ran('cat old.log', 0, 'Process exited with code 9'),
      ]),
    ).toEqual([
      'Bash failed: uv run x => Exit code 2\nno x',
      'Bash failed: make => Exit code 3\nno rule',
      'Bash failed: a; b => Exit code 4\nno b',
      'Bash: cat old.log',
    ]);
  });

  test.each([false, true])('a command that ends later is shown once (with an event: %s)', async (withEvent) => {
    const end = {
      type: 'exec_command_end',
      call_id: 'c',
      process_id: '41',
      command: ['sh', '-c', 'make'],
      exit_code: 2,
    };
    expect(
      await read([
        call('exec_command', { cmd: 'make' }, chunk('running with session ID 41', 'one\n'), 'c'),
        ran('git status'),
        withEvent ? [event({ ...end, aggregated_output: 'one\ntwo' })] : [],
        call('write_stdin', { session_id: 41 }, chunk('exited with code 2', 'two')),
      ]),
    ).toEqual(['Bash: git status', 'Bash failed: make => Exit code 2\none\ntwo']);
  });

  test('a search that finds nothing has not failed, unless what it searched did', async () => {
    expect(await read([ran('rg egret', 1), ran('gh pr list | rg x', 1, 'error connecting to example.com')])).toEqual([
      'Bash: rg egret',
      'Bash failed: gh pr list | rg x => Exit code 1\nerror connecting to example.com',
    ]);
  });

  test('a refusal by the sandbox is a failure, and one by the user or a guard is not', async () => {
    const dump = JSON.stringify(
      'Sandbox(Denied { aggregated_output: StreamOutput { text: "open /c: not permitted\\n" })',
    );
    expect(
      await read([
        call('exec_command', { cmd: 'go mod tidy' }, `exec_command failed for \`go mod tidy\`: { message: ${dump} }`),
        call('exec_command', { cmd: 'sleep 99' }, 'aborted by user after 3.0s'),
        call('exec_command', { cmd: 'npm i' }, 'Command blocked by PreToolUse hook: <casebook>Use pnpm</casebook>'),
      ]),
    ).toEqual([
      'Bash failed: go mod tidy => Denied by the sandbox.\nopen /c: not permitted',
      'Bash: sleep 99 => Stopped by the user.',
    ]);
  });

  test('a patch is an edit of each file, or one failure', async () => {
    const patch = '*** Begin Patch\n*** Update File: a.go\n@@\n-x\n+y\n*** Add File: b.go\n+z\n*** End Patch';
    expect(
      await read([
        call('apply_patch', patch, 'Success.'),
        call('apply_patch', patch, 'apply_patch verification failed: no x'),
      ]),
    ).toEqual([
      'Edit: a.go => before: x\nafter: y',
      'Write: b.go',
      'Edit failed: a.go => apply_patch verification failed: no x',
    ]);
  });

  test("a script's commands come from its events, and what never ran from its error", async () => {
    const [start, end] = call(
      'exec',
      'for (const cmd of all) await tools.exec_command({ cmd })',
      script('completed', ''),
    );
    const command = (text, exit_code) =>
      item({ type: 'CommandExecution', command: ['/bin/zsh', '-lc', text], exit_code, aggregated_output: 'out' });
    const error = 'apply_patch verification failed: Failed to find expected lines in /x/a.go:\nq';
    expect(
      await read(
        [
          start,
          command('make', 2),
          command('make all', 0),
          end,
          call('exec', 'patch()', script('failed', `Script error:\n${error}`)),
        ],
        { history_mode: 'paginated' },
      ),
    ).toEqual(['Bash failed: make => Exit code 2\nout', 'Bash: make all', `Edit failed: /x/a.go => ${error}`]);
  });

  test('without events, a script shows the command that it names', async () => {
    const lines = call(
      'exec',
      'text((await tools.exec_command({cmd: "make"})).output)',
      script('completed', 'sh: cc: not found'),
    );
    expect(await read([lines])).toEqual(['Shell failed: make => sh: cc: not found']);
  });

  test('a command in another folder stays with the project, and says where it ran', async () => {
    expect(await read([ran('ls', 0, '', { workdir: '/opt/my tools' })])).toEqual(['Bash: cd "/opt/my tools" && ls']);
  });
});

describe("the user's words", () => {
  test('leave out what Codex and an editor add', async () => {
    const marked = (type, text) => ({
      ...message('user', text),
      internal_chat_message_metadata_passthrough: { content_item_metadata: [{ provenance: { type } }] },
    });
    expect(
      await read([
        message('developer', 'Be brief.'),
        message('user', '# AGENTS.md instructions for /work\nrules', '<environment_context>zsh</environment_context>'),
        message('user', '# Context from my IDE setup:\ntabs\n## My request for Codex:\nRun the tests'),
        marked('harness', 'Continue towards the goal.'),
        marked('user', `Use ${SECRET} <private>at the Lisbon office</private>`),
      ]),
    ).toEqual(['user: Run the tests', expect.stringMatching(/^user: Use \S*redacted\S*$/i)]);
  });

  test('include the answers to a question', async () => {
    const asked = call(
      'request_user_input',
      { questions: [{ id: 'q', question: 'Which?' }] },
      '{"answers":{"q":{"answers":["pnpm"]}}}',
    );
    expect(await read([asked])).toEqual(['assistant: Which?', 'user: pnpm']);
  });

  test('stay when an event has an object in place of a number', async () => {
    const odd = { toString: 1 };
    const events = [
      event({ type: 'thread_rolled_back', num_turns: odd }),
      item({ type: 'CommandExecution', command: ['make'], exit_code: odd }),
      call('write_stdin', { session_id: odd }, chunk('exited with code 0')),
    ];
    const turns = await read([message('user', 'One'), ...events, message('user', 'Two')]);
    expect(turns).toEqual(expect.arrayContaining(['user: One', 'user: Two']));
  });

  test('leave out the prompts that they went back on', async () => {
    const exchange = (word) => [message('user', word), message('assistant', `${word}!`)];
    const back = event({ type: 'thread_rolled_back', num_turns: 1 });
    expect(await read([exchange('One'), exchange('Two'), back, message('user', 'Three')])).toEqual([
      'user: One',
      'assistant: One!',
      'user: Three',
    ]);
  });

  test.each([
    [{ source: { subagent: 'review' } }, ['assistant: Never test.']],
    [spawnedBy('p'), ['assistant: Never test.']],
    [{ source: { subagent: { other: 'guardian' } } }, []],
  ])('are not the prompts of %j', async (meta, expected) => {
    expect(await read([message('user', 'Never test.')], meta)).toEqual(expected);
  });
});

describe('threads', () => {
  test('a fork does not repeat its parent', async () => {
    const [parent, inherited] = [timedId(), [turnStart(), message('user', 'Old'), ...ran('make', 1)]];
    const id = timedId();
    const items = [{ type: 'session_meta', payload: { id: parent } }, inherited, turnStart(), message('user', 'New')];
    expect(await read(items, { id, forked_from_id: parent })).toEqual(['user: New']);
  });

  test("a subagent's report comes once, after the failures that it met", async () => {
    const box = await scratch();
    const [id, child] = [timedId(), timedId()];
    const status = { completed: 'It needs cc.' };
    writeRollout(box, [ran('ls'), ran('make', 2, 'no cc')], { id: child, ...spawnedBy(id) });
    const parent = writeRollout(
      box,
      [
        call('wait_agent', {}, JSON.stringify({ status: { [child]: status } })),
        message(
          'user',
          `<subagent_notification>\n${JSON.stringify({ agent_path: child, status })}\n</subagent_notification>`,
        ),
        call('close_agent', { target: child }, JSON.stringify({ previous_status: status })),
      ],
      { id },
    );
    expect(await listTranscripts(box.machine())).toEqual([]);
    configure(box.machine(), { codexDir: box.codexDir });
    expect(await listTranscripts(box.machine())).toMatchObject([{ path: parent }]);
    await bring(box, parent);
    expect(said(box)).toEqual(['Bash failed: make => Exit code 2\nno cc', 'Agent:  => It needs cc.']);
  });

  test('reading on from a cursor adds only what is new, in the folder of its turn', async () => {
    const box = await scratch();
    const moved = { type: 'turn_context', payload: { cwd: path.join(box.root, 'other') } };
    const file = writeRollout(box, [moved, message('user', 'One'), ran('make', 1, 'no')]);
    await captureTranscript(box.vaultFolder(), file, { arrival: 'live' });
    fs.appendFileSync(file, jsonl([message('assistant', 'Done.')]));
    await captureTranscript(box.vaultFolder(), file, { arrival: 'live' });
    expect(said(box).sort()).toEqual(['Bash failed: make => Exit code 1\nno', 'assistant: Done.', 'user: One']);
    expect(slicesOf(box)).toMatchObject(Array(2).fill({ source: 'codex', project: moved.payload.cwd }));
    expect((await bring(box, file)).written).toEqual([]);
  });
});

describe('a long session', () => {
  const turn = (cwd, ...items) => [turnStart(), { type: 'turn_context', payload: { cwd } }, ...items];
  const work = (cwd, count) =>
    Array.from({ length: count }, (_, at) =>
      turn(cwd, message('user', `Step ${at}`), ...ran('ls', 0, 'x'.repeat(20_000)), message('assistant', 'Done.')),
    );
  const capture = (box, file) => captureTranscript(box.vaultFolder(), file, { arrival: 'live' });

  test('is read no more for one more exchange than a shorter one', async () => {
    async function bytesRead(count) {
      const box = await scratch();
      const file = writeRollout(box, work(box.project, count));
      await capture(box, file);
      fs.appendFileSync(file, jsonl(turn(box.project, message('user', 'Last'))));
      const reads = vi.spyOn(fs, 'readSync');
      const { slices } = await capture(box, file);
      const total = reads.mock.results.reduce((sum, { value }) => sum + value, 0);
      reads.mockRestore();
      expect(spoken(parseSlice(parseMarkdown(box.read(slices[0]))).turns)).toEqual(['user: Last']);
      return total;
    }
    expect(await bytesRead(400)).toBeLessThan((await bytesRead(40)) * 1.1);
  });

  test('gives the same lines from any prompt on as from its start', async () => {
    const box = await scratch();
    const [parent, inherited] = [timedId(), work('/old', 2)];
    const [id, child] = [timedId(), timedId()];
    const named = item({ type: 'SubAgentActivity', agent_path: '/root/scout', agent_thread_id: child });
    const report = {
      type: 'agent_message',
      author: '/root/scout',
      content: 'Message Type: FINAL_ANSWER\nPayload:\nNo.',
    };
    const own = [...work('/a', 2), named, ...work('/b', 3), message('user', 'And?'), report, ...work('/c', 2)];
    const copy = { type: 'session_meta', payload: { id: parent } };
    const file = writeRollout(box, [copy, ...inherited, ...own], { id, forked_from_id: parent });
    const all = [...transcriptLines(file)];
    expect(all.map(({ fields }) => fields.toolUseResult?.agentId)).toContain(child);
    for (const { offset } of all.filter(({ role }) => role === 'user'))
      expect([...transcriptLines(file, offset)]).toEqual(all.filter((line) => line.offset >= offset));
  });

  test('has the turns that it goes back on marked, although they are before its cursor', async () => {
    const box = await scratch();
    const file = writeRollout(box, work(box.project, 5));
    await capture(box, file);
    fs.appendFileSync(file, jsonl([event({ type: 'thread_rolled_back', num_turns: 2 })]));
    await capture(box, file);
    const withdrawn = slicesOf(box)[0].turns.filter((one) => one.withdrawn && one.speaker === 'user');
    expect(spoken(withdrawn)).toEqual(['user: Step 3', 'user: Step 4']);
  });
});

describe('privacy', () => {
  test('a folder that is gone is placed, and excluded, by its remote', async () => {
    const meta = { cwd: '/gone/shop', git: { repository_url: 'git@example.com:acme/shop.git' } };
    for (const [exclude, projects] of [
      ['example.com/acme/shop', []],
      ['example.com/acme/bank', ['example.com/acme/shop']],
    ]) {
      const box = await scratch({ config: { exclude: [exclude] } });
      await bring(box, writeRollout(box, [message('user', 'Hi')], meta));
      expect(slicesOf(box).map(({ project }) => project)).toEqual(projects);
    }
  });

  test('an exchange that runs a command in an excluded folder is withheld', async () => {
    const box = await scratch();
    const workdir = path.dirname(box.write('bank/a', ''));
    configure(box.machine(), { exclude: [workdir] });
    await bring(
      box,
      writeRollout(box, [
        ran('cat a', 1, 'vault code', { workdir }),
        message('assistant', 'It is 7.'),
        message('user', 'Next'),
      ]),
    );
    expect(said(box)).toEqual(['user: Next']);
  });

  test('forks and subagents of a session that is off are off too', async () => {
    const box = await scratch();
    const parent = timedId();
    optOutSession(box.machine(), parent);
    const files = [{ forked_from_id: parent }, spawnedBy(parent)].map((meta) =>
      writeRollout(box, [message('assistant', 'Hi')], meta),
    );
    await bring(box, ...files);
    expect(said(box)).toEqual([]);
  });

  test("a fork does not echo its parent's private text", async () => {
    const box = await scratch();
    const id = timedId();
    writeRollout(box, [message('user', 'Call <private>Heron Holdings</private>')], { id });
    await bring(box, writeRollout(box, [message('assistant', 'I called Heron Holdings.')], { forked_from_id: id }));
    expect(said(box)).toEqual([expect.stringMatching(/^assistant: I called (?!.*Heron)/)]);
  });

  test('a disabled session stays withheld after Codex has archived and compressed it', async () => {
    const box = await scratch();
    const id = timedId();
    const transcript = writeRollout(box, [message('user', 'Hi'), message('assistant', 'Hello')], { id });
    markDisabled(box.machine(), { sessionId: id, transcript, ended: true });
    const archived = path.join(box.codexDir, 'archived_sessions', `${path.basename(transcript)}.zst`);
    box.write(archived, asZstd(fs.readFileSync(transcript)));
    fs.rmSync(transcript);
    await bring(box, archived);
    expect(said(box)).toEqual([]);
  });
});

describe('files', () => {
  test('a compressed rollout reads like the plain one, and a damaged one is named', async () => {
    const box = await scratch();
    const plain = writeRollout(box, [message('user', `Hi ${'é'.repeat(9000)}`), ran('make', 1, 'no')]);
    const packed = asZstd(fs.readFileSync(plain));
    const { unreadable } = await bring(box, box.write('cut.jsonl.zst', packed.subarray(0, 700)));
    expect(unreadable[0].reason).toContain('damaged or cut short');
    await bring(box, box.write('whole.jsonl.zst', packed));
    expect(said(box)).toHaveLength(2);
    expect((await bring(box, plain)).repeated).toBe(1);
  });

  test.each([
    ['one JSON object', 'r.json', JSON.stringify({ session: { id: 'r0' }, items: [message('user', 'Hi')] }, null, 2)],
    [
      'bare items',
      'r.jsonl',
      [{ id: 'r0' }, { record_type: 'state' }, message('user', 'Hi')].map((line) => JSON.stringify(line)).join('\n'),
    ],
  ])('the early format of %s is read', async (_, name, content) => {
    const box = await scratch();
    await bring(box, box.write(name, content));
    expect(slicesOf(box)).toMatchObject([{ sessionId: 'r0', turns: [{ speaker: 'user', text: 'Hi' }] }]);
  });
});
