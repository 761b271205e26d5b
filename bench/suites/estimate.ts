// The backfill's estimate, beside what its requests then come to. It needs real transcripts: --data DIR.
import fs from 'node:fs';
import path from 'node:path';
import { listPastSessions } from '../../src/distill/backfill';
import { costOf, dollars, priceOf } from '../../src/models/prices';
import { filesUnder, openSandbox } from '../../test/support/sandbox';
import { requestText, schemaOf, structured } from '../../test/support/scripted-api';
import { timed } from '../measure';

/** No model answers here, so tokens are assumed. */
const CHARACTERS_PER_TOKEN = 3;
const REPLY_TOKENS = { triage: 100, extract: 600 };

export default async function* estimate({ data }) {
  if (!data) return;
  const box = await openSandbox();
  try {
    const transcripts = filesUnder(data).filter((file) => file.endsWith('.jsonl'));
    for (const [number, file] of transcripts.entries())
      box.write(path.join(box.claudeDir, 'projects/past', `${number}.jsonl`), fs.readFileSync(file));
    let past;
    const ms = await timed(async () => (past = await listPastSessions(box.vaultFolder())));
    yield { name: `Estimating ${past.sessions} sessions`, ms };
    yield { name: 'The estimate', value: dollars(past.cost) };

    const { config } = box.machine();
    let cost = 0;
    box.api.answer = (body) => {
      const schema = schemaOf(body);
      const stage = schema.properties.lessons ? 'extract' : 'triage';
      const characters = requestText(body).length + JSON.stringify(schema).length;
      cost += costOf(priceOf(config, stage), characters / CHARACTERS_PER_TOKEN, REPLY_TOKENS[stage]);
      return structured(body, stage === 'triage' ? { ranges: [{ first: 0, last: 1e6 }] } : { lessons: [] });
    };
    const { code, stderr } = await box.cli(['backfill', '--yes', '--budget', '10000']);
    if (code !== 0) throw new Error(stderr);
    yield { name: 'Its requests, when triage turns nothing away', value: dollars(cost) };
  } finally {
    box.close();
  }
}
