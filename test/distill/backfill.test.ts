import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { optOutSession } from '../../src/capture/privacy/consent';
import { backfill, listPastSessions } from '../../src/distill/backfill';
import { spentToday } from '../../src/models/ledger';
import { openNoteStore } from '../../src/notes/note-store';
import { transcript } from '../capture/transcript-builder';
import { addSlice, answerTraps, queueBox, trap } from './queue-support';

function pastSession(box, number, cwd = '/work/shop') {
  const { command, error, cause, fix } = trap(number);
  const session = transcript({ cwd, start: Date.UTC(2026, 0, number) })
    .user('The build is broken, please fix it.')
    .bash(command, error, true)
    .assistant(`The cause: ${cause}`)
    .bash(fix, 'built');
  return { sessionId: session.sessionId, file: session.write(box) };
}

describe('backfill', { timeout: 30_000 }, () => {
  test('lists sessions and cost by project, and spends and writes nothing until told to', async () => {
    const box = await queueBox();
    [1, 2].forEach((number) => pastSession(box, number));
    pastSession(box, 3, '/work/blog');
    const { stdout } = await box.cli(['backfill']);
    expect(stdout).toMatch(/\/work\/shop: 2 sessions, about \$0\.\d+\n\/work\/blog: 1 session[^]*--yes/);
    expect([box.api.requests, box.list('raw')]).toEqual([[], []]);
  });

  test('takes only the chosen project', async () => {
    const box = await queueBox();
    pastSession(box, 1);
    pastSession(box, 2, '/work/blog');
    expect((await box.cli(['backfill', '--project', 'blog', '--yes'])).stdout).toContain('1 lesson');
    expect(box.sent()).toEqual([2]);
    expect((await listPastSessions(box.vaultFolder())).projects).toMatchObject([{ key: '/work/shop', sessions: 1 }]);
    expect((await box.cli(['backfill', '--project', 'nope'])).code).toBe(1);
  });

  test('never reads an excluded project or a session that opted out', async () => {
    const box = await queueBox({ exclude: ['/work/client'] });
    pastSession(box, 1, '/work/client');
    optOutSession(box.machine(), pastSession(box, 2).sessionId);
    expect((await listPastSessions(box.vaultFolder())).sessions).toBe(0);
    await backfill(box.vaultFolder(), { budget: 5 });
    expect(box.list('raw')).toEqual([]);
  });

  test('goes oldest first, after live sessions', async () => {
    const box = await queueBox();
    [3, 1, 2].forEach((number) => pastSession(box, number));
    addSlice(box, 9);
    await backfill(box.vaultFolder(), { budget: 5 });
    expect(box.sent()).toEqual([9, 1, 2, 3]);
  });

  test('has its own budget, which neither uses up the daily cap nor is stopped by it', async () => {
    const box = await queueBox({ dailyBudget: 0 });
    pastSession(box, 1);
    expect((await backfill(box.vaultFolder(), { budget: 0 })).stopped.reason).toBe('cap');
    expect(box.sent()).toEqual([]);
    expect((await backfill(box.vaultFolder(), { budget: 5 })).spent).toBeGreaterThan(0);
    expect(spentToday(box.machine())).toBe(0);
  });

  test('keeps the reply that Ctrl+C arrives before, and leaves a project that is not chosen again', async () => {
    const box = await queueBox();
    [1, 2].forEach((number) => pastSession(box, number));
    pastSession(box, 3, '/work/blog');
    const onSpawn = (child) => (box.api.answer = (body) => (child.kill('SIGINT'), answerTraps(body)));
    await box.cli(['backfill', '--yes'], { onSpawn });
    box.api.answer = answerTraps;
    expect([box.sent(), box.list('notes').length]).toEqual([[1], 1]);

    await box.cli(['backfill', '--yes', '--project', 'shop']);
    await box.cli(['distill']);
    expect(box.sent()).toEqual([1, 2]);
    expect(await listPastSessions(box.vaultFolder())).toMatchObject({ sessions: 1, unfinished: 0 });
  });

  test('goes on where it was stopped, even after Claude Code has deleted the transcripts', async () => {
    const box = await queueBox();
    const sessions = [1, 2, 3].map((number) => pastSession(box, number));
    const stop = new AbortController();
    await backfill(box.vaultFolder(), {
      budget: 5,
      signal: stop.signal,
      onProgress: (done) => done === 1 && stop.abort(),
    });
    for (const { file } of sessions) fs.rmSync(file);
    expect(await listPastSessions(box.vaultFolder())).toMatchObject({ sessions: 2, unfinished: 2 });

    await backfill(box.vaultFolder(), { budget: 5 });
    expect(box.sent()).toEqual([1, 2, 3]);
    for (const { sources, quotes } of (await openNoteStore(box.vaultFolder())).lessons) {
      expect(box.read(`${sources[0]}.md`)).toContain(quotes[0]);
    }
    expect((await box.cli(['backfill'])).stdout).toContain('no past session');
  });
});
