// The sessions in sessions/ were written for this demo. The replies in replies/ are recorded: a model wrote them, and
// everything that happens to them afterwards is the real pipeline.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { learn } from '../bench/eval/learn';
import { replay } from '../bench/eval/replay';
import { DAY_MS } from '../src/text/dates';
import { transcript } from '../test/capture/transcript-builder';

const SESSIONS = fileURLToPath(new URL('sessions', import.meta.url));
const REPLIES = fileURLToPath(new URL('replies', import.meta.url));

function toTranscript({ folder, daysAgo, turns }) {
  const session = transcript({ cwd: folder, start: Date.now() - daysAgo * DAY_MS });
  for (const { user, assistant, run, edit, fetch, from, to, gives, fails } of turns) {
    if (user) session.user(user);
    if (assistant) session.assistant(assistant);
    if (run) session.bash(run, fails ?? gives, fails !== undefined);
    if (edit) session.edit(`${folder}/${edit}`, from, to);
    if (fetch) session.call('WebFetch', { url: fetch }, gives);
  }
  return session;
}

/**
 * Fills the vault of a connected sandbox (`openSandbox`), oldest session first, and returns what each one taught.
 * `requests` names a folder for the exact requests, from which new replies can be recorded.
 */
export async function buildDemoVault(box, { requests } = {}) {
  const outcomes = [];
  for (const file of fs.readdirSync(SESSIONS).sort()) {
    const name = path.parse(file).name;
    const script = parse(fs.readFileSync(path.join(SESSIONS, file), 'utf8'));
    const written = box.write(`sessions/${name}.jsonl`, toTranscript(script).text());
    // The folders do not exist, and a project that is known only by a missing folder gives no global lesson.
    const project = `example.com/demo/${path.posix.basename(script.folder)}`;
    const unanswered = replay(box.api, name, { replies: REPLIES, requests });
    outcomes.push(...(await learn(box.vaultFolder(), written, Infinity, project)).outcomes);
    if (unanswered.length > 0 && !requests) throw new Error(`demo/replies has no ${unanswered[0]}.json.`);
  }
  box.api.answer = undefined;
  return outcomes;
}
