import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { readEpisodes } from '../../src/automate/episodes';
import { captureTranscript } from '../../src/capture/capture';
import { optOutSession, pauseCapture, resumeCapture } from '../../src/capture/privacy/consent';
import { configure } from '../../src/machine/machine';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { bash, COMMIT, failing, play, session, sessions, typed } from './sessions';

const episodes = async (box) => (await readEpisodes(box.vaultFolder())).episodes;
const prompts = async (box) => (await episodes(box)).map(({ prompt }) => prompt);
const cacheOf = (box) => path.join(box.machine().home, 'cache/history');
/** Without what depends on where a slice begins and is kept. */
const work = async (box) => (await episodes(box)).map((episode) => ({ ...episode, at: undefined, source: undefined }));
const capture = (box, file) => captureTranscript(box.vaultFolder(), file, { arrival: 'live' });
const stored = (box) =>
  filesUnder(cacheOf(box))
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
    const [whole, expected] = [fs.readFileSync(file), await work(box)];
    for (let cut = 0; cut < whole.length; cut += 149) {
      fs.rmSync(cacheOf(box), { recursive: true });
      fs.writeFileSync(file, whole.subarray(0, cut));
      await episodes(box);
      fs.appendFileSync(file, whole.subarray(cut));
      expect(await work(box)).toEqual(expected);
    }
  });

  it('gives the same result before capture, after it, and once the transcript is gone', async () => {
    const box = await scratch();
    const { file, builder } = session(box, ['commit', failing('git commit', 'fatal: no')]);
    await episodes(box);
    await capture(box, file);
    play(builder, [...COMMIT, 'push', bash('git push')]).write(box);
    const expected = await work(box);
    expect(expected.map(({ prompt, steps }) => [prompt, steps.length])).toEqual([
      ['commit', 3],
      ['push', 1],
    ]);
    expect(box.list('raw')).toHaveLength(1);

    await capture(box, file);
    expect(await work(box)).toEqual(expected);
    fs.rmSync(file);
    expect(await work(box)).toEqual(expected);
  });

  it.each([
    ['never read', async () => {}],
    ['read before', episodes],
    ['captured before', capture],
  ])('counts no rewound prompt that was %s, and gives its calls to no other', async (_, earlier) => {
    const box = await scratch();
    const { file, builder } = session(box, ['commit', ...COMMIT]);
    const parentUuid = builder.lines.at(-1).uuid;
    play(builder, ['deploy', bash('make deploy'), 'again']).write(box);
    await earlier(box, file);
    builder.user('push', { parentUuid }).write(box);
    if (earlier === capture) await capture(box, file);
    const asked = (await episodes(box)).filter(({ prompt }) => prompt);
    expect(asked.map(({ prompt, steps }) => [prompt, steps.length])).toEqual([
      ['commit', 2],
      ['push', 0],
    ]);
  });

  it("does not give a slash command's calls to the prompt before it", async () => {
    const box = await scratch();
    const { file } = session(box, ['tidy up', '<command-name>/commit</command-name>', ...COMMIT]);
    await capture(box, file);
    expect((await episodes(box)).map(({ prompt, steps }) => [prompt, steps.length])).toEqual([
      ['tidy up', 0],
      [undefined, 2],
    ]);
  });

  it('takes no command from the text of a here-document', async () => {
    const box = await scratch();
    session(box, ['go', bash(`git commit -m "$(cat <<'EOF'\nDon't run it; make clean\nEOF\n)" && git push`)]);
    expect((await episodes(box))[0].steps[0].commands).toEqual(['git commit -m …', 'cat', 'git push']);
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

  it('counts what a fork repeats once after only the fork was captured', async () => {
    const box = await scratch();
    const { builder } = session(box, ['commit', ...COMMIT]);
    await episodes(box);
    await capture(box, builder.fork().user('push').write(box));
    expect(await prompts(box)).toEqual(['commit', 'push']);
  });

  it('reads again after damage to its cache, and forgets a deleted transcript', async () => {
    const box = await scratch();
    const { file } = session(box, ['deploy kestrel']);
    await episodes(box);
    for (const cache of filesUnder(cacheOf(box))) fs.truncateSync(cache, 40);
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
    const { sessionId, file, builder } = session(box, ['deploy kestrel']);
    await capture(box, file);
    builder.user('restart kestrel').write(box);
    await typed(box, ['deploy kestrel'], { sessionId });
    await episodes(box);
    await optOut(box, sessionId);
    expect(await prompts(box)).toEqual([]);
    expect(stored(box)).not.toContain('kestrel');
  });
});
