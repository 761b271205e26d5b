import fs from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listProblems } from '../../src/machine/problems';
import { connectRemote } from '../../src/sync/sync';
import { addSlice, answerTraps, trap, trapTurns } from '../distill/queue-support';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { git, machineOn, twoMachines } from './machines';

const PORTS = 'notes/Ports.md';
const SECRET = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;

async function sharingANote() {
  const machines = await twoMachines();
  machines.a.note('Ports', 'The API listens on 8080.\n\nThe admin page is off.\n\nMetrics are on 9090.');
  await machines.converge();
  return machines;
}

describe('two machines', { timeout: 60_000 }, () => {
  test('converge when they learn and sync at the same moment', async () => {
    const { a, b, converge } = await twoMachines();
    await Promise.all([a.learn(1), b.learn(2)]);
    await Promise.all([a.sync(), b.sync()]);
    await converge();

    expect(a.contents()).toEqual(b.contents());
    expect(a.list('notes')).toHaveLength(2);
    expect(a.list('projects')).toHaveLength(1);
    const hub = a.read(a.list('projects')[0]);
    for (const number of [1, 2]) expect(hub).toContain(trap(number).title);
    expect(await a.sync()).toMatchObject({ pulled: [], pushed: [] });
  });

  test('make one lesson with two sources of a trap that both met between two syncs', async () => {
    const { a, b, converge } = await twoMachines();
    await a.learn(1);
    await b.learn(2, { turns: [...trapTurns(1), { speaker: 'user', text: 'Thanks.' }] });
    await converge();

    expect(a.contents()).toEqual(b.contents());
    const lessons = (await a.lessons()).toSorted((one, other) => other.seen - one.seen);
    expect(lessons).toMatchObject([{ status: 'active', seen: 2, sources: { length: 2 } }, { status: 'superseded' }]);
  });

  test('a pulled lesson is in the digest and found by search at once', async () => {
    const { a, b } = await twoMachines();
    a.note('Flaky proxy', 'The staging proxy drops idle sockets after a minute.');
    await a.sync();
    expect((await b.cli(['sync'])).stdout).toMatch(/^Pulled [1-9]/);
    expect(b.read('knowledge.md')).toBe(a.read('knowledge.md'));
    expect((await b.cli(['search', 'idle sockets'])).stdout).toContain('Flaky proxy');
  });

  test('catch up after an offline spell, which shows as a problem until it ends', async () => {
    const { a, b, converge } = await sharingANote();
    fs.renameSync(a.remote, `${a.remote}.away`);
    await a.learn(1);
    b.edit(PORTS, '8080', '8081');
    await expect(a.sync()).rejects.toThrow(/Sync failed.*Nothing is lost/);
    expect((await a.cli(['sync'])).code).toBe(1);
    expect(listProblems(a.machine()).find(({ area }) => area === 'sync').count).toBeGreaterThan(1);

    fs.renameSync(`${a.remote}.away`, a.remote);
    await converge();
    expect(a.contents()).toEqual(b.contents());
    expect(a.read(PORTS)).toContain('8081');
    expect(b.list('notes')).toHaveLength(2);
    expect(listProblems(a.machine())).toEqual([]);
  });

  test('both keep both versions of a line that both changed', async () => {
    const { a, b, converge } = await sharingANote();
    a.edit(PORTS, '8080', '7000');
    b.edit(PORTS, '8080', '6000');
    await a.sync();
    const [copy] = (await b.sync()).conflicts;
    await converge();

    expect(a.contents()).toEqual(b.contents());
    expect(a.read(PORTS)).toContain('7000');
    expect(a.read(copy)).toContain('6000');
    expect(Object.values(a.contents()).join()).not.toContain('<<<<<<<');
  });

  test('edits of different lines end up in one note', async () => {
    const { a, b, converge } = await sharingANote();
    a.edit(PORTS, '8080', '7000');
    b.edit(PORTS, '9090', '9191');
    await converge();
    expect(a.list('notes')).toEqual([PORTS]);
    expect(a.read(PORTS)).toMatch(/7000[^]*9191/);
  });

  test('one trap met again on both is one note that counts all three', async () => {
    const { a, b, converge } = await twoMachines();
    await a.learn(1);
    await converge();
    const again = (text) => ({ turns: [...trapTurns(1), { speaker: 'user', text }] });
    await Promise.all([a.learn(2, again('Thanks.')), b.learn(3, again('Good.'))]);
    await converge();
    expect(a.list('notes')).toHaveLength(1);
    expect((await a.lessons())[0].seen).toBe(3);
    expect(a.contents()).toEqual(b.contents());
  });

  test('a deletion reaches the other machine, into its trash', async () => {
    const { a, b, converge } = await sharingANote();
    fs.rmSync(a.file(PORTS));
    b.edit(PORTS, 'kind: knowledge', 'kind: knowledge\nseen: 2');
    await converge();
    expect([a.list('notes'), b.list('notes')]).toEqual([[], []]);
    expect(b.read('knowledge.md')).not.toContain('Ports');
    expect(fs.existsSync(path.join(b.vault, '.trash/Casebook', PORTS))).toBe(true);
  });

  test('words typed on one machine outlive a deletion on the other', async () => {
    const { a, b, converge } = await sharingANote();
    fs.rmSync(a.file(PORTS));
    b.edit(PORTS, '8080', '6000');
    await converge();
    expect(a.read(PORTS)).toContain('6000');
  });

  test('text typed into both digests becomes notes, and the digests are the same again', async () => {
    const { a, b, converge } = await sharingANote();
    fs.appendFileSync(a.file('knowledge.md'), '\nAlways squash before merging.\n');
    fs.appendFileSync(b.file('knowledge.md'), '\nNever deploy on a Friday.\n');
    await converge();
    expect(a.contents()).toEqual(b.contents());
    expect(a.read('knowledge.md')).toContain('squash');
    expect(a.read('knowledge.md')).toContain('Friday');
    expect(a.list('.').join()).not.toContain('conflicted');
  });

  test('an emptied folder is filled again and deletes nothing elsewhere', async () => {
    const { a, b, converge } = await twoMachines();
    await a.learn(1);
    await converge();
    fs.rmSync(a.folder, { recursive: true });
    fs.mkdirSync(a.folder);
    await converge();
    expect((await a.lessons()).map(({ status }) => status)).toEqual(['active']);
    expect(b.list('notes')).toHaveLength(1);
  });

  test('a lost git directory, or a lock left by a killed git, loses and doubles nothing', async () => {
    const { a, b, converge } = await sharingANote();
    const state = (box) => path.join(box.machine().home, 'sync');
    fs.rmSync(state(a), { recursive: true });
    b.write(path.join(state(b), fs.readdirSync(state(b))[0], 'index.lock'), '');
    b.note('Queues', 'Jobs are retried three times.');
    await converge();
    expect(a.list('notes').sort()).toEqual([PORTS, 'notes/Queues.md']);
  });

  test('an attachment arrives byte for byte', async () => {
    const { a, b, converge } = await twoMachines();
    const bytes = Buffer.from([0x89, 0xff, 0, 13, 10, 0xc3]);
    a.write(a.file('notes/도표.png'), bytes);
    await converge();
    expect(fs.readFileSync(b.file('notes/도표.png'))).toEqual(bytes);
  });
});

