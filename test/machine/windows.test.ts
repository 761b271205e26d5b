// What only Windows Node can show. Elsewhere, `npm run test:windows` runs these under Wine.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { appendLine, readJson, readText, writeAtomically } from '../../src/machine/files';
import { isRunning } from '../../src/machine/lock';
import { configure } from '../../src/machine/machine';
import { trapSession } from '../capture/transcript-builder';
import { scriptShim } from '../support/npm-shim';
import { CHECKOUT } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';

/** An empty drive and an empty network share, which the script that starts Wine provides. */
const { SCRATCH_DRIVE, SCRATCH_SHARE } = process.env;
const EXCLUSIVELY = 0x10000000;

const init = (box, vault) => ['init', '--vault', vault ?? box.vault, '--backend', 'api', '--yes'];

/** Resolves once another program has the file open, which it keeps for a second. */
function holdOpen(file) {
  const hold = `fs.openSync(process.argv[1], ${EXCLUSIVELY}); console.log('open'); setTimeout(() => {}, 1000);`;
  return once(spawn(process.execPath, ['-e', hold, file]).stdout, 'data');
}

describe.runIf(process.platform === 'win32')('on Windows', () => {
  it.each([
    ['replaces', (file) => writeAtomically(file, 'new'), 'new'],
    ['appends to', (file) => appendLine(file, 'new'), 'old\nnew'],
  ])('%s a file that another program holds open for a second', async (_, write, expected) => {
    const file = (await scratch()).write('project/note.md', 'old');
    await holdOpen(file);
    write(file);
    expect(readText(file)).toBe(expected);
  });

  it('reads and removes files that another program holds open for a second', async () => {
    const box = await scratch({ connected: false });
    const whileHeld = async (file, ...args) => {
      await holdOpen(file);
      expect(await box.cli(args)).toMatchObject({ code: 0, stderr: expect.not.stringContaining('EBUSY') });
    };
    await whileHeld(box.write(path.join(box.claudeDir, 'CLAUDE.md'), 'Mine.\n'), ...init(box));
    await whileHeld(box.note('Releases', 'They are cut on Tuesdays.'), 'reindex');
    expect(box.read('knowledge.md')).toContain('Tuesdays');
    await whileHeld(box.write('notes.md', 'Deploys need a warm cache.'), 'import', path.join(box.root, 'notes.md'));
    await whileHeld(path.join(box.claudeDir, 'skills/casebook/hooks/hooks.json'), 'uninstall');
    expect(fs.readdirSync(box.claudeDir)).toEqual(['CLAUDE.md']);
  });

  it('takes a quoted folder that ends in a backslash, which reaches it with the quote', async () => {
    const box = await scratch({ connected: false });
    await box.cli(init(box, `${box.vault}"`));
    expect(box.machine().config.vault).toBe(box.vault);
  });

  it('leaves no program behind `claude.cmd` running when the runner is killed', async () => {
    const box = await scratch({ config: { backend: 'cli', triage: false } });
    const pidFile = path.join(box.root, 'pid.json');
    box.write(
      '사용자 이름/npm/node_modules/client/cli.js',
      `require('node:fs').writeFileSync(${JSON.stringify(pidFile)}, String(process.pid)); setTimeout(() => {}, 100_000);`,
    );
    const claudePath = box.write('사용자 이름/npm/claude.cmd', scriptShim('node_modules\\client\\cli.js'));
    configure(box.machine(), { claudePath });
    await box.cli(['import', trapSession({ cwd: box.project }).write(box)]);

    let runner;
    const ended = box.cli(['distill'], { onSpawn: (child) => (runner = child) });
    await eventually(() => readJson(pidFile)).toBeGreaterThan(0);
    runner.kill('SIGKILL');
    await ended;
    await eventually(() => isRunning(readJson(pidFile))).toBe(false);
  });

  it('does not pin a `claude.bat` from the current folder', async () => {
    const box = await scratch({ connected: false });
    box.write('project/claude.bat', '@echo 2.1.358 (Claude Code)\r\n');
    expect(await box.cli(init(box))).toMatchObject({ code: 0 });
    expect(box.machine().config.claudePath).toBe('');
  });

  const MANAGED = ['fnm_multishells/4242_1700000000', 'WinGet/Packages/node-v22.1.0-win-x64'];
  it.each(MANAGED)('installs hooks that still run when the Node in %s has been deleted', async (folder) => {
    const box = await scratch({ connected: false });
    const managed = box.write(`${folder}/node.exe`, fs.readFileSync(process.execPath));
    const { stdout } = await box.run(managed, [path.join(CHECKOUT, 'dist/casebook.cjs'), ...init(box)]);
    await eventually(() => fs.rmSync(managed)).toBeUndefined();
    await box.cli(['remember', 'Releases are cut on Tuesdays.']);

    const plugin = path.join(box.claudeDir, 'skills/casebook');
    const [{ command, args }] = readJson(path.join(plugin, 'hooks/hooks.json')).hooks.SessionStart[0].hooks;
    expect(stdout).toContain(command);
    const stdin = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'one', cwd: box.project });
    const hook = await box.run(command, [args[0].replace('${CLAUDE_PLUGIN_ROOT}', plugin)], { stdin });
    expect(hook.stdout).toContain('Tuesdays');
  });

  it.runIf(SCRATCH_DRIVE)('gives a repository at the top of a drive its lessons, in each of its folders', async () => {
    const box = await scratch();
    const [git, source] = ['.git', 'src'].map((name) => path.join(SCRATCH_DRIVE, name));
    for (const folder of [git, source]) fs.mkdirSync(folder);
    onTestFinished(() => fs.rmSync(git, { recursive: true }));

    await box.cli(['remember', 'Releases are cut on Tuesdays.'], { cwd: SCRATCH_DRIVE });
    const toldIn = async (cwd) => (await box.hook('SessionStart', { source: 'startup' }, { cwd })).context;
    expect(await toldIn(SCRATCH_DRIVE)).toContain('Tuesdays');
    expect(await toldIn(source)).toContain('Tuesdays');
    expect(await toldIn(box.project)).not.toContain('Tuesdays');
  });

  it.runIf(SCRATCH_SHARE)('gives each session the global lessons of a vault on a network path', async () => {
    const box = await scratch({ connected: false });
    await box.cli(init(box));
    const vault = fs.mkdtempSync(path.join(SCRATCH_SHARE, 'vault-'));
    box.write(path.join(vault, 'Casebook/notes/Releases.md'), '# Releases are cut on Tuesdays\n\nNever on Fridays.\n');

    expect(await box.cli(init(box, vault))).toMatchObject({ code: 0 });
    expect(readText(path.join(box.claudeDir, 'CLAUDE.md'))).toBeUndefined();
    expect((await box.hook('SessionStart', { source: 'startup' })).context).toContain('Tuesdays');
    const checks = JSON.parse((await box.cli(['doctor', '--json'])).stdout);
    expect(checks).toContainEqual(expect.objectContaining({ name: 'Digests', level: 'ok' }));
  });
});
