// Distils made-up sources against a model that proposes whatever the test tells it to.
import { distillSource } from '../../src/distill/distill';
import { applyChanges } from '../../src/notes/apply';
import { openNoteStore } from '../../src/notes/note-store';
import { contentHash } from '../../src/text/hash';
import { scratch } from '../support/scratch';

export const SHOP = 'example.com/acme/storefront';
export const BLOG = 'example.com/me/blog';

export const user = (text) => ({ speaker: 'user', text });
export const assistant = (text) => ({ speaker: 'assistant', text });
export const call = (tool, input, text = '', failed = false) => ({
  speaker: 'tool',
  text,
  call: { tool, input, failed },
});
export const ran = (command, output = '') => call('Bash', command, output);
export const failed = (command, output) => call('Bash', command, output, true);
export const page = (text) => ({ ...call('WebFetch', 'https://example.org/post', text), speaker: 'page' });

export const TRAP_TURNS = [
  user('Start the database.'),
  failed('docker-compose up -d db', 'bash: docker-compose: command not found'),
  ran('docker compose up -d db'),
];

export const trap = (fields = {}) => ({
  kind: 'gotcha',
  title: 'Compose is a docker subcommand, with no docker-compose binary',
  confidence: 'high',
  scope: 'global',
  quote: 'docker-compose: command not found',
  how: 'Run docker compose.',
  ...fields,
});

/** A user's rule, in the words of `title`. */
export const rule = (title, fields = {}) => ({
  kind: 'feedback',
  title,
  confidence: 'high',
  scope: 'project',
  quote: title,
  fact: title,
  ...fields,
});

/** The id under which an extraction request shows a known lesson. */
export const idIn = ({ prompt }, title) =>
  prompt
    .split('\n')
    .find((line) => /^K\w+ /.test(line) && line.includes(title))
    ?.split(' ')[0];

/** Answers a comparison: the one new lesson stands so to the note with this title. */
export const judging = (relation, title) => (request) => [{ new: 'N1', note: idIn(request, title), relation }];

/** Answers an extraction: the known lesson with this title was met again. */
export const metAgain = (title, quote) => (request) => ({
  met_again: [{ id: idIn(request, title), quote }],
  lessons: [],
});

export async function teaching(config = {}) {
  const box = await scratch({ config: { triage: false, ...config } });
  const vaultFolder = box.vaultFolder();
  const noteStore = await openNoteStore(vaultFolder);
  const requests = [];
  let count = 0;

  /** `lessons` may be a whole reply, or a function of the request. Each source is a day newer than the last, unless it has a `date`. */
  async function teach(turns, lessons = [], { force, triage, compare, maxInputCharacters = 200_000, ...fields } = {}) {
    const path = `raw/source ${++count}.md`;
    box.write(`${box.folder}/${path}`, '');
    const date = new Date(Date.UTC(2026, 0, count)).toISOString();
    const source = { path, hash: contentHash(path), title: 'A session', arrival: 'live', project: SHOP, date, turns };
    async function ask(request) {
      requests.push(request);
      if (request.stage === 'triage') return triage(request);
      if (request.schema.properties.matches) return { matches: compare?.(request) ?? [] };
      const reply = typeof lessons === 'function' ? lessons(request) : lessons;
      return Array.isArray(reply) ? { lessons: reply } : reply;
    }
    await noteStore.reload();
    const context = { model: { maxInputCharacters, ask }, noteStore: async () => noteStore, vaultFolder, force };
    const result = await distillSource({ ...source, ...fields }, context);
    const [lesson] = await applyChanges(noteStore, result.changes);
    return { ...result, lesson, reasons: result.dropped.map(({ reason }) => reason) };
  }

  return {
    box,
    noteStore,
    requests,
    teach,
    /** The user states a rule, and the model reports it. */
    state: (title, fields = {}, source = {}) =>
      teach(
        [user(title)],
        (request) => [
          rule(title, { ...fields, replaces: idIn(request, fields.replaces), refines: idIn(request, fields.refines) }),
        ],
        {
          force: true,
          ...source,
        },
      ),
    titles: (status) => noteStore.lessons.filter((lesson) => lesson.status === status).map(({ title }) => title),
  };
}
