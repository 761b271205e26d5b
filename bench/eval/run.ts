// npm run eval -- --data DIR [--labels FILE] [--budget USD] [--replies DIR] [--requests DIR] [--triage]
// Runs labelled transcripts through the real pipeline, into a scratch vault. docs/lessons.md explains the modes.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { configure, openMachine } from '../../src/machine/machine';
import { dollars, stageCost } from '../../src/models/prices';
import { openNoteStore } from '../../src/notes/note-store';
import { messageOf } from '../../src/text/errors';
import { openWritableVaultFolder } from '../../src/vault/writer';
import { openSandbox } from '../../test/support/sandbox';
import { requestText } from '../../test/support/scripted-api';
import { learn } from './learn';
import { hasReplies, replay, stageOf } from './replay';
import { score } from './score';

const text = { type: 'string' };
const { values: options } = parseArgs({
  options: { data: text, labels: text, replies: text, requests: text, budget: text, triage: { type: 'boolean' } },
});
const isRecorded = Boolean(options.replies ?? options.requests);

function readSessions({ data, labels = path.join(data, 'labels.jsonl'), replies, requests }) {
  const lines = fs.readFileSync(labels, 'utf8').split('\n');
  return lines
    .flatMap((line) => (line.trim() ? JSON.parse(line.trim()) : []))
    .map(({ file, lessons }) => ({
      name: file.replace(/\.jsonl$/, '').replaceAll('/', '_'),
      transcript: path.resolve(data, 'sessions', file),
      lessons,
    }))
    .filter(({ name }) => !replies || requests || hasReplies(replies, name));
}

/** The user's own backend, models and payer, with a vault and a ledger that are thrown away. */
function configuredVaultFolder(box) {
  const { config } = openMachine();
  if (!config.vault) throw new Error('No backend is configured. Run `casebook init`, or pass --replies DIR.');
  const machine = openMachine({ ...process.env, CASEBOOK_HOME: box.machine().home, CASEBOOK_VAULT: box.vault });
  configure(machine, { ...config, vault: box.vault, remote: '', embeddings: '', exclude: [], allow: [] });
  return openWritableVaultFolder(machine);
}

const listPrice = (config, requests) =>
  requests.reduce((sum, { body }) => sum + stageCost(config, stageOf(body), requestText(body).length), 0);

const share = ([part, whole]) => `${whole > 0 ? (part / whole).toFixed(2) : 'none'} (${part} of ${whole})`;

function print(result, { origin, transcripts, cost }) {
  for (const { title, isWaiting } of result.missed) console.log(`Missed${isWaiting ? ', in review' : ''}: ${title}`);
  for (const { title } of result.unlabelled) console.log(`Matches no label: ${title}`);
  for (const { note, first } of result.duplicates) console.log(`Duplicate: ${note.title} (of: ${first.title})`);
  for (const { title, reviewReason } of result.waiting) console.log(`In review: ${title} (${reviewReason})`);
  console.log(`
Replies       ${origin}
Transcripts   ${transcripts}
Notes         ${result.active.length} active, ${result.waiting.length} in review
Precision     ${share(result.precision)}, target 0.90
Recall        ${share(result.recall)} of must-keep lessons, target 0.85; ${share(result.recallOfAll)} of all
Duplicates    ${result.duplicates.length}, target 0
Cost          ${cost}`);
}

async function evaluate(box) {
  if (!options.data) throw new Error('Name the corpus: npm run eval -- --data DIR');
  const vaultFolder = isRecorded ? box.vaultFolder() : configuredVaultFolder(box);
  const budget = isRecorded ? Infinity : Number(options.budget ?? vaultFolder.machine.config.dailyBudget);
  if (!(budget > 0)) throw new Error('--budget must be a number of dollars.');
  const answered = [];
  let spent = 0;
  for (const session of readSessions(options)) {
    const unanswered = replay(box.api, session.name, options);
    const report = await learn(vaultFolder, session.transcript, budget);
    spent += report.spent;
    for (const reason of report.outcomes.flatMap(({ dropped }) => dropped))
      console.log(`Dropped in ${session.name}: ${reason}`);
    const noteStore = await openNoteStore(vaultFolder);
    const noteIds = report.outcomes.flatMap(({ lessons }) => lessons.map((lesson) => noteStore.at(lesson.path).id));
    if (unanswered.length === 0) answered.push({ ...session, noteIds });
    else if (!options.requests) throw new Error(`${options.replies} has no ${unanswered[0]}.json.`);
  }

  if (options.requests) return console.log(`Wrote ${box.api.requests.length} requests to ${options.requests}.`);
  const { config } = vaultFolder.machine;
  print(score(answered, (await openNoteStore(vaultFolder)).lessons), {
    origin: isRecorded ? `recorded, from ${options.replies}` : `the ${config.backend} backend`,
    transcripts: answered.length,
    cost: isRecorded ? `about ${dollars(listPrice(config, box.api.requests))} at list prices` : dollars(spent),
  });
}

const box = await openSandbox({ config: { triage: options.triage ?? false } });
try {
  await evaluate(box);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
} finally {
  box.close();
}
