import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { dismiss } from '../../src/automate/install';
import { restore } from '../../src/automate/offers';
import { suggest } from '../../src/automate/suggest';
import { suggestInChat } from '../../src/chat/suggestions';
import { captureTranscripts } from '../../src/capture/capture';
import { logActivity } from '../../src/machine/activity';
import { scratch } from '../support/scratch';
import { repository } from '../capture/slices';
import { bash, COMMIT, edit, failing, read, session, sessions, typed } from './sessions';

const found = async (box) => (await suggest(box.vaultFolder())).suggestions;
const names = async (box) => (await found(box)).map(({ name, type }) => `${name} ${type}`);
const NO_TASK = failing('zap task test 2>&1', "error: unrecognized subcommand 'task'");

describe('skills and agents', () => {
  it('groups paraphrases in two languages, from the log alone', async () => {
    const box = await scratch();
    await typed(box, ['commit', 'commit this', '커밋해줘']);
    expect(await suggest(box.vaultFolder())).toMatchObject({
      mode: 'prompt-only',
      suggestions: [{ name: 'commit', type: 'skill', score: 5, sessions: 3 }],
    });
  });

  it('counts sessions and not prompts', async () => {
    const box = await scratch();
    await typed(box, Array(6).fill('commit'), { sessionId: 'one' });
    expect(await found(box)).toEqual([]);
  });

  it('never suggests an acknowledgement, whatever follows it', async () => {
    const box = await scratch();
    sessions(
      box,
      12,
      ['yes', 'ok', '1', '응 진행해', 'splendid mate'].flatMap((prompt) => [prompt, ...COMMIT]),
    );
    expect(await found(box)).toEqual([]);
  });

  it('adds a bonus for a stable sequence, and explains each point', async () => {
    const box = await scratch();
    sessions(box, 3, ['commit', bash('ls'), ...COMMIT]);
    const { mode, suggestions } = await suggest(box.vaultFolder());
    expect(mode).toBe('deep');
    expect(suggestions[0].points.map(({ points, reason }) => `${points} ${reason}`)).toEqual([
      '3 asked in 3 sessions',
      '2 a direct instruction',
      '3 followed by the same commands: git status, git add, git commit',
    ]);
    expect(suggestions[0]).toMatchObject({ score: 8, level: 'project' });
  });

  it('makes an agent of judgement over read-only tools, and a skill of a review that edits', async () => {
    const box = await scratch();
    sessions(box, 3, [
      '이 코드 리뷰해줘',
      bash('git diff'),
      read('a.ts'),
      'audit the dependencies',
      edit('package.json'),
    ]);
    expect(await names(box)).toEqual(['review-agent agent', 'audit-dependency skill']);
  });

  it('takes a report as a request only when the same commands follow it, and a question never', async () => {
    const box = await scratch();
    sessions(box, 10, ['merged', bash('git checkout main && git pull'), 'deployed', 'did you push?', bash('git push')]);
    expect(await found(box)).toMatchObject([
      { name: 'merge', recipe: { commands: ['git checkout main', 'git pull'] } },
    ]);
  });

  it('takes no remark and no lone follow-up for a request', async () => {
    const box = await scratch();
    sessions(box, 5, [
      'the design looks good',
      'lint is failing',
      'make it shorter',
      'show me',
      '적용해줘',
      '알아서 해줘',
    ]);
    expect(await found(box)).toEqual([]);
  });

  it('keeps requests apart that differ in their object', async () => {
    const box = await scratch();
    sessions(box, 3, ['deploy to staging', 'deploy to production']);
    expect(await names(box)).toEqual(['deploy-production skill', 'deploy-staging skill']);
  });

  it('takes a long request that was typed twice', async () => {
    const box = await scratch();
    const rules = 'Follow the checklist in docs/release.md, line by line, and tick each item. '.repeat(3);
    await typed(box, [`Prepare release 1.2\n${rules}`, `Prepare release 1.3\n${rules}`]);
    expect(await names(box)).toEqual(['prepare-release skill']);
  });

  it('names a request that has no English word', async () => {
    const box = await scratch();
    await typed(box, Array(3).fill('회의록 정리해줘'));
    expect((await found(box))[0].name).toBe('hoeuirok-jeongri');
  });

  it("puts none of one project's words or commands into a skill for all", async () => {
    const box = await scratch();
    sessions(box, 4, ['commit kestrel', bash('make kestrel-stamp'), bash('git commit --author kestrel')], {
      cwd: '/work/외주/app',
    });
    sessions(box, 3, ['commit', bash('git commit -q')], { cwd: '/work/개인/app' });
    const [{ level, recipe }] = await found(box);
    expect(level).toBe('user');
    expect(recipe).toMatchObject({
      request: 'commit',
      phrases: ['commit'],
      commands: [expect.stringMatching(/^git commit/)],
    });
    expect(JSON.stringify(recipe)).not.toContain('kestrel');
  });

  it('gives each project a skill of its own when every wording names one of them', async () => {
    const box = await scratch();
    for (const name of ['kestrel', 'osprey'])
      sessions(box, 3, [`triage the tickets at https://example.com/${name}`], { cwd: `/work/${name}` });
    expect(
      (await found(box)).map(({ project, recipe }) => [project.key, recipe.request.split('/').pop()]).sort(),
    ).toEqual([
      ['/work/kestrel', 'kestrel'],
      ['/work/osprey', 'osprey'],
    ]);
  });

  it('does not pool a confidential project with the others', async () => {
    const box = await scratch();
    box.write(path.join(box.folder, 'projects/Client.md'), '---\nkeys: [/work/client]\nconfidential: true\n---\n');
    sessions(box, 2, ['commit'], { cwd: '/work/client' });
    sessions(box, 2, ['commit']);
    expect(await found(box)).toEqual([]);
  });
});

