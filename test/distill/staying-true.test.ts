// From transcript to digest, with a model that proposes the same lesson whatever it is shown.
import { expect, test } from 'vitest';
import { learn } from '../../bench/eval/learn';
import { searchLessons } from '../../src/recall/lookup';
import { transcript } from '../capture/transcript-builder';
import { scratch } from '../support/scratch';
import { requestText } from '../support/scripted-api';
import { idIn, rule } from './teaching';

const OLD = 'Always deploy staging with the make target';
const NEW = 'Always push a tag to release to staging';

async function vault() {
  const box = await scratch({ config: { triage: false } });
  async function teach(session, title, replaces) {
    box.api.answer = (body) =>
      JSON.stringify({ lessons: [rule(title, { replaces: idIn({ prompt: requestText(body) }, replaces) })] });
    return (await learn(box.vaultFolder(), session.write(box))).outcomes;
  }
  return { box, teach, session: () => transcript({ cwd: box.project }) };
}

test('replaying a transcript adds no note and costs no call', async () => {
  const { box, teach, session } = await vault();
  const first = session().user(OLD).assistant('Noted.');
  await teach(first, OLD);
  await teach(first, OLD);
  await teach(first.fork(), OLD);
  expect([box.list('notes').length, box.api.requests.length]).toEqual([1, 1]);
});

test('a session that only repeats recalled text adds no note', async () => {
  const { box, teach, session } = await vault();
  await teach(session().user(OLD).assistant('Noted.'), OLD);
  const parroting = session()
    .user('Why does merging not deploy?')
    .call('mcp__plugin_casebook_casebook__search', { query: 'deploy' }, `${OLD}. Recalled detail.`)
    .assistant(`From memory: ${OLD}.`);
  await teach(parroting, OLD);
  expect(requestText(box.api.requests.at(-1).body)).not.toContain('Recalled detail');
  expect(box.list('notes')).toHaveLength(1);
});

test('a superseded lesson leaves the digest and recall', async () => {
  const { box, teach, session } = await vault();
  await teach(session().user(OLD).assistant('Noted.'), OLD);
  await teach(session().user(NEW).assistant('Noted.'), NEW, OLD);
  const place = { key: box.project, root: box.project, platforms: [] };
  const found = await searchLessons(box.vaultFolder(), 'staging', { place });
  expect(found.map(({ title }) => title)).toEqual([NEW]);
  const [digest] = box.list('projects').map(box.read);
  expect(digest).toContain(NEW);
  expect(digest).not.toContain(`**${OLD}`);
  expect(box.list('notes')).toHaveLength(2);
});
