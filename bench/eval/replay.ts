// Stands in for the model with a folder of replies. A reply is found by its transcript, stage and part, so that it
// survives a change of the prompt's wording.
import fs from 'node:fs';
import path from 'node:path';
import { readText, writeAtomically } from '../../src/machine/files';
import { schemaOf } from '../../test/support/scripted-api';

const WITHOUT_REPLY = {
  triage: { ranges: [{ first: 0, last: Number.MAX_SAFE_INTEGER }] },
  extract: { lessons: [] },
  compare: { matches: [] },
};

const textOf = (content) => (typeof content === 'string' ? content : content.map(({ text }) => text).join('\n'));

const STAGES = { lessons: 'extract', ranges: 'triage', matches: 'compare' };

export const stageOf = (body) => STAGES[Object.keys(STAGES).find((name) => schemaOf(body).properties[name])];

const requestFile = (body) =>
  [
    `# System\n\n${textOf(body.system)}`,
    `# Prompt\n\n${textOf(body.messages[0].content)}`,
    `# JSON Schema of the reply\n\n${JSON.stringify(schemaOf(body), null, 1)}\n`,
  ].join('\n\n');

/**
 * Answers the scripted API's requests about the transcript `name` from `replies/<name>.<stage>.<part>.json`, and writes
 * each to `requests/<name>.<stage>.<part>.txt`. Returns the list, filled as they come, of those that had no reply.
 */
export function replay(api, name, { replies, requests }) {
  const unanswered = [];
  const parts = { triage: 0, extract: 0, compare: 0 };
  api.answer = (body) => {
    const stage = stageOf(body);
    const stem = `${name}.${stage}.${++parts[stage]}`;
    if (requests) writeAtomically(path.join(requests, `${stem}.txt`), requestFile(body));
    const reply = replies && readText(path.join(replies, `${stem}.json`));
    if (!reply) unanswered.push(stem);
    return reply || JSON.stringify(WITHOUT_REPLY[stage]);
  };
  return unanswered;
}

export const hasReplies = (replies, name) => fs.readdirSync(replies).some((file) => file.startsWith(`${name}.`));