describe('hooks', () => {
  it('finds the checks that always follow an edit', async () => {
    const box = await scratch();
    sessions(box, 3, ['go', edit('a.ts'), edit('README.md'), bash('npm run lint 2>&1 | tail -5'), bash('git push')]);
    expect(await found(box)).toMatchObject([
      { type: 'hook', recipe: { commands: ['npm run lint'], extensions: ['.ts'] } },
    ]);
  });

  it('keeps the case of a PowerShell command', async () => {
    const box = await scratch();
    sessions(box, 3, ['go', edit('a.cs'), { ...bash('dotnet test -c Release'), name: 'PowerShell' }]);
    expect(await found(box)).toMatchObject([{ recipe: { commands: ['dotnet test -c Release'] } }]);
  });

  it.each([
    ['', 1],
    ['web', 0],
  ])('knows from slices alone where the project is, and that a check ran in "%s"', async (folder, count) => {
    const box = await scratch();
    const root = repository(box, 'shop', 'git@example.com:acme/shop.git');
    const cwd = path.join(root, folder);
    fs.mkdirSync(cwd, { recursive: true });
    await box.hook('SessionStart', { source: 'startup' }, { cwd });
    const files = sessions(box, 3, ['go', edit('a.ts'), bash('npm run lint')], { cwd }).map(({ file }) => file);
    await captureTranscripts(box.vaultFolder(), files, { arrival: 'live' });
    for (const file of files) fs.rmSync(file);
    expect(await found(box)).toMatchObject(Array(count).fill({ type: 'hook', project: { root } }));
  });

  it.each([
    ['follows only sometimes', bash('npm run lint'), 3],
    ['is no check', bash('npm run deploy'), 0],
    ['does more than check', bash('make test deploy'), 0],
    ['never ends', bash('npm test -- --watch'), 0],
    ['runs in another folder', bash('cd web && npm run lint'), 0],
    ['follows Set-Location', { ...bash('Set-Location web; npm run lint'), name: 'PowerShell' }, 0],
    ['follows Push-Location', { ...bash('Push-Location web; npm run lint'), name: 'PowerShell' }, 0],
    ['holds shell syntax', bash('npm test -- "$(touch x)"'), 0],
  ])('leaves out a command that %s', async (_, call, without) => {
    const box = await scratch();
    sessions(box, 3, ['go', edit('a.ts'), call]);
    sessions(box, without, ['go', edit('a.ts')]);
    expect(await found(box)).toEqual([]);
  });
});

