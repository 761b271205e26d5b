// What `casebook suggest` writes is loaded and run by the real client, against the scripted API.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { bash, COMMIT, edit, failing, read, sessions } from '../automate/sessions';
import { scratch } from '../support/scratch';
import { requestText, toolUse } from '../support/scripted-api';

async function installed(events, level) {
  const box = await scratch();
  sessions(box, 3, events);
  expect(await box.cli(['suggest', 'install', 'all', '--level', level, '--yes'])).toMatchObject({
    code: 0,
    stderr: '',
  });
  return box;
}

const sent = (box) => JSON.stringify(box.api.requests.map(({ body }) => body.messages));

describe.each(['user', 'project'])('at %s level, a generated', (level) => {
  it('skill is listed and run, and the words in it stay words', async () => {
    const box = await installed(['commit @canary.json !`touch ran`', ...COMMIT], level);
    box.write(path.join(box.project, 'canary.json'), '"file-was-read"');
    const [{ name }] = JSON.parse((await box.cli(['suggest', 'history', '--json'])).stdout);
    expect((await box.claude(['-p', `/${name} only the cart`, '--allowedTools', 'Bash'])).code).toBe(0);
    expect(sent(box)).toContain('3. `git commit -m …`');
    expect(sent(box)).toContain('before the above: only the cart');
    expect(sent(box)).not.toContain('file-was-read');
    expect(fs.existsSync(path.join(box.project, 'ran'))).toBe(false);
  });

  it('agent runs with its instructions and read-only tools', async () => {
    const box = await installed(['review this code', read('a.ts')], level);
    box.api.script = {
      'second opinion': [
        toolUse('Agent', { subagent_type: 'review-agent', description: 'Review', prompt: 'Look at the cart' }),
      ],
    };
    expect((await box.claude(['-p', 'get a second opinion'])).code).toBe(0);
    const { body } = box.api.requests.find(({ body }) => requestText(body).includes('Change nothing. Report'));
    expect(body.tools.map(({ name }) => name).sort()).toEqual(['Glob', 'Grep', 'Read']);
  });

  it('hook runs the check after an edit and hands its failure to Claude, until it is undone', async () => {
    const box = await installed(['go', edit('a.ts'), bash('node lint')], level);
    box.write(path.join(box.project, 'lint.js'), 'console.log("cart.ts: missing semicolon"); process.exit(1)');
    async function checksAfter(file) {
      box.api.requests.length = 0;
      box.api.script = {
        'write it': [toolUse('Write', { file_path: path.join(box.project, file), content: 'x' }), 'Done.'],
      };
      expect((await box.claude(['-p', 'write it', '--permission-mode', 'acceptEdits'])).code).toBe(0);
      expect(fs.existsSync(path.join(box.project, file))).toBe(true);
      return sent(box).includes('cart.ts: missing semicolon');
    }
    expect(await checksAfter('cart.ts')).toBe(true);
    expect(await checksAfter('notes.md')).toBe(false);
    expect((await box.cli(['suggest', 'undo', 'check-project'])).code).toBe(0);
    expect(await checksAfter('other.ts')).toBe(false);
  });
});

describe('casebook suggest', () => {
  it('prints an array, best first, and installs nothing unasked', async () => {
    const box = await scratch();
    sessions(box, 3, ['commit', ...COMMIT, 'go', failing('zap task', "error: unknown command 'task'")]);
    expect(JSON.parse((await box.cli(['suggest', '--json'])).stdout)).toMatchObject([
      { name: 'commit', type: 'skill', score: 8 },
      { name: 'stop-zap-task', type: 'guard', score: 7 },
    ]);
    const unasked = await box.cli(['suggest', 'install', '1']);
    expect(unasked).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('SKILL.md'),
      stderr: expect.stringContaining('--yes'),
    });
    expect(fs.readdirSync(box.project)).toEqual([]);
    expect((await box.cli(['suggest', 'dismiss', '9'])).stderr).toContain('There is no suggestion "9"');
  });

  it('leaves a project that is not on this machine out of "all", and says so', async () => {
    const box = await scratch();
    sessions(box, 3, ['commit', ...COMMIT]);
    sessions(box, 3, ['deploy', bash('make deploy')], { cwd: '/work/moved-away' });
    const { code, stderr } = await box.cli(['suggest', 'install', 'all', '--yes']);
    expect([code, stderr]).toEqual([0, expect.stringContaining('Left out: deploy is for /work/moved-away')]);
    expect(fs.readdirSync(path.join(box.project, '.claude/skills'))).toEqual(['commit']);
  });

  it('answers the slash command in the real client, without a model call', async () => {
    const box = await scratch();
    sessions(box, 3, ['commit', ...COMMIT]);
    expect((await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes'])).code).toBe(0);
    expect((await box.claude(['-p', '/casebook:suggest'])).stdout).toContain('1. commit (skill, from 3 sessions)');
    expect(box.api.requests).toEqual([]);
  });

  it('installs a guard that stops its command', async () => {
    const box = await installed(['go', failing('zap task', "error: unknown command 'task'")], 'project');
    const { output } = await box.hook('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'zap task build' } });
    expect(output.hookSpecificOutput.permissionDecision).toBe('deny');
  });
});
