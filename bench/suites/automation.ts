// With `--data DIR`, the transcripts are copies of those under DIR/sessions. Otherwise they are made up.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { appendPrompt } from '../../src/capture/prompt-file';
import { prepareNotice } from '../../src/automate/notice';
import { logPrompt } from '../../src/automate/prompt-log';
import { suggest } from '../../src/automate/suggest';
import { dropHistory } from '../../src/history/search/index-files';
import { bash, COMMIT, edit, failing, play, read } from '../../test/automate/sessions';
import { transcript } from '../../test/capture/transcript-builder';
import { filesUnder, openSandbox } from '../../test/support/sandbox';
import { beside, nodeStart, timed } from '../measure';
import { syntheticNote } from '../synthetic-notes';

const TRANSCRIPTS = 1000;
const PARSING = 'reading and parsing every line';

/** About 50 calls and 600 kB, as in real sessions, where files that were read and edited make up most of the size. */
function madeUp(number) {
  const source = (n) => `export const value${n} = compute("${syntheticNote(n).title}");\n`.repeat(150);
  const task = (n) => [
    syntheticNote(n).prompt,
    ...[0, 1, 2, 3].map((at) => ({ ...read(`src/${n + at}.ts`), output: source(n + at).repeat(2) })),
    ...[0, 1, 2].map((at) => ({ ...edit(`src/${n + at}.ts`), output: source(n + at) })),
    bash(`grep -rn "value${n}" src | head -20`, source(n).slice(0, 2000)),
    n % 3 === 0 ? failing('npm run lint 2>&1', syntheticNote(n).error) : bash('npm run lint 2>&1 | tail -5'),
    bash('npm test'),
  ];
  const events = [0, 1, 2, 3, 4].flatMap((at) => task(number * 5 + at));
  return play(transcript({ cwd: `/work/app-${number % 20}`, start: number * 1e7 }), [
    ...events,
    'commit',
    ...COMMIT,
  ]).text();
}

function writeTranscripts(box, data) {
  const real = data ? filesUnder(path.join(data, 'sessions')).map((file) => fs.readFileSync(file, 'utf8')) : [];
  // Each copy gets ids of its own, or it would count as a fork.
  const copy = (number) => real[number % real.length].replace(/"(uuid|sessionId)": ?"/g, `$&${number}-`);
  return Array.from({ length: TRANSCRIPTS }, (_, number) =>
    box.write(
      path.join(box.claudeDir, `projects/${number % 20}/${number}.jsonl`),
      data ? copy(number) : madeUp(number),
    ),
  );
}

function parse(files) {
  for (const file of files) for (const line of fs.readFileSync(file, 'utf8').split('\n')) if (line) JSON.parse(line);
}

async function* deepMode(box, data) {
  const files = writeTranscripts(box, data);
  const afresh = () => {
    dropHistory(box.vaultFolder());
    return suggest(box.vaultFolder());
  };
  const first = await beside(() => parse(files), afresh, 3);
  yield { name: 'suggest, 1,000 transcripts, first run', baseline: PARSING, ...first };

  const last = files.at(-1);
  fs.appendFileSync(last, play(transcript(), ['commit', ...COMMIT]).text());
  let report;
  const ms = await timed(async () => (report = await suggest(box.vaultFolder())));
  yield { name: 'suggest, after one transcript grew', baseline: PARSING, baselineMs: first.baselineMs, ms };
  const total = files.reduce((sum, file) => sum + fs.statSync(file).size, 0);
  yield { name: 'read in that run', value: `${Math.ceil(report.bytesRead / 1e3)} kB of ${Math.round(total / 1e6)} MB` };
}

async function* promptOnlyMode(box, sizes) {
  const vaultFolder = box.vaultFolder();
  let logged = 0;
  for (const size of sizes) {
    for (; logged < size; logged++) {
      const prompt = logged % 10 === 0 ? 'commit this' : syntheticNote(logged).prompt;
      appendPrompt(vaultFolder, { prompt, session: `session-${logged >> 3}`, cwd: box.project });
      // A day's file holds about a hundred prompts.
      if (logged % 100 < 99) continue;
      const day = new Date(logged * 864_000).toISOString().slice(0, 10);
      const today = box.list('prompts').findLast((file) => file.includes(vaultFolder.machine.config.device));
      fs.renameSync(path.join(box.folder, today), path.join(box.folder, `prompts/${day}-earlier.md`));
    }
    const count = `${size.toLocaleString('en')} prompts`;
    const tenPrompts = async () => {
      for (let n = 0; n < 10; n++)
        logPrompt(vaultFolder, { prompt: 'run the tests', sessionId: randomUUID(), cwd: box.project });
      await prepareNotice(vaultFolder);
    };
    yield {
      name: `log ten prompts, with the notice's analysis, ${count}`,
      ...(await beside(nodeStart(box), tenPrompts)),
    };
    const analyse = () => suggest(vaultFolder, { promptOnly: true });
    yield { name: `suggest --prompt-only, ${count}`, ...(await beside(nodeStart(box), analyse, 3)) };
  }
}

export default async function* automation({ sizes, data }) {
  const box = await openSandbox();
  try {
    yield* deepMode(box, data);
    yield* promptOnlyMode(box, sizes);
  } finally {
    box.close();
  }
}
