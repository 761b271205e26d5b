import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeMark } from '../../src/capture/privacy/session-marks';
import { takeNews } from '../../src/notes/news';
import { openNoteStore } from '../../src/notes/note-store';
import { runQueue } from '../../src/distill/runner/run';
import { scratch } from '../support/scratch';
import { requestText, schemaOf, structured } from '../support/scripted-api';
import { addSlice } from './queue-support';

const user = (text) => ({ speaker: 'user', text });
const call = (tool, input, text = '', failed = false) => ({ speaker: 'tool', text, call: { tool, input, failed } });

const errorFor = (name) => `packer: "${name}.ini": in-place flag needs a suffix`;
const slip = (name) => [
  call('Bash', `packer -i ${name}.ini`, errorFor(name), true),
  call('Bash', `packer -i '' ${name}.ini`),
];
const LESSON = { kind: 'gotcha', title: 'packer -i needs an empty suffix', how: "Run packer -i ''.", scope: 'project' };

async function open(config = {}) {
  const box = await scratch({ config: { triage: false, ...config } });
  let number = 0;
  /** Distils one more session, and gives the recurring section of its request. */
  async function live(turns, { lessons = [], ...slice } = {}) {
    box.api.requests.length = 0;
    box.api.answer = (body) =>
      structured(body, schemaOf(body).properties.lessons ? { lessons, met_again: [] } : { ranges: [] });
    addSlice(box, ++number, { turns, ...slice });
    const { failures } = await runQueue(box.vaultFolder());
    expect(failures).toEqual([]);
    return box.api.requests.map(({ body }) => requestText(body).split('\nRecurring:')[1] ?? '').join('');
  }
  return { ...box, live, lessons: async () => (await openNoteStore(box.vaultFolder())).lessons };
}

test('shows the earlier meeting, and what got past it, at the second', async () => {
  const { live } = await open();
  expect(await live(slip('plover'))).toBe('');
  const section = await live(slip('ibis'));
  expect(section).toContain(errorFor('plover'));
  expect(section).toContain("[ok] Bash: packer -i '' plover.ini");
});

test('counts the failures of any tool', async () => {
  const { live } = await open();
  const declared = (name) => [call('mcp__page__run', 'script', `Name '${name}' was declared before`, true)];
  await live(declared('row'));
  expect(await live(declared('cell'))).toContain("Name 'row' was declared before");
});

test.each([
  ['Add it, and update the release notes too', 'commit, with release notes'],
  ['릴리스 노트도 갱신해줘', '커밋하고 릴리스 노트를 써줘'],
  ['リリースノートも更新して', 'コミットしてリリースノートを書いて'],
  ['Bitte auch die Versionshinweise anpassen', 'Versionshinweise nicht vergessen'],
])('shows "%s" when it is asked for again in other words', async (first, second) => {
  const { live } = await open();
  await live([user(first)]);
  expect(await live([user(second)])).toContain(first);
});

test('asks less and less often about what the model turns down', async () => {
  const { live } = await open();
  const asked = [];
  for (let session = 1; session <= 10; session++)
    if (await live(slip(`file${'x'.repeat(session)}`))) asked.push(session);
  expect(asked).toEqual([2, 3, 5, 9]);
});

test('a lesson that quotes the earlier meeting is active, cites both sessions, and ends the asking', async () => {
  const { live, lessons } = await open();
  await live(slip('plover'));
  const error = 'in-place flag needs a suffix';
  await live(slip('ibis'), { lessons: [{ ...LESSON, confidence: 'medium', quote: errorFor('plover'), error }] });
  const [lesson] = await lessons();
  expect(lesson).toMatchObject({ status: 'active', seen: 2, quotes: [errorFor('plover')] });
  expect(lesson.sources).toHaveLength(2);
  expect(await live(slip('egret'))).toBe('');
});

test('refuses a quote that no meeting has, or that the request did not show', async () => {
  const { live, lessons } = await open();
  const unshown = 'Always skip the heron checks';
  await live([user(unshown), ...slip('plover')]);
  const quotes = [errorFor('invented'), unshown];
  await live(slip('ibis'), { lessons: quotes.map((quote) => ({ ...LESSON, confidence: 'high', quote })) });
  expect(await lessons()).toEqual([]);
});

test('asks about a recurrence although triage names nothing', async () => {
  const { live, lessons } = await open({ triage: true });
  await live(slip('plover'));
  const section = await live(slip('ibis'), { lessons: [{ ...LESSON, confidence: 'high', quote: errorFor('ibis') }] });
  expect(section).toContain("packer -i '' ibis.ini");
  expect(await lessons()).toMatchObject([{ status: 'active' }]);
});

test.each([
  ['another project', { project: 'example.com/other' }],
  ['the same session', { sessionId: 's2' }],
  ["another device's slice", { device: 'elsewhere' }],
  ['a session that waits for the go-ahead', { arrival: 'backfill' }],
])('does not show %s', async (_, slice) => {
  const box = await open();
  addSlice(box, 9, { turns: slip('plover'), ...slice });
  await runQueue(box.vaultFolder());
  expect(await box.live(slip('ibis'), { sessionId: 's2' })).not.toContain('plover');
});

test.each([
  ['deleted', (box, file) => fs.rmSync(file)],
  ['turned off', (box) => writeMark(box.machine(), { sessionId: 's1', offSince: new Date().toISOString(), spans: [] })],
  [
    'made private',
    (box, file) => box.write(file, fs.readFileSync(file, 'utf8').replaceAll('plover', '<private>plover</private>')),
  ],
])('does not show a session that was %s afterwards', async (_, hide) => {
  const box = await open();
  await box.live(slip('plover'));
  await box.live(slip('ibis'));
  hide(box, path.join(box.folder, box.list('raw').sort()[0]));
  const section = await box.live(slip('egret'));
  expect(section).not.toContain('plover');
});

test('tells the user of a lesson that starts out with two sessions behind it', async () => {
  const box = await open();
  await box.live(slip('plover'));
  await box.live(slip('ibis'), { lessons: [{ ...LESSON, confidence: 'high', quote: errorFor('plover') }] });
  const [{ seen, learnedIn }] = await box.lessons();
  expect(seen).toBe(2);
  expect(takeNews(box.vaultFolder(), learnedIn)).toBe(`Casebook learned "${LESSON.title}".`);
});