describe('what leaves the machine', { timeout: 60_000 }, () => {
  test('slices and the prompt log stay local, and the lesson keeps its quote without them', async () => {
    const { a, b, converge } = await twoMachines();
    a.write(a.file('prompts/log.md'), 'deploy it');
    await a.learn(1);
    await converge();
    expect(a.pushed().filter((file) => /^(raw|prompts)\//.test(file))).toEqual([]);
    expect((await b.lessons())[0].quotes).toEqual([trap(1).error]);
  });

  test('with syncRaw they go too, despite .gitignore, but a dropped export does not', async () => {
    const { a, b, converge } = await twoMachines({ syncRaw: true });
    a.write(a.file('.gitignore'), 'raw/\nprompts/\n');
    a.write(a.file('prompts/log.md'), 'deploy it');
    await a.learn(1);
    a.write(a.file('raw/conversations.json'), '[]');
    await converge();
    expect(b.list('raw')).toEqual(['raw/2027-01-01/2027-01-01-0900-1.md']);

    await a.cli(['config', 'set', 'syncRaw', 'false']);
    a.write(a.file('prompts/log.md'), 'deploy it\nsomething private');
    await converge();
    expect(b.read('prompts/log.md')).toBe('deploy it');
  });

  test('a note with a secret typed into it is held back and named', async () => {
    const a = await machineOn();
    a.note('Token', `Use ${SECRET} for the mirror.`);
    a.note('Mirror', 'It wants 9sYb3HdC6fGj1AeU1q8Zr2LmX7vTn4KpW');
    a.note('Roadmap', "The sheet's id is 1q8Zr2LmX7vTn4KpW9sYb3HdC6fGj1AeU");
    a.write(a.file('notes/scan.pdf'), 'stream 1q8Zr2LmX7vTn4KpW9sYb3HdC6fGj1AeU');
    const { heldBack } = await a.sync();
    expect(heldBack).toEqual(
      ['notes/Mirror.md', 'notes/Token.md'].map((path) => ({ path, reason: expect.stringContaining('secret') })),
    );
    expect(git(a, a.remote, 'log', '-p', 'casebook')).not.toContain(SECRET);
  });

  test("a vault's own repository keeps its index, branch and remote work, also when the remote is shared", async () => {
    const a = await machineOn();
    git(a, a.vault, 'init', '--initial-branch=main');
    a.write(path.join(a.vault, 'Diary.md'), 'first');
    git(a, a.vault, 'add', '.');
    git(a, a.vault, 'commit', '-m', 'Start');
    git(a, a.vault, 'push', a.remote, 'main');
    a.write(path.join(a.vault, 'Diary.md'), 'staged');
    git(a, a.vault, 'add', 'Diary.md');
    const dotGit = path.join(a.vault, '.git');
    const snapshot = () => filesUnder(dotGit).map((file) => [file, fs.readFileSync(file, 'latin1')]);
    const [before, main] = [snapshot(), git(a, a.remote, 'rev-parse', 'main')];

    a.note('Ports', 'The API listens on 8080.');
    const env = { GIT_DIR: dotGit, GIT_INDEX_FILE: path.join(dotGit, 'index') };
    expect((await a.cli(['sync'], { env, cwd: a.vault })).code).toBe(0);
    expect(snapshot()).toEqual(before);
    expect(git(a, a.remote, 'rev-parse', 'main')).toBe(main);
    expect(a.pushed()).toContain(PORTS);
    expect([...a.pushed(), ...a.list('.')].join()).not.toContain('Diary');
  });

  test('a push that the remote refuses is reported and sent again later', async () => {
    const a = await machineOn();
    const hook = a.write(path.join(a.remote, 'hooks/pre-receive'), '#!/bin/sh\necho read-only today >&2\nexit 1\n');
    fs.chmodSync(hook, 0o755);
    a.note('Ports', 'The API listens on 8080.');
    await expect(a.sync()).rejects.toThrow('read-only today');
    fs.rmSync(hook);
    await a.sync();
    expect(a.pushed()).toContain(PORTS);
  });

  test('a remote that wants a password fails at once instead of asking', async () => {
    const a = await machineOn();
    const server = createServer((_, response) => response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end());
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    connectRemote(a.vaultFolder(), `http://127.0.0.1:${server.address().port}/lessons.git`);
    await expect(a.sync()).rejects.toThrow(/could not read Username|unable to get password/);
  });
});

describe('connecting', { timeout: 60_000 }, () => {
  test('a second machine has the lessons after init, and pushes its own after a distillation', async () => {
    const a = await machineOn();
    await a.learn(1);
    await a.sync();
    const b = await scratch({ connected: false });
    b.api.answer = answerTraps;
    await b.cli(['init', '--vault', b.vault, '--backend', 'api', '--remote', a.remote, '--yes']);
    expect(b.list('notes')).toHaveLength(1);
    addSlice(b, 2);
    await b.cli(['distill']);
    expect(a.pushed().filter((file) => file.startsWith('notes/'))).toHaveLength(2);
  });

  test('says that the remote should be private', async () => {
    const a = await machineOn();
    expect(connectRemote(a.vaultFolder(), 'git@example.com:me/lessons.git')).toContain('private');
    expect(a.machine().config.remote).toBe('git@example.com:me/lessons.git');
  });

  test.each(['https://me:hunter2@example.com/x.git', `https://${SECRET}@example.com/x.git`, '--upload-pack=x'])(
    'refuses %s and stores nothing',
    async (url) => {
      const a = await machineOn();
      expect(() => connectRemote(a.vaultFolder(), url)).toThrow();
      expect(a.machine().config.remote).toBe(a.remote);
    },
  );
});

describe('notes as people leave them', { timeout: 60_000 }, () => {
  test('private text stays on its machine, through an edit from the other', async () => {
    const { a, b, converge } = await sharingANote();
    a.edit(PORTS, '8080.', '8080. <private>zebra</private>');
    a.write(a.file('notes/Hidden.md'), '<private>zebra</private>\n');
    await converge();
    b.edit(PORTS, '9090', '9191');
    await converge();
    expect(a.read(PORTS)).toMatch(/<private>zebra[^]*9191/);
    expect(b.list('notes')).toEqual([PORTS]);
    expect(git(a, a.remote, 'log', '-p', 'casebook')).not.toContain('zebra');
    expect(await a.sync()).toMatchObject({ pushed: [], heldBack: [] });
  });

  test.each([
    ['renames', 'a learned', true],
    ['edits', 'a learned', true],
    ['renames', 'a hand-written', false],
    ['edits', 'a hand-written', false],
  ])('a rename and an edit make one note when the machine that %s %s note syncs first', async (first, _, isLearned) => {
    const { a, b, converge } = await twoMachines();
    if (isLearned) await a.learn(1);
    else a.write(a.file(PORTS), 'The API listens on 8080.\n');
    await converge();
    const [note] = a.list('notes');
    fs.renameSync(a.file(note), a.file('notes/Renamed.md'));
    b.write(b.file(note), `${b.read(note)}\nAsk the desk first.\n`);
    await (first === 'renames' ? a : b).sync();
    await (first === 'renames' ? b : a).sync();
    await converge();
    expect([a.list('notes'), b.list('notes')]).toEqual([['notes/Renamed.md'], ['notes/Renamed.md']]);
    expect(a.read('notes/Renamed.md')).toContain('Ask the desk first.');
  });

  test('a remote that uses SHA-256 is pushed to and pulled from', async () => {
    const { a, b, converge } = await twoMachines();
    fs.rmSync(a.remote, { recursive: true });
    git(a, a.root, 'init', '--bare', '--object-format=sha256', a.remote);
    a.note('Ports', 'The API listens on 8080.');
    await converge();
    expect(b.list('notes')).toEqual([PORTS]);
  });

  test('an evicted or emptied note stays whole on the other machine', async () => {
    const { a, b, converge } = await sharingANote();
    a.note('Queues', 'Jobs are retried three times.');
    await converge();
    fs.renameSync(a.file(PORTS), a.file('notes/.Ports.md.icloud'));
    a.write(a.file('notes/Queues.md'), '');
    await converge();
    expect(b.read(PORTS) + b.read('notes/Queues.md')).toMatch(/8080[^]*retried/);
  });
});
