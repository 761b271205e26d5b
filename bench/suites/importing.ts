// Exports and dropped files. Claude Code's own transcripts are in the capture suite.
import fs from 'node:fs';
import path from 'node:path';
import { scanRaw } from '../../src/ingest/scan';
import { chatGpt } from '../../test/ingest/chatgpt-builder';
import { filesUnder, openSandbox } from '../../test/support/sandbox';
import { beside, timed } from '../measure';
import { syntheticNote } from '../synthetic-notes';

const TURNS = 12;
const PARSE = 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))';

const conversation = (number) =>
  chatGpt(
    `c${number}`,
    Array.from({ length: TURNS }, (_, turn) => syntheticNote(number * TURNS + turn).markdown),
  );

async function* exportRows(count) {
  const box = await openSandbox();
  try {
    const file = box.write(
      'conversations.json',
      Array.from({ length: count }, (_, number) => conversation(number)),
    );
    const name = `${count.toLocaleString('en')} conversations (${Math.round(fs.statSync(file).size / 1e6)} MB)`;
    const parsed = {
      baselineMs: (await box.run(process.execPath, ['-e', PARSE, file])).ms,
      baseline: 'read and parse',
    };
    for (const run of ['import', 'import again']) {
      const { ms, code, stderr } = await box.cli(['import', file]);
      if (code !== 0) throw new Error(stderr);
      yield { name: `${run}, ${name}`, ms, ...parsed };
    }

    const vaultFolder = box.vaultFolder();
    const raw = path.join(box.folder, 'raw');
    const readAll = () => filesUnder(raw).forEach((source) => fs.readFileSync(source, 'utf8'));
    const baseline = 'reading every file';
    const dropAndScan = (round) => {
      fs.utimesSync(box.write(path.join(raw, `note ${round}.md`), syntheticNote(round).markdown), 1, 1);
      return scanRaw(vaultFolder);
    };
    yield {
      name: `scan after one drop, ${count.toLocaleString('en')} sources`,
      ...(await beside(readAll, dropAndScan, 5)),
      baseline,
    };
    fs.rmSync(path.join(vaultFolder.machine.home, 'raw.jsonl'));
    yield {
      name: `scan with no cache, ${count.toLocaleString('en')} sources`,
      ms: await timed(() => scanRaw(vaultFolder)),
      baselineMs: await timed(readAll),
      baseline,
    };
  } finally {
    box.close();
  }
}

export default async function* importing({ sizes }) {
  // A heavy user's export holds a few thousand conversations.
  for (const count of sizes.filter((size) => size <= 10_000)) yield* exportRows(count);
}
