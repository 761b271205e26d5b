// What the gates, verifying and reconciling cost apart from the model, which here answers at once.
import { distillSource } from '../../src/distill/distill';
import { refreshVault } from '../../src/refresh/refresh';
import { openSandbox } from '../../test/support/sandbox';
import { beside, nodeStart } from '../measure';
import { syntheticNote, writeSyntheticNotes } from '../synthetic-notes';

const SESSION_STEPS = 50;

const bash = (input, text, failed) => ({ speaker: 'tool', text, call: { tool: 'Bash', input, failed } });

function sourceOf(steps) {
  const turns = Array.from({ length: steps }, (_, step) => syntheticNote(step)).flatMap((note, step) => [
    { speaker: 'user', text: note.prompt },
    bash(`npm test -- ${note.file}`, note.error, step % 5 === 0),
    { speaker: 'assistant', text: note.markdown },
  ]);
  return { path: 'raw/a.md', hash: 'a', date: '2026-01-01', arrival: 'live', project: '/work/app', turns };
}

const lessons = [1, 2, 3].map((number) => {
  const { title, prompt } = syntheticNote(number);
  return { kind: 'knowledge', title, confidence: 'high', scope: 'project', quote: prompt, fact: prompt };
});
const model = { maxInputCharacters: 120_000, ask: async () => ({ lessons }) };

async function* rowsAt(size, withLongSources) {
  const box = await openSandbox({ config: { triage: false } });
  try {
    writeSyntheticNotes(box.folder, size);
    const vaultFolder = box.vaultFolder();
    const noteStore = await refreshVault(vaultFolder);
    const measure = (source) =>
      beside(nodeStart(box), () => distillSource(source, { model, noteStore: async () => noteStore, vaultFolder }), 3);
    const notes = `${size.toLocaleString('en')} notes`;
    const session = sourceOf(SESSION_STEPS);
    yield { name: `One source, ${notes}`, ...(await measure(session)) };
    for (const times of withLongSources ? [10, 100] : []) {
      yield {
        name: `A source ${times} times as long, ${notes}`,
        ...(await measure(sourceOf(SESSION_STEPS * times))),
      };
    }
  } finally {
    box.close();
  }
}

export default async function* admission({ sizes }) {
  for (const size of sizes) yield* rowsAt(size, size === sizes[0]);
}
