// Importing, indexing and searching transcripts, beside deja-vu: npm run bench:history -- DEJA_BINARY FOLDER…
// Each tool gets a scratch home and the same transcripts. It needs GNU time, for CPU time and peak memory.
import fs from 'node:fs';
import path from 'node:path';
import { CHECKOUT, filesUnder, openSandbox } from '../test/support/sandbox';
import { median } from './measure';

const QUERIES = [
  'lint fails on formatting',
  'no such file or directory',
  'why did the release workflow fail',
  'update the changelog',
  'rebase conflict',
  'flaky integration test timeout',
  'authentication token',
];
const ROUNDS = 3;

const [peer, ...folders] = process.argv.slice(2).map((argument) => path.resolve(argument));
if (!folders.length || !fs.existsSync(peer)) throw new Error("Give deja-vu's binary, then folders of transcripts.");

const box = await openSandbox();

async function measured(program, args) {
  const report = path.join(box.root, 'time.txt');
  const { code, stdout, stderr, ms } = await box.run('/usr/bin/time', [
    '-f',
    '%U %S %M',
    '-o',
    report,
    program,
    ...args,
  ]);
  if (code !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  const [user, system, kilobytes] = fs.readFileSync(report, 'utf8').split(' ').map(Number);
  return { ms, cpuMs: (user + system) * 1000, megabytes: kilobytes / 1024, stdout };
}
const casebook = (...args) => measured(process.execPath, [path.join(CHECKOUT, 'dist/casebook.cjs'), ...args]);
const deja = (...args) => measured(peer, args);

/** Puts each transcript where its agent would have, since the peer reads only there. */
function copyTranscripts() {
  const files = folders.flatMap(filesUnder).filter((file) => file.endsWith('.jsonl'));
  return files.map((file, number) => {
    const text = fs.readFileSync(file, 'utf8');
    const id = /"(?:sessionId|id)":\s*"([\da-f-]{36})"/.exec(text)?.[1] ?? number;
    const isCodex = text.slice(0, 200).includes('"session_meta"');
    const name = isCodex
      ? `.codex/sessions/2026/01/01/rollout-${number}-${id}.jsonl`
      : `.claude/projects/${path.basename(path.dirname(file))}/${id}.jsonl`;
    return box.write(path.join(box.home, name), text);
  });
}

const FIELDS = ['ms', 'cpuMs', 'megabytes'];
const combined = (runs, combine) =>
  Object.fromEntries(
    FIELDS.map((field) => [
      field,
      Math.round(
        combine(
          runs.map((run) => run[field]),
          field,
        ),
      ),
    ]),
  );
const inSequence = (values, field) => (field === 'megabytes' ? Math.max(...values) : values.reduce((a, b) => a + b));

try {
  const transcripts = [...new Set(copyTranscripts())];
  const indexing = {
    casebook: [await casebook('import', ...transcripts), await casebook('history', '--all', 'index')],
    'deja-vu': [await deja('index')],
  };
  const queries = { casebook: [], 'deja-vu': [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const query of QUERIES) {
      queries.casebook.push(await casebook('history', '--all', '--json', query));
      queries['deja-vu'].push(await deja('search', '--json', query));
    }
  }
  const rows = {};
  for (const tool of Object.keys(indexing)) {
    // A tool that finds nothing would be timed doing nothing.
    if (!queries[tool].some(({ stdout }) => stdout.length > 500)) throw new Error(`${tool} found nothing.`);
    rows[`${tool}: import and index`] = combined(indexing[tool], inSequence);
    rows[`${tool}: a query, median`] = combined(queries[tool], median);
  }
  console.log(`${transcripts.length} transcripts`);
  console.table(rows);
} finally {
  box.close();
}
