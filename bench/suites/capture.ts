// Slicing one very large transcript, and importing many. `--data DIR` imports copies of the transcripts below DIR.
import fs from 'node:fs';
import path from 'node:path';
import { captureTranscript } from '../../src/capture/capture';
import { fingerprint } from '../../src/capture/fingerprint';
import { redact } from '../../src/text/redact';
import { transcript } from '../../test/capture/transcript-builder';
import { filesUnder, openSandbox } from '../../test/support/sandbox';
import { beside, nodeStart, timed } from '../measure';

const MB = 1024 * 1024;
const WORDS = 'the build cache fails when a worker reads stale config from disk so retry with token limits'.split(' ');
const words = (count, seed) =>
  Array.from({ length: count }, (_, n) => WORDS[(seed + n * n) % WORDS.length] + (n % 9 === 8 ? `${n}\n` : '')).join(
    ' ',
  );

/** As in real transcripts, files that were read and the client's bookkeeping far outweigh the prose. */
function exchanges(count, options) {
  const session = transcript(options);
  for (let n = 0; n < count; n++) {
    const [file_path, content] = [`${session.cwd}/src/module${n}.ts`, words(1200, n)];
    session
      .user(words(30, n))
      .line({ type: 'attachment', attachment: { type: 'skill_listing', content: words(600, n) } })
      .assistant(words(25, n + 1))
      .call('Read', { file_path }, content, false, { toolUseResult: { file: { content } } })
      .bash('npm test 2>&1 | tail -40', `${words(200, n)}\n${n % 3 ? '12 passed' : 'FAIL src/cache.test.ts'}`)
      .call('Edit', { file_path, old_string: words(40, n), new_string: words(50, n + 1) }, 'Updated.', false, {
        toolUseResult: { originalFile: content },
      })
      .line({ type: 'progress', data: { output: words(300, n) } })
      .assistant(words(90, n + 2));
  }
  return session;
}

/** Each copy gets its own ids, or it would count as a fork with nothing new. */
function writeTranscripts(folder, count, samples) {
  fs.mkdirSync(folder);
  for (let n = 0; n < count; n++) {
    const text = samples[n % samples.length].replaceAll('"uuid":"', `"uuid":"${n}-`);
    fs.writeFileSync(path.join(folder, `${n}.jsonl`), text);
  }
}

const PARSE_ONLY = `for (const name of fs.readdirSync(process.argv[1]))
  for (const line of fs.readFileSync(path.join(process.argv[1], name), 'utf8').split('\\n')) if (line) JSON.parse(line);`;
// Linux hands a child its parent's `maxRSS`, so the child's own high-water mark is read where there is one.
const REPORT_PEAK = `process.on('exit', () => {
  const status = process.platform === 'linux' ? require('fs').readFileSync('/proc/self/status', 'utf8') : '';
  console.error(/VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS);
});`;

/** Imports into an empty vault, and returns the peak of memory. */
async function importAfresh(box, input) {
  for (const part of ['raw', 'records']) fs.rmSync(path.join(box.folder, part), { recursive: true, force: true });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(box.write('peak.cjs', REPORT_PEAK))}` };
  const { code, stderr } = await box.cli(['import', input], { env });
  if (code !== 0) throw new Error(stderr);
  return `${Math.round(Number(stderr.trim().split('\n').at(-1)) / 1024)} MB`;
}

async function* manyTranscripts(box, data) {
  const files = data ? filesUnder(data).filter((file) => /sessions.*\.jsonl$/.test(file)) : [];
  const samples = data ? files.map((file) => fs.readFileSync(file, 'utf8')) : [exchanges(10).text()];
  for (const count of [100, 1000]) {
    const folder = path.join(box.root, `${count} transcripts`);
    writeTranscripts(folder, count, samples);
    let peak;
    const parseOnly = () => box.run(process.execPath, ['-e', PARSE_ONLY, folder]);
    const times = await beside(parseOnly, async () => (peak = await importAfresh(box, folder)), 3);
    yield { name: `Import ${count} transcripts`, ...times, baseline: 'reading and parsing their lines' };
    yield { name: `Import ${count} transcripts, peak memory`, value: peak };
    fs.rmSync(folder, { recursive: true });
  }
}

async function* oneLargeTranscript(box) {
  const session = exchanges(1, { cwd: box.project });
  const fields = session.hookFields(box);
  const append = (count) =>
    fs.appendFileSync(fields.transcript_path, exchanges(count, { ...session, lines: [] }).text());
  while (fs.statSync(fields.transcript_path).size < 200 * MB) append(100);
  let peak;
  const ms = await timed(async () => (peak = await importAfresh(box, fields.transcript_path)));
  yield { name: 'Slice a 200 MB transcript', ms };
  yield { name: 'Slice a 200 MB transcript, peak memory', value: peak };
}

/** What SessionEnd does, in a vault that has recorded many slices of a hundred events each. */
async function* oneSessionAmongMany(box, sizes) {
  const vaultFolder = box.vaultFolder();
  for (const size of sizes) {
    const records = Array.from({ length: size }, (_, n) => {
      const ids = Array.from({ length: 100 }, (_, event) => fingerprint(`${n} ${event}`)).join(' ');
      return `- \`${JSON.stringify({ at: '2020-01-01T00:00:00.000Z', event: 'captured', session: `${n}`, ids })}\``;
    });
    box.write(path.join(box.folder, 'records/captures/earlier-2020-01.md'), records.join('\n'));
    const capture = () => captureTranscript(vaultFolder, exchanges(10).write(box), { arrival: 'live' });
    yield {
      name: `Capture a session, ${size.toLocaleString('en')} earlier slices`,
      ...(await beside(nodeStart(box), capture, 3)),
    };
  }
}

/** Text that begins a secret again and again without finishing it is the worst case for a pattern. */
async function* longLines() {
  const starts = [
    'a',
    'sk-',
    '-eyJ',
    '://a:',
    'password=$',
    'token: ',
    'curl ',
    'aB1',
    'a!1 pw ',
    '비밀번호 ',
    '-----BEGIN PRIVATE KEY-----',
  ];
  const slowest = async (size) => {
    const times = [];
    for (const start of starts) times.push(await timed(() => redact(start.repeat(size / start.length))));
    return Math.max(...times);
  };
  const baselineMs = await slowest(MB);
  yield { name: 'Redact a hostile 10 MB line', ms: await slowest(10 * MB), baselineMs, baseline: 'a tenth of it' };
}

export default async function* ({ data, sizes }) {
  const box = await openSandbox();
  try {
    yield* manyTranscripts(box, data);
    yield* oneLargeTranscript(box);
    yield* oneSessionAmongMany(box, sizes);
    yield* longLines();
  } finally {
    box.close();
  }
}
