import path from 'node:path';
import { formatSlice } from '../../src/capture/slice/format';
import { contentHash } from '../../src/text/hash';
import { scratch } from '../support/scratch';
import { FIXED_USAGE, requestText, schemaOf, structured } from '../support/scripted-api';

/** A made-up name that no other number shares a word with, so that no two traps look like one lesson. */
const toolName = (number, part = '') =>
  `q${contentHash(`${part}${number}`)
    .replace(/\d/g, (digit) => 'ghijklmnop'[digit])
    .slice(0, 9)}`;

export function trap(number) {
  const [tool, cache, option] = ['tool', 'cache', 'option'].map((part) => toolName(number, part));
  const error = `Error: ${tool} cannot open ${cache} (trap ${number})`;
  return {
    title: `${tool} needs ${option}`,
    error,
    command: `${tool} build`,
    fix: `${tool} build --${option}`,
    cause: `${tool} keeps ${cache} locked unless it is given --${option}.`,
  };
}

/** A conversation that hits trap `number` and gets past it. */
export function trapTurns(number) {
  const { error, command, fix, cause } = trap(number);
  return [
    { speaker: 'user', text: 'The build is broken, please fix it.' },
    { speaker: 'tool', text: error, call: { tool: 'Bash', input: command, failed: true } },
    { speaker: 'assistant', text: `The cause: ${cause}` },
    { speaker: 'tool', text: '', call: { tool: 'Bash', input: fix, failed: false } },
    { speaker: 'assistant', text: 'Fixed: the build passes now.' },
  ];
}

/** Writes a slice into `raw/` and returns its path there. */
export function addSlice(box, number, slice = {}) {
  const file = `raw/2027-01-01/2027-01-01-0900-${number}.md`;
  const date = new Date(Date.UTC(2027, 0, 1, 0, 0, number)).toISOString();
  const { device } = box.machine().config;
  const standard = { source: 'claude-code', arrival: 'live', project: 'example.com/shop', sessionId: `s${number}` };
  box.write(
    path.join(box.folder, file),
    formatSlice({ ...standard, date, device, turns: trapTurns(number), ...slice }),
  );
  return file;
}

export const trapsIn = (body) => [...new Set(requestText(body).match(/(?<=\(trap )\d+(?=\))/g))].map(Number);

const EMPTY = { string: '', array: [], boolean: false };

/** Triage names every passage, and the extractor reports each trap that it is shown. */
export function answerTraps(body) {
  if (!schemaOf(body).properties.lessons) return structured(body, { ranges: [{ first: 0, last: 10_000 }] });
  const fields = Object.entries(schemaOf(body).properties.lessons.items.properties);
  const blank = Object.fromEntries(fields.map(([name, field]) => [name, field.enum?.[0] ?? EMPTY[field.type] ?? null]));
  const lessons = trapsIn(body)
    .map(trap)
    .map(({ title, error, cause, fix }) => ({
      ...blank,
      kind: 'gotcha',
      confidence: 'high',
      scope: 'project',
      title,
      quote: error,
      why: cause,
      how: fix,
    }));
  return structured(body, { met_again: [], lessons });
}

export async function queueBox(config = {}) {
  const box = await scratch({ config: { triage: false, ...config } });
  box.api.answer = answerTraps;
  box.api.usage = FIXED_USAGE;
  /** The traps that were sent, in order. */
  const sent = () => box.api.requests.flatMap(({ body }) => trapsIn(body));
  return { ...box, sent };
}

export const numbers = (count, from = 1) => Array.from({ length: count }, (_, at) => at + from);
