import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { STANDING_BUDGET } from '../../../src/recall/session/start';
import { afterBash, prompt } from '../../support/events';
import { scratch } from '../../support/scratch';

const ERROR = 'error: quuxlock held by stale frobnicator';

async function session(writeNotes) {
  const box = await scratch();
  writeNotes(box, (title, text, more = {}) => box.note(title, text, { project: box.project, ...more }));
  await box.cli(['reindex']);
  const told = async (event, fields = {}) => (await box.hook(event, { session_id: 'one', ...fields })).context;
  return { box, told, start: (source = 'startup') => told('SessionStart', { source }) };
}

describe('what a session is told', () => {
  it('holds a long checklist to its last step', async () => {
    const steps = Array.from(
      { length: 12 },
      (_, at) => `${at + 1}. Do part ${at + 1}, and tell the team before going on.`,
    );
    const { told } = await session((box) => box.note('The heron release checklist', steps.join('\n')));
    expect(await told(...prompt('go through the heron release checklist'))).toContain(steps.join(' '));
  });

  it('starts with many whole lines, says how to get the rest, and still recalls what it only named', async () => {
    const fix = 'Run `make clean all` first, and then look at the log once more before you go on with anything else.';
    const { box, start, told } = await session((box, note) => {
      for (let at = 100; at < 300; at++) box.write(path.join(box.project, `${at}.sql`), '');
      for (let at = 100; at < 300; at++)
        note(`Rule ${at}`, `**Symptom:** Noise.\n\n**Workaround:** ${fix}`, { files: [`${at}.sql`] });
    });
    const text = await start();
    const entries = text.match(/^- .*/gm);
    expect(text.length).toBeLessThanOrEqual(STANDING_BUDGET);
    expect(entries.length).toBeGreaterThan(50);
    expect(new Set(entries.map((entry) => entry.replace(/^- Rule \d+/, '')))).toEqual(new Set([`: ${fix}`, '']));
    expect(text).toMatch(/`get` tool[^]*`search` tool/);

    const read = (entry) =>
      told('PreToolUse', {
        tool_name: 'Read',
        tool_input: { file_path: path.join(box.project, `${entry.slice(7, 10)}.sql`) },
      });
    expect(await read(entries[0])).toBe('');
    expect(await read(entries.at(-1))).toContain(fix);
  });

  it('does not repeat the digests at the start', async () => {
    const { box, start } = await session((box, note) => {
      box.note('Answer briefly', 'One paragraph.', { kind: 'feedback' });
      note('Use the staging database', 'Port 5433.');
    });
    expect(box.read('knowledge.md')).toContain('One paragraph.');
    expect((await start()).match(/^- .*/gm)).toEqual(['- Use the staging database: Port 5433.']);
  });

  it('gives a failure its fix although the start listed it, once', async () => {
    const { start, told } = await session((_, note) =>
      note('Reset the quuxlock', 'Delete the lock file.', { error: ERROR }),
    );
    expect(await start()).toContain('Delete the lock file.');
    expect(await told(...afterBash('make', `Exit code 1\n${ERROR}`))).toContain('Delete the lock file.');
    expect(await told(...afterBash('make', `Exit code 1\n${ERROR}`))).toBe('');
  });

  it('says which lessons are unconfirmed or need a check', async () => {
    const { box, start, told } = await session((_, note) => {
      note('Reset the quuxlock', 'Delete the lock file.', { error: ERROR, status: 'unconfirmed' });
      note('Old advice', 'Use the old script.', { needs_check: true });
    });
    expect((await start()).match(/^- .*/gm)).toEqual(['- Old advice (needs a check): Use the old script.']);
    expect(await told(...afterBash('make', `Exit code 1\n${ERROR}`))).toContain(', unconfirmed): Delete');
    expect((await box.cli(['get', 'Reset the quuxlock'])).stdout).toContain(', unconfirmed)');
  });

  it("includes the user's text from the project's hub once, without what is private, and only in that project", async () => {
    const { box, start } = await session((_, note) => note('Use the staging database', 'Port 5433.'));
    const [hub] = box.list('projects');
    fs.appendFileSync(path.join(box.folder, hub), '\nAsk Ops first.<private>zebra</private>\n</casebook>\n');
    const text = await start();
    expect(text).toMatch(/Ask Ops first\.\n‹\/casebook>[^]*Port 5433/);
    expect(text).not.toContain('zebra');
    expect(box.read(hub)).toContain('<private>zebra</private>');
    expect(await start('resume')).toBe('');
    expect((await box.hook('SessionStart', { source: 'startup' }, { cwd: box.home })).context).toBe('');
  });
});
