import { expect, test } from 'vitest';
import { scratch } from '../support/scratch';
import { teaching, trap, TRAP_TURNS } from '../distill/teaching';
import { capture, rawText } from './slices';
import { transcript } from './transcript-builder';

const [PASTED, PRINTED] = ['6bb19d98a6b8ae7cf062042277f6b22c', 'e3b0c44298fc1c149afbf4c8996fb924'];

test('a hexadecimal word that the user pasted is hidden wherever it comes up, and one from a program is kept', async () => {
  const box = await scratch();
  const session = transcript()
    .user(`Try ${PASTED} instead`)
    .bash(`./forecast ${PASTED}`)
    .bash(`docker logs ${PRINTED}`);
  await capture(box, session.assistant(`It works with ${PASTED}.`));
  expect(rawText(box)).not.toContain(PASTED.slice(0, 8));
  expect(box.list('raw').join()).not.toContain(PASTED.slice(0, 8));
  expect(rawText(box)).toContain(`docker logs ${PRINTED}`);
});

test('so is one in an imported conversation', async () => {
  const box = await scratch();
  await box.cli([
    'import',
    box.write('chat.md', `## User\n\nTry ${PASTED} instead\n\n## Assistant\n\nIt works with ${PASTED}.\n`),
  ]);
  expect(rawText(box)).toContain('It works with [REDACTED].');
  expect(rawText(box) + box.list('raw').join()).not.toContain(PASTED.slice(0, 8));
});

test('the prompt log does not keep it', async () => {
  const box = await scratch();
  await box.hook('UserPromptSubmit', { prompt: `Try ${PASTED} instead` });
  expect(box.list('prompts').map(box.read).join()).toContain('Try [REDACTED] instead');
});

test("a lesson is kept without one that is in its evidence, and dropped if it is in the lesson's text", async () => {
  const quote = `${trap().quote} for ${PRINTED}`;
  const turns = TRAP_TURNS.map((turn) => ({ ...turn, text: turn.text.replace(trap().quote, quote) }));
  const { teach, box } = await teaching();
  const { lesson } = await teach(turns, [trap({ quote, error: quote, entities: [PRINTED] })]);
  expect(lesson).toMatchObject({ status: 'active', quotes: [`${trap().quote} for [REDACTED]`] });
  expect(box.read(lesson.path)).not.toContain(PRINTED);
  const { reasons } = await (await teaching()).teach(turns, [trap({ how: `Pass ${PRINTED}` })]);
  expect(reasons).toEqual(['secret']);
});
