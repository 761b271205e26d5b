// The real Codex and Claude Code clients share one vault, each against a scripted API.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { codexSession, script, shell, trustHooks } from '../support/codex';
import { requestText, schemaOf } from '../support/scripted-api';
import { eventually } from '../support/wait';
import { bash, installed, TITLE } from './installed';

const DIAGNOSIS = 'The cause: ES modules have no `__dirname`, so I used import.meta.dirname.';

async function withCodex() {
  const box = await installed();
  expect(await box.cli(['init', '--agent', 'codex', '--yes'])).toMatchObject({ code: 0 });
  expect((await trustHooks(box)).warnings).toEqual([]);
  box.write('project/build.mjs', 'console.log(__dirname);\n');
  box.write('project/fixed.mjs', 'console.log(import.meta.dirname);\n');
  async function codex(prompt, replies?, how?) {
    const result = await codexSession(box, prompt, replies, how);
    expect(result).toMatchObject({ code: 0 });
    expect(result.stderr).not.toMatch(/hook: \w+ Failed/);
    return result.seen;
  }
  return { ...box, codex };
}

it('knows in Claude Code a trap that was met in Codex', async () => {
  const box = await withCodex();
  await box.codex('The build is broken.', [shell('node build.mjs'), shell('node fixed.mjs'), DIAGNOSIS]);
  await eventually(() => box.read('gotchas.md')).toContain(TITLE);

  expect(box.read(box.list('raw')[0])).toMatch(/source: codex[^]*\[Bash, failed\] node build.mjs/);
  const extraction = box.api.requests.find(({ body }) => schemaOf(body)?.properties.lessons);
  expect(requestText(extraction.body)).toContain('The agent was Codex.');
  expect(await box.session('Good morning')).toContain(TITLE);
});

it('knows in Codex a trap that was met in Claude Code', async () => {
  const box = await withCodex();
  await box.session('The build is broken.', [bash('node build.mjs'), [DIAGNOSIS, bash('node fixed.mjs')]]);
  await eventually(() => box.read('gotchas.md')).toContain(TITLE);

  expect(JSON.stringify(box.api.requests)).not.toContain('The agent was');
  expect(await box.codex('Good morning')).toMatch(/ES modules have no __dirname[^"]*Use import.meta.dirname/);
});

it('tells Codex of the last session', async () => {
  const box = await withCodex();
  expect(await box.codex('Port the parser')).not.toContain('last session was on');
  expect(await box.codex('Good morning')).toContain("This project's last session was on");
});

it('stops Codex with a guard, and recalls with a failure and for a file', async () => {
  const box = await withCodex();
  // Unconfirmed lessons are left out of the start, so only their own event can bring these.
  const waiting = { status: 'unconfirmed', project: box.project };
  box.note('The touch wrapper is broken', 'Use make.', { kind: 'gotcha', avoid: ['touch marker'] });
  box.note('Reset the quuxlock', 'Delete the lock file.', {
    ...waiting,
    kind: 'gotcha',
    error: 'quuxlock held by stale frobnicator',
  });
  box.note('Rotate the osprey sandbox certificate monthly', 'It expires without warning.', waiting);
  box.note('prices.txt is in cents', 'Never floats.', { ...waiting, files: ['prices.txt'] });
  box.note('rates.txt is sorted', 'Keep the order.', { ...waiting, files: ['rates.txt'] });
  box.note('Ask before leaving the sandbox', 'Name the reason.', { agent: 'codex' });
  box.note('Read a file before an Edit', 'Or it is refused.', { agent: 'claude-code' });
  box.write('project/fail.sh', 'echo "quuxlock held by stale frobnicator"; exit 1');
  for (const name of ['prices', 'rates']) box.write(`project/${name}.txt`, '100\n');
  await box.cli(['reindex']);
  box.write(path.join(box.folder, 'knowledge.md'), `${box.read('knowledge.md')}\nAnswer in British English.\n`);

  const atStart = await box.codex('Good morning');
  for (const text of ['Name the reason', 'Answer in British English']) expect(atStart).toContain(text);
  expect(atStart).not.toMatch(/Or it is refused|Delete the lock|without warning|Never floats|Keep the order/);
  expect(await box.session('Good morning')).not.toContain('Name the reason');

  const seen = await box.codex('How do I rotate the osprey sandbox certificate?', [
    shell('touch marker'),
    shell('sh fail.sh'),
    shell("sed -n '1,20p' prices.txt"),
    script('apply_patch', '*** Begin Patch\n*** Update File: rates.txt\n@@\n-100\n+200\n*** End Patch'),
  ]);
  expect(seen).toMatch(/blocked by PreToolUse hook[^"]*Use make/);
  expect(fs.existsSync(path.join(box.project, 'marker'))).toBe(false);
  for (const text of ['without warning', 'Delete the lock file', 'Never floats', 'Keep the order'])
    expect(seen).toContain(text);
});

it('serves its tools to Codex, and finds its sessions again', async () => {
  const box = await withCodex();
  await box.cli(['config', 'set', 'dailyBudget', '0']);
  const quote = 'Remember that deploys wait for Tuesday';
  const seen = await box.codex(quote, [
    script('mcp__casebook__remember', { text: 'Deploys wait for Tuesday.', quote }),
    script('mcp__casebook__search', { query: 'tuesday deploys' }),
    script('mcp__casebook__save', {}),
  ]);
  expect(seen).toMatch(/Casebook remembered[^]*Deploys wait for Tuesday[^]*Saved to Casebook\/raw\//);
  expect(await box.session('Good morning')).toContain('Deploys wait for Tuesday');
  expect((await box.cli(['history', 'deploys', '--json'])).stdout).toContain(quote);
});

it('keeps nothing of a Codex session that is disabled, paused or turned off', async () => {
  const box = await withCodex();
  await box.codex('One heron', [], { env: { CASEBOOK_DISABLE: '1' } });
  await box.cli(['pause']);
  await box.codex('Two herons');
  await box.cli(['resume']);
  const resume = { command: ['resume', '--last'] };
  expect((await codexSession(box, 'casebook:off', [], resume)).seen).toBe('[]');
  await box.codex('Three herons', [], resume);
  await box.codex('One ibis');

  await box.cli(['import', path.join(box.codexDir, 'sessions')]);
  const slices = box.list('raw').map(box.read).join('');
  expect(slices).toContain('One ibis');
  expect(slices).not.toContain('heron');
});

it("tells of untrusted hooks, keeps the user's own trusted, and leaves Codex's files as they were", async () => {
  const box = await installed();
  const hooks = box.write(path.join(box.codexDir, 'hooks.json'), {
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] },
  });
  const config = box.write(path.join(box.codexDir, 'config.toml'), '# Mine\npersonality = "none"\n');
  await trustHooks(box);
  const contents = () => [hooks, config].map((file) => fs.readFileSync(file, 'utf8'));
  const before = contents();
  const doctor = async () => /^.*Codex.*/m.exec((await box.cli(['doctor'])).stdout)[0];

  expect((await box.cli(['init', '--agent', 'codex', '--yes'])).stderr).toContain('/hooks');
  expect(await doctor()).toContain('Not trusted');
  const listed = (await trustHooks(box)).hooks;
  expect(listed.filter(({ trustStatus }) => trustStatus === 'trusted')).toMatchObject([{ command: 'true' }]);
  expect(await doctor()).toContain('are trusted');

  await box.cli(['uninstall']);
  expect(contents()).toEqual(before);
});
