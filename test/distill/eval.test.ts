import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { transcript } from '../capture/transcript-builder';
import { CHECKOUT } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { rule } from './teaching';

const RULES = { pnpm: 'Always use pnpm here', emoji: 'Never use emoji', tabs: 'Always indent with tabs' };

async function corpus(options) {
  const box = await scratch(options);
  const labels = Object.entries(RULES).map(([trap, title]) => {
    box.write(
      `data/sessions/${trap}.jsonl`,
      transcript().user(`${title}. Thank you kindly.`).assistant('Fine.').text(),
    );
    return JSON.stringify({ file: `${trap}.jsonl`, lessons: [{ trap, grade: 2, title, body: title, quote: title }] });
  });
  box.write('data/labels.jsonl', labels.join('\n'));
  const program = ['--import', 'tsx', 'bench/eval/run.ts', '--data', path.join(box.root, 'data')];
  return { box, evaluate: (...args) => box.run(process.execPath, [...program, ...args], { cwd: CHECKOUT }) };
}

test('the evaluation writes each request, and scores only the transcripts that have replies', async () => {
  const { box, evaluate } = await corpus({ connected: false });
  const [requests, replies] = ['requests', 'replies'].map((name) => path.join(box.root, name));
  await evaluate('--requests', requests);
  expect(fs.readFileSync(path.join(requests, 'pnpm.extract.1.txt'), 'utf8')).toContain(`[user] ${RULES.pnpm}`);

  box.write('replies/pnpm.extract.1.json', { lessons: [rule(RULES.pnpm), rule('Thank you kindly')] });
  box.write('replies/emoji.extract.1.json', { lessons: [] });
  const { stdout } = await evaluate('--replies', replies);
  expect(stdout).toMatch(/Transcripts +2\n/);
  expect(stdout).toMatch(/Precision +0.50 \(1 of 2\)/);
  expect(stdout).toMatch(/Recall +0.50 \(1 of 2\)/);
  expect(stdout).toContain(`Missed: ${RULES.emoji}`);
}, 60_000);

test("the evaluation uses the configured backend, and leaves the user's vault alone", async () => {
  const { box, evaluate } = await corpus({ config: { triage: false } });
  box.api.answer = () => JSON.stringify({ lessons: [rule(RULES.tabs)] });
  const { stdout } = await evaluate();
  expect(box.api.requests).toHaveLength(3);
  expect(stdout).toMatch(/Recall +0.33 \(1 of 3\)[^]*Cost +\$0\.0+[1-9]/);
  expect(box.list('')).toEqual([]);
}, 60_000);
