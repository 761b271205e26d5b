// The cases of the recall benchmark, from a corpus laid out as docs/contributing.md describes.
import path from 'node:path';
import { readJsonLines, readText } from '../src/machine/files';

const OFF_TOPIC = /facebook|gmail|youtube|twitter/i;
const FILLER_NOTES = 1850;

export const readSet = (data, name, part) => readJsonLines(path.join(data, 'retrieval', name, `${part}.jsonl`));

/** At most `count` items, evenly spaced. */
function sample(items, count) {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, number) => items[Math.floor((number * items.length) / length)]);
}

function shellCalls(transcript) {
  const commands = new Map();
  const calls = [];
  for (const { message } of readJsonLines(transcript)) {
    for (const block of Array.isArray(message?.content) ? message.content : []) {
      if (block.name === 'Bash') commands.set(block.id, block.input.command);
      const command = commands.get(block.tool_use_id);
      if (command && typeof block.content === 'string') {
        calls.push({ command, output: block.content, isError: block.is_error === true });
      }
    }
  }
  return calls;
}

/** Two vaults, each with groups of cases. A case with a `title` should recall it, and one without should recall nothing. */
export function recallVaults(data) {
  const sessions = readJsonLines(path.join(data, 'labels.jsonl'));
  if (sessions.length === 0) return [];
  const lessons = [...new Map(sessions.flatMap((session) => session.lessons.map((one) => [one.trap, one]))).values()];
  const routine = sessions.flatMap(({ file, lessons: taught }) =>
    taught.length > 0 ? [] : shellCalls(path.join(data, 'sessions', file)),
  );
  const smallTalk = (readText(path.join(data, 'small-talk.txt'))?.match(/.+/g) ?? []).map((prompt) => ({ prompt }));
  const offTopic = readSet(data, 'stackfaq', 'queries').flatMap(({ text }) =>
    OFF_TOPIC.test(text) ? { prompt: text } : [],
  );

  const english = {
    language: 'English',
    models: ['english', 'multilingual'],
    notes: [
      ...lessons.map(({ title, body, kind }) => ({ title, text: body, kind })),
      ...readSet(data, 'til', 'corpus'),
    ],
    groups: {
      'Recalled by a specific prompt': lessons.map(({ title, prompts }) => ({ title, prompt: prompts[0] })),
      'Recalled by a vague prompt': lessons.map(({ title, prompts }) => ({ title, prompt: prompts[1] })),
      'Recalled by a Korean prompt': lessons.map(({ title, prompt_ko: prompt }) => ({ title, prompt })),
      'Recalled by its error': lessons.flatMap(({ title, error }) =>
        error ? { title, command: 'make', output: error } : [],
      ),
      'Silent on small talk': smallTalk,
      'Silent off topic': sample(offTopic, 50),
      'Silent off topic, every query': offTopic,
      'Silent on successful output': sample(
        routine.filter(({ isError }) => !isError),
        60,
      ),
      'Silent on routine failures': sample(
        routine.filter(({ isError }) => isError),
        40,
      ),
    },
  };
  const korean = {
    language: 'Korean',
    models: ['multilingual'],
    notes: [
      ...lessons.map(({ title_ko: title, body_ko: text, kind }) => ({ title, text, kind })),
      ...sample(readSet(data, 'tldr-ko', 'corpus'), FILLER_NOTES),
    ],
    groups: {
      'Recalled by a Korean prompt': lessons.map(({ title_ko: title, prompt_ko: prompt }) => ({ title, prompt })),
      'Silent on small talk': smallTalk,
    },
  };
  return [english, korean];
}
