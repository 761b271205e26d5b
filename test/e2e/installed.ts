// A sandbox with Casebook installed in the real client, and a scripted extractor that always finds one lesson.
import path from 'node:path';
import { expect } from 'vitest';
import { scratch } from '../support/scratch';
import { schemaOf, structured, toolUse } from '../support/scripted-api';

export const TITLE = 'ES modules have no __dirname';
const LESSON = {
  kind: 'gotcha',
  title: TITLE,
  confidence: 'high',
  scope: 'global',
  quote: 'ReferenceError: __dirname is not defined in ES module scope',
  how: 'Use import.meta.dirname.',
};
export const bash = (command) => toolUse('Bash', { command });
export const mcp = (name, input = {}) => toolUse(`mcp__plugin_casebook_casebook__${name}`, input);

export async function installed({ backend = 'api', vaultName } = {}) {
  const box = await scratch({ connected: false, vaultName });
  box.write(path.join(box.claudeDir, 'settings.json'), {
    permissions: { allow: ['Bash', 'mcp__plugin_casebook_casebook'] },
  });
  expect(await box.cli(['init', '--vault', box.vault, '--backend', backend, '--yes'])).toMatchObject({ code: 0 });
  box.api.answer = (body) => {
    const schema = schemaOf(body);
    if (!schema?.properties.lessons) return schema && structured(body, { ranges: [{ first: 0, last: 1000 }] });
    const fields = Object.entries(schema.properties.lessons.items.properties);
    const blank = fields.map(([name, field]) => [
      name,
      field.enum?.[0] ?? { string: '', array: [], boolean: false }[field.type] ?? null,
    ]);
    return structured(body, { met_again: [], lessons: [{ ...Object.fromEntries(blank), ...LESSON }] });
  };
  const sessionRequests = () => box.api.requests.map(({ body }) => body).filter((body) => !schemaOf(body));
  /** Everything that the model had been shown by the end of one `-p` session. */
  async function session(prompt, replies = [], env = {}, flags = []) {
    box.api.script[prompt] = [...replies, 'Done.'];
    expect(await box.claude(['-p', ...flags, prompt], { env })).toMatchObject({ code: 0 });
    return JSON.stringify(sessionRequests().at(-1).messages);
  }
  return { ...box, session, sessionRequests };
}
