import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { readEpisodes } from '../../src/automate/episodes/read-episodes';
import { optOutSession, pauseCapture, resumeCapture } from '../../src/capture/privacy/consent';
import { configure } from '../../src/machine/machine';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { bash, COMMIT, failing, play, session, sessions, typed } from './sessions';

const episodes = async (box) => (await readEpisodes(box.vaultFolder())).episodes;
const prompts = async (box) => (await episodes(box)).map(({ prompt }) => prompt);
const stored = (box) =>
  filesUnder(path.join(box.machine().home, 'automate'))
    .map((file) => fs.readFileSync(file, 'utf8'))
    .join('');

describe('history', () => {
  it('reads only what is new on a second run', async () => {
    const box = await scratch();
    const [{ file, builder }] = sessions(box, 3, ['commit', ...COMMIT]);
    expect((await readEpisodes(box.vaultFolder())).bytesRead).toBe(3 * fs.statSync(file).size);
    expect((await readEpisodes(box.vaultFolder())).bytesRead).toBe(0);

    play(builder, ['push']).write(box);
    await episodes(box);
    play(builder, [bash('git push')]).write(box);
    const lastExchange = builder.text().split('\n').slice(-4).join('\n');
    expect((await readEpisodes(box.vaultFolder())).bytesRead).toBe(Buffer.byteLength(lastExchange));
    expect(await prompts(box)).toEqual(['commit', 'push', 'commit', 'commit']);
  });

  it('gives the same result wherever a growing transcript was read', async () => {
    const box = await scratch();
    const { file } = session(box, ['commit', failing('git commit', 'fatal: no'), ...COMMIT, 'push', bash('git push')]);
    const [whole, expected] = [fs.readFileSync(file), await episodes(box)];
    for (let cut = 0; cut < whole.length; cut += 149) {
      fs.rmSync(path.join(box.machine().home, 'cache/transcripts'), { recursive: true });
      fs.writeFileSync(file, whole.subarray(0, cut));
      await episodes(box);
      fs.appendFileSync(file, whole.subarray(cut));
      expect(await episodes(box)).toEqual(expected);
    }
  });

  it('starts over when a transcript was replaced', async () => {
    const box = await scratch();
    const { file } = session(box, ['commit', ...COMMIT, 'push']);
    await episodes(box);
    fs.renameSync(session(box, ['deploy', ...COMMIT, ...COMMIT]).file, file);
    expect(await prompts(box)).toEqual(['deploy']);
  });

  it('counts a fork once, and a prompt that is also in the log once', async () => {
    const box = await scratch();
    const { builder, sessionId } = session(box, ['commit', ...COMMIT]);
    builder.fork().write(box);
    await typed(box, ['commit'], { sessionId });
    expect(await prompts(box)).toEqual(['commit']);
  });

  it('reads again after damage to its cache, and forgets a deleted transcript', async () => {
    const box = await scratch();
    const { file } = session(box, ['deploy kestrel']);
    await episodes(box);
    for (const cache of filesUnder(path.join(box.machine().home, 'automate'))) fs.truncateSync(cache, 40);
    expect(await prompts(box)).toEqual(['deploy kestrel']);
    fs.rmSync(file);
    expect(await prompts(box)).toEqual([]);
    expect(stored(box)).not.toContain('kestrel');
  });

  it('keeps no secret and no private text', async () => {
    const box = await scratch();
    const key = `ghp_${'Ab1x'.repeat(9)}`;
    session(box, [
      `log in with ${key} <private>my salary</private>`,
      failing(`mysql -phunter22 ${key}`, `error: bad token ${key}`),
    ]);
    expect(await prompts(box)).toHaveLength(1);
    expect(stored(box)).not.toMatch(/Ab1x|salary|hunter22/);
  });

  it('hides a private value that Claude repeats after the transcript was first read', async () => {
    const box = await scratch();
    const { builder } = session(box, ['note the host <private>db7.internal</private>', 'thanks']);
    await episodes(box);
    play(builder, ['ping it', bash('ping db7.internal')]).write(box);
    expect(await prompts(box)).toHaveLength(3);
    expect(stored(box)).not.toContain('db7');
  });

  it('never reads a paused span', async () => {
    const box = await scratch();
    session(box, ['before']);
    await pauseCapture(box.machine());
    session(box, ['during'], { start: Date.now() + 2 });
    await sleep(10);
    await resumeCapture(box.machine());
    expect(await prompts(box)).toEqual(['before']);
  });

  it.each([
    ['a project that is excluded', (box) => configure(box.machine(), { exclude: [box.project] })],
    ['a session that opts out', (box, sessionId) => optOutSession(box.machine(), sessionId)],
  ])('drops %s after it was read', async (_, optOut) => {
    const box = await scratch();
    const { sessionId } = session(box, ['deploy kestrel']);
    await typed(box, ['deploy kestrel'], { sessionId });
    await episodes(box);
    await optOut(box, sessionId);
    expect(await prompts(box)).toEqual([]);
    expect(stored(box)).not.toContain('kestrel');
  });
});