describe('guards', () => {
  it('blames the word that the error names, also behind a pipe, and finds what worked instead', async () => {
    const box = await scratch();
    session(box, ['go', bash('zap status'), NO_TASK, bash('task test')]);
    sessions(box, 2, ['go', bash('zap task lint 2>&1 | tail', "error: unrecognized subcommand 'task'")]);
    expect(await found(box)).toMatchObject([
      { type: 'guard', sessions: 3, recipe: { avoid: 'zap task', instead: 'task test' } },
    ]);
  });

  it.each([
    ['python manage.py shell', 'zsh: command not found: python', 'python'],
    ['sed -n 1p a | cat -A', 'cat: illegal option -- A', 'cat -A'],
    ['npm run lint', 'npm error Missing script: "lint"', 'npm run lint'],
    ['python3 -m pytest tests', '/usr/bin/python3: No module named pytest', 'python3 -m pytest'],
    ['pip install requests', 'error: externally-managed-environment', 'pip install'],
  ])('stops %s after "%s"', async (command, error, avoid) => {
    const box = await scratch();
    sessions(box, 3, ['go', failing(command, error)]);
    expect(await found(box)).toMatchObject([{ recipe: { avoid } }]);
  });

  it('does not stop a failing test, a call that the user refused, or a command that has worked since', async () => {
    const box = await scratch();
    const refused = {
      ...bash('terraform apply', "The user doesn't want to proceed with this tool use."),
      failed: true,
    };
    sessions(box, 4, ['go', failing('npm test', 'FAIL cart.test.ts'), refused, NO_TASK]);
    session(box, ['go', bash('zap task test')]);
    expect(await found(box)).toEqual([]);
  });

  it('is not fooled by one run whose refusal a pipe cut off, but believes several that come later', async () => {
    const box = await scratch();
    const quiet = ['go', bash('zap task test 2>&1 | tail -1', "For more information, try '--help'.")];
    for (const events of [['go', NO_TASK], quiet, ['go', NO_TASK], quiet]) session(box, events);
    expect(await names(box)).toEqual(['stop-zap-task guard']);
    session(box, quiet);
    expect(await found(box)).toEqual([]);
  });

  it('does not take the word "error" in the output of a command that passed for a failure', async () => {
    const box = await scratch();
    sessions(box, 3, ['go', bash('git commit -m "a\nb"', 'Error: expected by this test\n3 passed')]);
    expect(await found(box)).toEqual([]);
  });

  it('is for every project when a program is missing in two, but not when a script is', async () => {
    const box = await scratch();
    for (const name of ['kestrel', 'osprey']) {
      const noPython = [failing(`python ${name}.py`, 'zsh: command not found: python'), bash(`python3 ${name}.py`)];
      session(box, ['go', ...noPython, failing('npm run lint', 'npm error Missing script: "lint"')], {
        cwd: `/work/${name}`,
      });
    }
    expect(await found(box)).toMatchObject([{ level: 'user', recipe: { avoid: 'python', instead: undefined } }]);
  });

  it('keeps to the project in which the command fails', async () => {
    const box = await scratch();
    sessions(box, 3, ['go', NO_TASK]);
    session(box, ['go', bash('zap task test')], { cwd: '/work/other' });
    expect(await found(box)).toMatchObject([{ level: 'project', project: { key: box.project } }]);
  });
});

describe('a lesson that was broken although it was delivered', () => {
  const breakLesson = (box, ids) => {
    const lessons = [{ id: 'trap', title: 'Zap has no tasks', path: 'notes/Zap has no tasks.md' }];
    for (const session of ids)
      logActivity(box.machine(), { event: 'repeat', moment: 'failure', session, project: box.project, lessons });
  };

  it('becomes a guard when the transcripts show its command', async () => {
    const box = await scratch();
    box.note('Zap has no tasks', 'Run task directly.', { id: 'trap', error: "unrecognized subcommand 'task'" });
    breakLesson(
      box,
      sessions(box, 2, ['go', NO_TASK]).map(({ sessionId }) => sessionId),
    );
    expect(await names(box)).toEqual(['stop-zap-task guard']);
  });

  it('becomes a hook otherwise, once it was broken in two sessions', async () => {
    const box = await scratch();
    box.note('Zap has no tasks', 'Run task directly.', { id: 'trap' });
    breakLesson(box, ['one', 'one']);
    expect(await found(box)).toEqual([]);
    breakLesson(box, ['two']);
    expect(await names(box)).toEqual(['remind-zap-has-no-tasks hook']);
  });
});

