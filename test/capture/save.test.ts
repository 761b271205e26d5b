import fs from 'node:fs';
import { expect, test } from 'vitest';
import { optOutSession, pauseCapture } from '../../src/capture/privacy/consent';
import { markPending } from '../../src/capture/pending';
import { recentSessions, saveSession } from '../../src/capture/save';
import { scratch } from '../support/scratch';
import { capture, rawText, slicesIn } from './slices';
import { transcript, trapSession } from './transcript-builder';

function writtenAt(box, session, seconds) {
  fs.utimesSync(session.write(box), seconds, seconds);
  return session;
}

test("offers the latest sessions first, and only the folder's own if given one", async () => {
  const box = await scratch();
  writtenAt(box, transcript({ cwd: box.project }).user('older'), 1);
  writtenAt(box, transcript().user('elsewhere'), 2);
  writtenAt(box, transcript({ cwd: box.project }).user('newer <private>x</private>'), 3);
  optOutSession(box.machine(), writtenAt(box, transcript({ cwd: box.project }).user('off'), 4).sessionId);
  const titles = async (cwd) =>
    (await recentSessions(box.machine(), cwd)).map(({ title, refused }) => refused ?? title);
  expect(await titles()).toEqual(['opted-out', 'newer', 'elsewhere', 'older']);
  expect(await titles(box.project)).toEqual(['opted-out', 'newer', 'older']);
  expect(await saveSession(box.vaultFolder(), { cwd: box.project })).toMatchObject({ slices: [], code: 'opted-out' });
});

test('waits for the reply that the transcript still lacks just after Stop', async () => {
  const box = await scratch();
  const session = transcript({ cwd: box.project }).user('Why?').assistant('Let me see.');
  const which = { sessionId: session.sessionId, transcript: session.write(box), cwd: box.project };
  markPending(box.machine(), { ...which, reply: 'Because.' });
  setTimeout(() => session.assistant('Because.').write(box), 50);
  await saveSession(box.vaultFolder(), which);
  expect(rawText(box)).toContain('Because.');
});

test('marks the last slice as saved when the session was captured already', async () => {
  const box = await scratch();
  const session = trapSession();
  const { slices } = await capture(box, session);
  expect((await saveSession(box.vaultFolder(), { sessionId: session.sessionId })).slices).toEqual(slices);
  expect(slicesIn(box)).toMatchObject([{ arrival: 'saved' }]);
});

test('says why nothing was saved while capture is paused', async () => {
  const box = await scratch();
  const file = trapSession().write(box);
  pauseCapture(box.machine());
  expect(await saveSession(box.vaultFolder(), { transcript: file })).toEqual({
    slices: [],
    code: 'paused',
    message: expect.stringContaining('casebook resume'),
  });
});

test('`casebook save` takes the session that runs it, else the latest of the project', async () => {
  const box = await scratch();
  expect(await box.cli(['save'])).toMatchObject({ code: 1, stderr: expect.stringContaining('No session') });
  const { sessionId } = writtenAt(box, transcript({ cwd: box.project }).user('running'), 1);
  writtenAt(box, transcript({ cwd: box.project }).user('latest'), 2);

  const { stdout } = await box.cli(['save'], { env: { CLAUDE_CODE_SESSION_ID: sessionId } });
  expect(stdout).toContain(box.list('raw')[0]);
  expect(slicesIn(box)).toMatchObject([{ title: 'running' }]);
  await box.cli(['save']);
  expect(rawText(box)).toContain('latest');
});
