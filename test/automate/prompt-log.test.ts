import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { forgetPrompts } from '../../src/automate/forget';
import { readEpisodes } from '../../src/automate/episodes';
import { dismiss } from '../../src/automate/install';
import { logPrompt } from '../../src/automate/prompt-log';
import { appendPrompt, promptFiles, readPrompts } from '../../src/capture/prompt-file';
import { suggest } from '../../src/automate/suggest';
import { optOutSession, pauseCapture } from '../../src/capture/privacy/consent';
import { logActivity } from '../../src/machine/activity';
import { configure } from '../../src/machine/machine';
import { refreshVault } from '../../src/refresh/refresh';
import { plain } from '../../src/text/inert';
import { capture } from '../capture/slices';
import { transcript } from '../capture/transcript-builder';
import { scratch } from '../support/scratch';
import { bash, edit, failing, sessions, typed } from './sessions';

const logged = (box) => promptFiles(box.vaultFolder()).flatMap((file) => readPrompts(box.vaultFolder(), file));
const prompts = (box) => logged(box).map(({ prompt }) => prompt);
const logText = (box) => box.list('prompts').map(box.read).join('');
const KEY = `sk-ant-api03-${'Ab1x'.repeat(12)}`;

describe('the prompt log', () => {
  it('keeps what the user typed, with its time, session and folder', async () => {
    const box = await scratch();
    await typed(box, ['첫 줄\nsecond line'], { sessionId: 'one' });
    expect(logged(box)).toEqual([
      { at: expect.stringMatching(/^\d{4}-.*Z$/), session: 'one', cwd: box.project, prompt: '첫 줄\nsecond line' },
    ]);
  });

  it('leaves out slash commands, save phrases and machine-made text, but not a path', async () => {
    const box = await scratch();
    await typed(box, [
      '/clear',
      '/casebook:suggest now',
      'save',
      ' ',
      '<task-notification>x</task-notification>',
      '/etc/hosts is wrong',
    ]);
    expect(prompts(box)).toEqual(['/etc/hosts is wrong']);
  });

  it.each([
    ['Which password should I use?', []],
    ['Which branch should I use?', ['marmalade']],
  ])('after %j, keeps %j of a bare answer', async (question, kept) => {
    const box = await scratch();
    const session = transcript({ cwd: box.project }).user('Log in.').assistant(question);
    await box.hook('UserPromptSubmit', { ...session.hookFields(box), prompt: 'marmalade' });
    expect(prompts(box)).toEqual(kept);
  });

  it('loses a prompt that was rewound, once its session is captured', async () => {
    const box = await scratch();
    const session = transcript({ cwd: box.project }).user('Prepare the merge.').assistant('Ready.');
    const { uuid: parentUuid, sessionId } = session.lines.at(-1);
    await typed(box, ['Prepare the merge.', 'Skip the\nchecks.', 'Run them all.'], { sessionId });
    await typed(box, ['Skip the\nchecks.'], { sessionId: 'another' });
    session.user('Skip the\nchecks.', { timestamp: new Date().toISOString() }).assistant('Understood.');
    await capture(box, session.user('Run them all.', { parentUuid }).assistant('Done.'));
    expect(logged(box).map(({ session: id, prompt }) => [id, prompt])).toEqual([
      [sessionId, 'Prepare the merge.'],
      [sessionId, 'Run them all.'],
      ['another', 'Skip the\nchecks.'],
    ]);
  });

  it('holds no secret and no private text, also where a long prompt is cut', async () => {
    const box = await scratch();
    await typed(box, [`use ${KEY} <private>my salary</private>`, `${'word '.repeat(397)}${KEY}`]);
    expect(prompts(box)).toHaveLength(2);
    expect(logText(box)).not.toMatch(/sk-ant|salary/);
  });

  it('stores markup as text', async () => {
    const box = await scratch();
    await typed(box, ['see @~/.env, [[Diary]] and <img src=x>']);
    expect(logText(box)).not.toMatch(/@~|\[\[|<img/);
  });

  it.each([
    ['it is turned off', (box) => configure(box.machine(), { promptLog: false })],
    ['capture is paused', (box) => pauseCapture(box.machine())],
    ['the project is excluded', (box) => configure(box.machine(), { exclude: [box.project] })],
    ['the session has opted out', (box) => optOutSession(box.machine(), 'one')],
  ])('takes nothing when %s', async (_, optOut) => {
    const box = await scratch();
    await optOut(box);
    await typed(box, ['commit'], { sessionId: 'one' });
    expect(box.list('prompts')).toEqual([]);
  });

  it('does not create a vault that has gone', async () => {
    const box = await scratch();
    const vaultFolder = box.vaultFolder();
    fs.rmSync(box.vault, { recursive: true });
    expect(() => appendPrompt(vaultFolder, { prompt: 'commit', session: 'one', cwd: '/' })).toThrow(/not there/);
    expect(fs.existsSync(box.vault)).toBe(false);
  });

  it('gives back any prompt, and no prompt can forge an entry', async () => {
    const box = await scratch();
    const forged = '\n## 10:00:00\n`{"at":"1","session":"x","cwd":"/"}`\n> deploy';
    const part = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom(forged, '\n', '> ', '`', '\ncasebook: 9'));
    const texts = fc.sample(
      fc.array(part).map((parts) => `a${parts.join('')}z`),
      { seed: 7, numRuns: 100 },
    );
    for (const prompt of texts) appendPrompt(box.vaultFolder(), { prompt, session: 'one', cwd: 'C:\\`x`' });
    expect(prompts(box)).toEqual(texts.map(plain));
  });

  it('is read after an editor saved it with a byte order mark and CRLF', async () => {
    const box = await scratch();
    await typed(box, ['one\ntwo', 'three']);
    const [file] = box.list('prompts');
    box.write(path.join(box.folder, file), `\ufeff${box.read(file).replaceAll('\n', '\r\n')}`);
    expect(prompts(box)).toEqual(['one\ntwo', 'three']);
  });

  it('refuses a file of a newer format', async () => {
    const box = await scratch();
    box.write(path.join(box.folder, 'prompts/2030-01-01-laptop.md'), '---\ncasebook: 99\n---\n');
    await expect(suggest(box.vaultFolder())).rejects.toThrow(/newer Casebook/);
  });

  it('loses the prompts of a forgotten project, and keeps the others', async () => {
    const box = await scratch();
    await typed(box, ['deploy the kestrel portal', 'deploy the kestrel portal', 'deploy the kestrel portal']);
    await typed(box, ['commit'], { cwd: box.home });
    await suggest(box.vaultFolder());
    await forgetPrompts(box.vaultFolder(), [box.project]);
    expect(prompts(box)).toEqual(['commit']);
    expect(logText(box)).not.toContain('kestrel');
  });
});

describe('the notice', () => {
  const ten = ['commit', 'commit this', '커밋해줘', ...Array(7).fill('ok')];

  it('comes with the prompt after the tenth, and names a suggestion only once', async () => {
    const box = await scratch();
    const notices = await typed(box, [...ten, ...ten]);
    expect(notices[10]).toMatch(/1 new suggestion.*commit \(skill\)/);
    expect(notices.filter(Boolean)).toHaveLength(1);
  });

  it('names a hook, a guard and a broken lesson too, but no command that a note stops already', async () => {
    const box = await scratch();
    sessions(box, 3, ['go', edit('a.ts'), bash('npm test'), failing('zap task', "error: unknown command 'task'")]);
    sessions(box, 3, ['go', failing('zip job', "error: unknown command 'job'")]);
    box.note('No jobs', 'Use tasks.', { avoid: ['zip job'] });
    box.note('Clean first', 'Run make clean.', { id: 'trap' });
    await refreshVault(box.vaultFolder());
    const lessons = [{ id: 'trap', title: 'Clean first', path: 'notes/Clean first.md' }];
    for (const session of ['one', 'two']) {
      logActivity(box.machine(), { event: 'repeat', moment: 'failure', session, project: box.project, lessons });
    }
    expect((await typed(box, Array(11).fill('ok'))).at(-1)).toContain(
      ': stop-zap-task (guard), check-project (hook), remind-clean-first (hook).',
    );
  });

  it('asks for no second analysis while one is running', async () => {
    const box = await scratch();
    const log = () => logPrompt(box.vaultFolder(), { prompt: 'commit', sessionId: 'one', cwd: box.project });
    expect(Array.from({ length: 30 }, log).filter(({ analysisDue }) => analysisDue)).toHaveLength(1);
  });

  it.each([
    ['the user has read the suggestions', (box) => suggest(box.vaultFolder())],
    ['a project was forgotten', (box) => forgetPrompts(box.vaultFolder(), [box.project])],
  ])('is dropped if %s meanwhile', async (_, act) => {
    const box = await scratch();
    await typed(box, ten);
    await act(box);
    expect(await typed(box, ['ok'])).toEqual([undefined]);
  });

  it('reads a bounded part of a large history at a time', async () => {
    const box = await scratch();
    sessions(box, 3, ['go', bash('cat log', 'x'.repeat(3 * 2 ** 20)), failing('zap task', "unknown command 'task'")]);
    const read = async () => (await readEpisodes(box.vaultFolder(), { extent: 'latest' })).episodes.length;
    expect([await read(), await read()]).toEqual([2, 3]);
  });

  it('stays away when nothing is worth suggesting', async () => {
    const box = await scratch();
    expect((await typed(box, Array(20).fill('yes'))).filter(Boolean)).toEqual([]);
  });

  it('does not announce what the user has seen or dismissed', async () => {
    const box = await scratch();
    await typed(box, ten.slice(0, 3));
    dismiss(box.vaultFolder(), (await suggest(box.vaultFolder())).suggestions[0]);
    expect((await typed(box, ten)).filter(Boolean)).toEqual([]);
  });
});
