// Whether the right note is found, and nothing otherwise, by words alone and with each embedding model.
import { claudeCodeToolCalls } from '../../src/agents/claude-code/tool-calls';
import { Searcher } from '../../src/recall/query';
import { closeStore, openStore } from '../../src/recall/index/store';
import { View } from '../../src/recall/index/view';
import { weighPrompt } from '../../src/recall/match-prompt';
import { loadEmbedder } from '../../src/recall/embeddings/embedder';
import { NoteVectors, refreshVectors } from '../../src/recall/embeddings/note-vectors';
import { openIndex } from '../../src/recall/note-index';
import { placeOf } from '../../src/recall/place';
import { questionsIn } from '../../src/recall/questions';
import { refreshVault } from '../../src/refresh/refresh';
import { messageOf } from '../../src/text/errors';
import { openSandbox } from '../../test/support/sandbox';
import { lendModel } from '../real-models';
import { readSet, recallVaults } from '../recall-cases';

const BAR_SHIFTS = [-4, -2, -1, 1, 2];
const CURVE_GROUPS = /specific|vague|every query/;

const share = (outcomes) => (outcomes.filter(Boolean).length / outcomes.length).toFixed(2);
const isRight = ({ title }, lessons) =>
  title ? lessons.some((lesson) => lesson.title === title) : lessons.length === 0;

async function* inVault(notes, measure) {
  const box = await openSandbox();
  try {
    notes.forEach(({ title, text, kind = 'knowledge', id }, number) =>
      box.note(title, text, { kind, id }, `${number}`),
    );
    await refreshVault(box.vaultFolder());
    const index = openIndex(box.vaultFolder());
    yield* measure(box, index, placeOf(box.machine(), box.project));
    index.close();
  } finally {
    box.close();
  }
}

/** What the helper would answer, without the helper. */
async function similaritiesWith(box, model) {
  await lendModel(box, model);
  const vaultFolder = box.vaultFolder();
  const embed = await loadEmbedder(vaultFolder.machine, model);
  await refreshVectors(vaultFolder, { embed });
  const vectors = new NoteVectors(vaultFolder).follow();
  return async (texts) => {
    const similarities = new Map();
    for (const text of texts) if (vectors.understands(text)) similarities.set(text, vectors.compare(await embed(text)));
    return similarities;
  };
}

/** Runs `measure` by words alone, and then with each model that can be had. */
async function* eachWay(box, models, measure) {
  yield* measure('words', async () => undefined);
  for (const model of models) {
    const similaritiesOf = await similaritiesWith(box, model).catch(messageOf);
    if (typeof similaritiesOf === 'string')
      yield { name: `With the ${model} model`, value: `not run: ${similaritiesOf}` };
    else yield* measure(`${model} model`, similaritiesOf);
  }
}

/** The share of right answers if the bar were lower or higher. */
function curve(vaultFolder, cases, similarities) {
  const store = openStore(vaultFolder);
  const view = new View(store, 'everywhere');
  const weighed = cases.map(({ prompt }, number) => weighPrompt(new Searcher(view), prompt, similarities[number]));
  const points = BAR_SHIFTS.map((shift) => {
    const passed = weighed.map((all) => all.flatMap(({ entry, margin }) => (margin > shift ? view.lesson(entry) : [])));
    return `${shift}: ${share(cases.map((one, number) => isRight(one, passed[number])))}`;
  });
  closeStore(store);
  return points.join(', ');
}

const moments =
  ({ language, models, groups }) =>
  (box, index, place) =>
    eachWay(box, models, async function* (way, similaritiesOf) {
      for (const [group, cases] of Object.entries(groups)) {
        if (cases.length === 0 || (way !== 'words' && !cases[0].prompt)) continue;
        const similarities = [];
        for (const { prompt = '' } of cases) similarities.push(await similaritiesOf(questionsIn(prompt)));
        const outcomes = cases.map((one, number) => {
          if (one.prompt) return isRight(one, index.forPrompt(one.prompt, place, similarities[number]));
          const [result] = claudeCodeToolCalls.resultsOf({
            tool_name: 'Bash',
            tool_input: { command: one.command },
            tool_response: one.output,
          });
          return isRight(one, result ? index.forOutput({ ...result, command: one.command }, place) : []);
        });
        const moved = CURVE_GROUPS.test(group)
          ? ` (bar moved by ${curve(box.vaultFolder(), cases, similarities)})`
          : '';
        yield { name: `${group} (${cases.length}), ${language} notes, ${way}`, value: share(outcomes) + moved };
      }
    });

const searches = (name, models, queries) => (box, index, place) =>
  eachWay(box, models, async function* (way, similaritiesOf) {
    const outcomes = [];
    for (const { text, relevant } of queries) {
      outcomes.push(index.search(text, place, 5, await similaritiesOf([text])).some(({ id }) => relevant.includes(id)));
    }
    yield { name: `recall@5 of search, ${name} (${queries.length}), ${way}`, value: share(outcomes) };
  });

export default async function* recall({ data }) {
  if (!data) return yield { name: 'Recall and silence', value: 'not run: name a corpus with --data DIR' };
  // Embedding every set would take many minutes and tell little more.
  for (const [name, models] of Object.entries({ stackfaq: [], til: ['english'], 'tldr-ko': [] })) {
    const queries = readSet(data, name, 'queries');
    if (queries.length > 0) yield* inVault(readSet(data, name, 'corpus'), searches(name, models, queries));
  }
  const vaults = recallVaults(data);
  if (vaults.length === 0) yield { name: 'Recall and silence', value: `not run: ${data} has no labels.jsonl` };
  for (const vault of vaults) yield* inVault(vault.notes, moments(vault));
}
