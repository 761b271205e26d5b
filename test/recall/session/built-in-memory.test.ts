import path from 'node:path';
import { expect, it } from 'vitest';
import { afterBash, prompt } from '../../support/events';
import { scratch } from '../../support/scratch';

const ERROR = 'error: quuxlock held by stale frobnicator';

async function withMemory(index) {
  const box = await scratch();
  const folder = path.join(box.claudeDir, 'projects', box.project.replace(/[^a-zA-Z0-9]/g, '-'), 'memory');
  box.write(path.join(folder, 'MEMORY.md'), index);
  box.write(path.join(folder, 'ports.md'), 'The kestrel staging database listens on port 5433.\n');
  await box.cli(['remember', 'The kestrel staging database listens on port 5433']);
  const start = async (how?) => (await box.hook('SessionStart', { source: 'startup' }, how)).context;
  const ask = async () => (await box.hook(...prompt('Which port does the kestrel staging database use?'))).context;
  return { box, start, ask };
}

it.each([
  ['plain', '- Kestrel staging database: listens on port 5433 since May\n'],
  ['saved on Windows', '\ufeff# Memory\r\n\r\n- The kestrel staging database\r\n  listens on port 5433\r\n'],
])('does not repeat what MEMORY.md says (%s), except to a subagent', async (_, index) => {
  const { box, start, ask } = await withMemory(index);
  expect((await start()) + (await ask())).not.toContain('5433');
  expect((await box.hook('SubagentStart', { agent_id: 'a' })).context).toContain('5433');
  expect(await start({ env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' } })).toContain('5433');
  box.write('project/.claude/settings.json', { autoMemoryEnabled: false });
  expect(await start()).toContain('5433');
});

it('leaves a linked memory out of the start, and brings it when it is asked about', async () => {
  const { start, ask } = await withMemory('- [Ports](ports.md) — staging\n');
  expect(await start()).not.toContain('5433');
  expect(await ask()).toContain('5433');
});

it.each([
  ['says something else', '- The kestrel staging database listens on port 5432\n'],
  ['denies it', '- The kestrel staging database no longer listens on port 5433\n'],
  [
    'has it past the part that is loaded',
    `${'- Filler\n'.repeat(200)}- The kestrel staging database listens on port 5433\n`,
  ],
])('gives the lesson when MEMORY.md %s', async (_, index) => {
  expect(await (await withMemory(index)).start()).toContain('5433');
});

it('still brings the fix with a failure', async () => {
  const { box } = await withMemory('- Delete the stale lock file\n');
  box.note('Reset the quuxlock', 'Delete the stale lock file.', { kind: 'gotcha', error: ERROR });
  expect((await box.hook(...afterBash('make', `Exit code 1\n${ERROR}`))).context).toContain('Delete the stale lock');
});

it('does not give back at the start what was imported from it', async () => {
  const box = await scratch();
  const folder = path.join(box.claudeDir, 'projects', box.project.replace(/[^a-zA-Z0-9]/g, '-'), 'memory');
  const lines = ['## Releases', '- Tag the heron first.', '- Publish from the ibis runner, never from a laptop.'];
  box.write(path.join(folder, 'MEMORY.md'), ['- [Mocks](feedback_mocks.md) — tests', '', ...lines].join('\n'));
  box.write(
    path.join(folder, 'feedback_mocks.md'),
    '---\nname: feedback_mocks\ndescription: Do not mock the osprey\ntype: feedback\n---\nIntegration tests use the real osprey.\n\n**Why:** A mock hid a bug.\n\n**How to apply:** Start it with make osprey.\n',
  );
  await box.cli(['import', folder, '--project', box.project]);
  const start = async (env) => (await box.hook('SessionStart', { source: 'startup' }, { env })).context;
  expect(await start({ CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' })).toMatch(/heron[^]*osprey|osprey[^]*heron/);
  expect(await start({})).not.toMatch(/heron|osprey/);
});

it.each(['settings.json', 'settings.local.json'])("follows the memory folder in a project's %s", async (name) => {
  const { box, start } = await withMemory('');
  const moved = path.dirname(box.write('moved/MEMORY.md', '- The kestrel staging database listens on port 5433\n'));
  expect(await start()).toContain('5433');
  box.write(`project/.claude/${name}`, { autoMemoryDirectory: moved });
  expect(await start()).not.toContain('5433');
});
