import { isSavePhrase, userWords } from '../src/capture/prompt';
import { logPrompt } from '../src/automate/prompt-log';
import type { Machine } from '../src/machine/machine';
import type { IndexedLesson, NoteIndex } from '../src/recall/note-index';
import { placeOf } from '../src/recall/place';
import { noteRequest } from '../src/recall/session/asks-to-remember';
import { consult } from '../src/recall/session/consult';
import { deliver, type Session } from '../src/recall/session/deliver';
import { noticeFor, type Injection } from '../src/recall/session/injection';
import { openBook } from '../src/vault/book';
import type { Handler, Host } from './host';
import { sessionFolder, type HookInput, type HookOutput } from './protocol';
import { fileOf, outputOf, resultsOf, shellCallOf } from './tool-results';
import { coldUpkeep } from './upkeep';

function sessionOf(machine: Machine, input: HookInput, host: Host): Session {
  const book = openBook(machine);
  const place = placeOf(machine, sessionFolder(machine.env, input));
  return { book, place, upkeep: (host.upkeep ?? coldUpkeep)(book), session: input.session_id, agent: input.agent_id };
}

const find = ({ book, upkeep }: Session, choose: (index: NoteIndex) => IndexedLesson[]): Promise<IndexedLesson[]> =>
  consult(book, upkeep, choose);

const asContext = (input: HookInput, injection: Injection | undefined): HookOutput | undefined =>
  injection && {
    systemMessage: noticeFor('recalled', injection.lessons),
    hookSpecificOutput: { hookEventName: input.hook_event_name, additionalContext: injection.text },
  };

export const onStart: Handler = async (machine, input, host) => {
  const session = sessionOf(machine, input, host);
  return asContext(input, deliver(session, { start: await find(session, (index) => index.forStart(session.place)) }));
};

export const onPrompt: Handler = async (machine, input, host) => {
  const { prompt = '', session_id: sessionId } = input;
  if (isSavePhrase(machine.config, prompt)) {
    return host.delegate ? host.delegate(input) : (await import('./capture-events')).onSave(machine, input);
  }
  const words = userWords(prompt);
  const session = sessionOf(machine, input, host);
  noteRequest(machine, session, words ?? '');
  if (!words) return undefined;

  const meaning = machine.config.embeddings ? await (await import('./meaning')).meaningOf(machine, words) : undefined;
  const lessons = await find(session, (index) => index.forPrompt(words, session.place, meaning));
  const output = asContext(input, deliver(session, { prompt: lessons }));
  const notice = await logPrompt(session.book, { prompt, sessionId, cwd: sessionFolder(machine.env, input) });
  return notice ? { ...output, systemMessage: [output?.systemMessage, notice].filter(Boolean).join('\n') } : output;
};

export const beforeTool: Handler = async (machine, input, host) => {
  const session = sessionOf(machine, input, host);
  const [file, call] = [fileOf(input), shellCallOf(input)];
  if (file) {
    return asContext(
      input,
      deliver(session, { file: await find(session, (index) => index.forFile(file, session.place)) }),
    );
  }
  if (!call) return undefined;

  const candidates = await find(session, (index) => index.guards(session.place, call.command));
  const stopped = candidates.length > 0 && (await import('../src/recall/guard/guard')).stop(session, call, candidates);
  if (!stopped) return undefined;
  return {
    systemMessage: noticeFor('stopped a command', stopped.lessons),
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: stopped.text,
    },
  };
};

/** The guards that were overridden by a second try which then failed. */
async function overridden(session: Session, input: HookInput): Promise<IndexedLesson[]> {
  const guards: IndexedLesson[] = [];
  for (const result of resultsOf(input)) {
    const call = outputOf(result)?.failed ? shellCallOf(result) : undefined;
    const candidates = call ? await find(session, (index) => index.guards(session.place, call.command)) : [];
    if (call && candidates.length > 0) {
      guards.push(...(await import('../src/recall/guard/guard')).guardsAgainst(call, candidates));
    }
  }
  return guards;
}

export const afterTools: Handler = async (machine, input, host) => {
  const session = sessionOf(machine, input, host);
  const { place } = session;
  const outputs = resultsOf(input).flatMap((result) => outputOf(result) ?? []);
  const files = resultsOf(input).flatMap((result) => fileOf(result) ?? []);

  const failure =
    outputs.length > 0
      ? await find(session, (index) => outputs.flatMap((output) => index.forOutput(output, place)))
      : [];
  const file =
    files.length > 0 ? await find(session, (index) => files.flatMap((path) => index.forFile(path, place))) : [];
  const hit = [...failure, ...(await overridden(session, input))];
  if (hit.length > 0) (await import('../src/recall/session/repeats')).countRepeats(session, hit);
  return asContext(input, deliver(session, { failure, file }));
};
