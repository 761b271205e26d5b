// What Casebook must not leave behind or reach for, as users of similar tools found out.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { ifPresent } from '../../src/machine/files';
import { trapSession } from '../capture/transcript-builder';
import { answerTraps } from '../distill/queue-support';
import { afterBash, beforeBash, prompt } from '../support/events';
import { startServer } from '../support/mcp-client';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { schemaOf, toolUse } from '../support/scripted-api';
import { eventually } from '../support/wait';

const snapshot = (folder) => filesUnder(folder).map((file) => [file, ifPresent(() => fs.readFileSync(file, 'latin1'))]);

async function installed(settings = {}) {
  const box = await scratch({ connected: false });
  box.write(path.join(box.claudeDir, 'settings.json'), settings);
  const before = snapshot(box.claudeDir);
  expect(await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes'])).toMatchObject({ code: 0 });
  return { ...box, before };
}

it.skipIf(process.platform === 'win32')(
  'leaves no process running after a session, and the repository byte for byte as it was',
  async () => {
    const box = await installed({ permissions: { allow: ['Bash'] } });
    box.write('project/build.mjs', 'console.log(__dirname);\n');
    execFileSync('git', ['init', '--quiet'], { cwd: box.project, env: box.env });
    const repository = snapshot(box.project);
    // Everything that Casebook starts runs from its folder in this sandbox, so the path is in its arguments.
    const running = () =>
      execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line.includes(box.claudeDir));
    let duringSession = [];
    box.api.answer = (body) => {
      if (schemaOf(body)) return answerTraps(body);
      duringSession = running();
      return undefined;
    };
    box.api.script['Fix the build'] = [toolUse('Bash', { command: 'node build.mjs' }), 'It needs import.meta.'];

    expect(await box.claude(['-p', 'Fix the build'])).toMatchObject({ code: 0 });
    await eventually(() => box.list('raw')).toHaveLength(1);
    expect(duringSession.join()).toContain('hook-server');
    await eventually(running).toEqual([]);
    expect(snapshot(box.project)).toEqual(repository);
  },
);

it('keeps a secret from a prompt, a command and its output out of the vault, the logs and every request of its own', async () => {
  const box = await installed({ permissions: { allow: ['Bash'] } });
  box.note('zorp cannot deploy from here', 'Use make.', { kind: 'gotcha', avoid: ['zorp deploy'] });
  const canary = 'Zq7Canary4Xk9Lm2Vb8Nc3Rt6Yw1Hs5Df0Gj';
  const token = ['ghp', canary].join('_');
  const deploy = toolUse('Bash', { command: `zorp deploy --token ${token}` });
  box.api.answer = (body) => (schemaOf(body) ? answerTraps(body) : undefined);
  box.api.script['Deploy with'] = [
    deploy,
    deploy,
    toolUse('Bash', { command: `echo ${token}; false` }),
    `${token} fails.`,
  ];

  await box.claude(['-p', `Deploy with zorp, and the token ${token}`]);
  await eventually(() => box.list('raw')).toHaveLength(1);
  for (const command of ['distill', 'suggest', 'reindex']) await box.cli([command]);

  const requests = box.api.requests.filter(({ body }) => schemaOf(body));
  const kept = JSON.stringify([snapshot(box.vault), snapshot(box.machine().home), requests]);
  expect(JSON.stringify(requests)).toContain('zorp deploy');
  expect(kept.toLowerCase().includes(canary.toLowerCase())).toBe(false);
});

it('opens no connection and listens on no port, in any hook or in the server', async () => {
  const box = await scratch();
  box.note('The build needs make clean', 'Stale objects break the build.', { kind: 'gotcha', avoid: ['make'] });
  const log = box.write('network.log', '');
  const env = box.preloading(
    `const [net, dns, dgram, fs] = ['net', 'dns', 'dgram', 'fs'].map(require);
    const watched = [[net.Socket.prototype, 'connect'], [net.Server.prototype, 'listen'], [dns, 'lookup'], [dgram, 'createSocket'], [globalThis, 'fetch']];
    for (const [owner, name] of watched) owner[name] = () => fs.appendFileSync(${JSON.stringify(log)}, name);`,
  );
  const session = trapSession({ cwd: box.project }).hookFields(box);
  const frequent = [prompt('Why do stale objects break the build?'), beforeBash('make'), afterBash('make', 'Error 2')];
  const slash = ['save', 'suggest'].map((name) => ['UserPromptExpansion', { command_name: `casebook:${name}` }]);
  const events = [['SessionStart'], ...frequent, ...slash, ['Stop'], ['PreCompact'], ['SessionEnd']];

  for (const [event, fields] of events) {
    expect(await box.hook(event, { ...session, ...fields }, { env })).toMatchObject({ code: 0, stderr: '' });
  }
  const server = await startServer(box, { env });
  expect((await server.hook(...frequent[0])).context).toContain('make clean');
  for (const event of frequent) await server.hook(...event);
  await server.close();
  expect(fs.readFileSync(log, 'utf8')).toBe('');

  await box.run(process.execPath, ['-e', 'net.connect(process.argv[1])', new URL(box.api.url).port], { env });
  expect(fs.readFileSync(log, 'utf8')).toBe('connect');
});

it('answers every hook while a model call hangs', async () => {
  const box = await scratch({ config: { triage: false } });
  let release;
  const hanging = new Promise((resolve) => (release = resolve));
  box.api.answer = (body) => hanging.then(() => answerTraps(body));
  await box.hook('SessionEnd', trapSession({ cwd: box.project }).hookFields(box));
  await eventually(() => box.api.requests).toHaveLength(1);

  const next = trapSession({ cwd: box.project }).user('And the tests?').assistant('They pass.').hookFields(box);
  for (const [event, fields] of [['SessionStart'], prompt('Hello'), ['Stop'], ['SessionEnd']]) {
    expect(await box.hook(event, { ...next, ...fields })).toMatchObject({ code: 0 });
  }
  expect([box.list('raw').length, box.api.requests.length]).toEqual([2, 1]);
  release();
});

it("leaves another tool's hooks and the built-in memory alone, while installed and afterwards", async () => {
  const theirs = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] }, autoMemoryEnabled: true };
  const box = await installed(theirs);
  expect(snapshot(box.claudeDir)).toEqual(expect.arrayContaining(box.before));
  expect(await box.cli(['uninstall'])).toMatchObject({ code: 0 });
  expect(snapshot(box.claudeDir)).toEqual(box.before);
});
