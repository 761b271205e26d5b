import fs from 'node:fs';
import { captureTranscript } from '../../src/capture/capture';
import { parseSlice } from '../../src/capture/slice/format';
import { parseMarkdown } from '../../src/vault/frontmatter';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';

const sliceFiles = (box) => box.list('raw').filter((file) => file.endsWith('.md'));

export const readSlice = (box, file) => parseSlice(parseMarkdown(box.read(file)));
export const slicesIn = (box) => sliceFiles(box).map((file) => readSlice(box, file));
export const rawText = (box) => sliceFiles(box).map(box.read).join('\n');

/** Every byte that Casebook has stored, in the vault or outside it. */
export const storedText = (box) =>
  [box.vault, box.machine().home]
    .flatMap(filesUnder)
    .map((file) => fs.readFileSync(file, 'utf8'))
    .join('\n');

export const capture = (box, session, arrival = 'live') =>
  captureTranscript(box.vaultFolder(), typeof session === 'string' ? session : session.write(box), { arrival });

/** The turns that a session gives, as they read back from its slices. */
export async function turnsOf(session) {
  const box = await scratch();
  const { slices } = await capture(box, session);
  return slices.flatMap((file) => readSlice(box, file).turns);
}

export const said = (turns, speaker) => turns.filter((turn) => turn.speaker === speaker).map(({ text }) => text);

/** As after a reinstall: nothing is left of `~/.casebook` but its settings, and the device has a new name. */
export function loseState(box) {
  const { home, config } = box.machine();
  fs.rmSync(home, { recursive: true });
  box.write(`${home}/config.json`, { ...config, device: 'reinstalled' });
}

export function repository(box, name, remote) {
  box.write(`${name}/.git/config`, `[remote "origin"]\n\turl = ${remote}\n`);
  return fs.realpathSync.native(`${box.root}/${name}`);
}