describe('what is not offered', () => {
  it.each([
    (box) => box.write(path.join(box.claudeDir, 'skills/commit/SKILL.md'), 'x'),
    (box) => box.write(path.join(box.project, '.claude/commands/git-commit.md'), 'x'),
    (box) => box.write(path.join(box.claudeDir, 'commands/git/commit.md'), 'x'),
    (box) => {
      const installPath = path.dirname(path.dirname(box.write('plugin/commands/commit.md', 'x')));
      box.write(path.join(box.claudeDir, 'plugins/installed_plugins.json'), {
        plugins: { 'git@market': [{ installPath }] },
      });
    },
  ])('a skill that the user has (%#)', async (own) => {
    const box = await scratch();
    await typed(box, [...Array(3).fill('commit'), ...Array(3).fill('commit and update the changelog')]);
    own(box);
    expect(await names(box)).toEqual(['commit-update-changelog skill']);
  });

  it('a hook or a guard that the user has', async () => {
    const box = await scratch();
    sessions(box, 3, ['go', edit('a.ts'), bash('npm run lint'), NO_TASK]);
    expect(await found(box)).toHaveLength(2);
    box.note('No tasks', 'Run task directly.', { avoid: ['zap task'] });
    box.write(path.join(box.project, '.claude/settings.json'), {
      hooks: { Stop: [{ hooks: [{ command: 'npm run lint' }] }] },
    });
    expect(await found(box)).toEqual([]);
  });

  it('a dismissed suggestion, in whatever words it returns, until it is restored', async () => {
    const box = await scratch();
    await typed(box, Array(3).fill('commit'));
    dismiss(box.vaultFolder(), (await found(box))[0]);
    await typed(box, Array(5).fill('make meaningful commits'));
    expect(await found(box)).toEqual([]);
    restore(box.vaultFolder(), 'commit');
    expect(await found(box)).toHaveLength(1);
  });
});

describe('the report', () => {
  it('names its mode, and has the tables and linked evidence', async () => {
    const box = await scratch();
    sessions(box, 2, ['commit', read('a.ts'), edit('a.ts'), ...COMMIT, NO_TASK]);
    await typed(box, ['commit [[Diary]] | <b>']);
    await typed(box, ['commit']);
    const note = box.read((await suggest(box.vaultFolder())).path);
    for (const part of [
      'Deep mode',
      '| Bash | 6 | 2 |',
      'Read → Edit → Bash',
      'git status → git add → git commit',
      'unrecognized',
    ]) {
      expect(note).toContain(part);
    }
    expect(note).toMatch(/\[transcript\]\(<file:.*\.jsonl>\)/);
    expect(note).toContain(`[[Casebook/${box.list('prompts')[0].replace('.md', '')}|`);
    expect(note).not.toMatch(/\[\[Diary|<b>/);
  });

  it('is made without a model call, and with nothing written outside the vault', async () => {
    const box = await scratch();
    sessions(box, 3, ['commit', ...COMMIT]);
    expect(await suggestInChat(box.vaultFolder(), 'one', '')).toContain('1. commit (skill, from 3 sessions)');
    expect(box.api.requests).toEqual([]);
    expect([fs.readdirSync(box.project), fs.readdirSync(box.claudeDir)]).toEqual([[], ['projects']]);
  });
});

describe('picking in chat', () => {
  async function listed() {
    const box = await scratch();
    sessions(box, 3, ['commit', ...COMMIT]);
    const send = async (event, fields) => (await box.hook(event, { session_id: 'one', ...fields })).output;
    const slash = (command_args) => send('UserPromptExpansion', { command_name: 'casebook:suggest', command_args });
    const { reason } = await slash('');
    const type = (prompt) => send('UserPromptSubmit', { prompt });
    return { reason, slash, type, file: /Writes (.*)/.exec(reason)[1] };
  }

  it.each(['1', '1, 1', 'All', '1번'])('installs on %j the file that the list named, and undoes it', async (pick) => {
    const { reason, slash, type, file } = await listed();
    expect(reason).not.toMatch(/points|\+\d/);
    expect((await type(pick)).systemMessage).toContain('Casebook installed commit');
    expect(fs.existsSync(file)).toBe(true);
    await slash('undo commit');
    expect(fs.existsSync(file)).toBe(false);
  });

  it('installs nothing on a wrong number, or once the conversation has moved on', async () => {
    const { slash, type, file } = await listed();
    expect((await type('1, 7')).systemMessage).toContain('The list has no 7');
    await slash('');
    await type('Which of the three designs is best?');
    expect(await type('1')).toEqual({});
    expect(fs.existsSync(file)).toBe(false);
  });
});
