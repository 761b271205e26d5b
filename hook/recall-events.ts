import { logPrompt } from '../src/automate/prompt-log';
import { isSavePhrase, userWords } from '../src/capture/prompt';
import type { Machine } from '../src/machine/machine';
import { reportProblem } from '../src/machine/problems';
import type { IndexedLesson, NoteIndex } from '../src/recall/note-index';
import { placeOf } from '../src/recall/place';
import { noteRequest } from '../src/recall/session/asks-to-remember';
import { consult } from '../src/recall/session/consult';
import { deliver, type Session } from '../src/recall/session/deliver';
import { noticeFor, type Injection } from '../src/recall/session/injection';
import { messageOf } from '../src/text/errors';
import { openVaultFolder } from '../src/vault/folder';
import type { Handler, Host } from './host';
import { sessionFolder, type HookInput, type HookOutput } from './protocol';
import { fileOf, outputOf, resultsOf, shellCallOf } from './tool-results';
import { coldUpkeep } from './upkeep';

function sessionOf(machine: Machine, input: HookInput, host: Host): Session {
  const vaultFolder = openVaultFolder(machine);
  const place = placeOf(machine, sessionFolder(machine.env, input));
  return {
    vaultFolder,
    place,
    upkeep: (host.upkeep ?? coldUpkeep)(vaultFolder),
    session: input.session_id,
    agent: input.agent_id,
  };
}

const find = (
  { vaultFolder, upkeep }: Session,
  choose: (index: NoteIndex) => IndexedLesson[],
): Promise<IndexedLesson[]> => consult(vaultFolder, upkeep, choose);

const asContext = (input: HookInput, injection: Injection | undefined): HookOutput | undefined =>
  injection && {
    systemMessage: noticeFor('recalled', injection.lessons),
    hookSpecificOutput: { hookEventName: input.hook_event_name, additionalContext: injection.text },
  };

export const onStart: Handler = async (machine, input, host) => {
  const session = sessionOf(machine, input, host);
  return asContext(input, deliver(session, { start: await find(session, (index) => index.forStart(session.place)) }));
};

/** The lessons already count as delivered, so a vault that takes no log must not keep them from the session. */
async function logAndNotify({ vaultFolder }: Session, input: HookInput): Promise<string | undefined> {
  const { machine } = vaultFolder;
  const { prompt = '', session_id: sessionId } = input;
  try {
    const { notice, analysisDue } = logPrompt(vaultFolder, {
      prompt,
      sessionId,
      cwd: sessionFolder(machine.env, input),
    });
    if (analysisDue) (await import('./start-runner')).startAnalysis(machine);
    return notice;
  } catch (error) {
    return void reportProblem(machine, 'hook', `A prompt was not logged. ${messageOf(error)}`);
  }
}

export const onPrompt: Handler = async (machine, input, host) => {
  const { prompt = '' } = input;
  if (isSavePhrase(machine.config, prompt)) {
    return host.delegate ? host.delegate(input) : (await import('./capture-events')).onSave(machine, input);
  }
  const words = userWords(prompt);
  const session = sessionOf(machine, input, host);
  noteRequest(machine, session, words ?? '');
  if (!words) return undefined;

  const similarities = machine.config.embeddings
    ? await (await import('./embeddings')).similaritiesOf(machine, words)
    : undefined;
  const lessons = await find(session, (index) => index.forPrompt(words, session.place, similarities));
  const output = asContext(input, deliver(session, { prompt: lessons }));
  const notice = await logAndNotify(session, input);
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

export const afterTools: Handler = async (machine, input, host) => {
  const results = resultsOf(input);
  const outputs = results.flatMap((result) => outputOf(result) ?? []);
  const files = results.flatMap((result) => fileOf(result) ?? []);
  if (outputs.length + files.length === 0) return undefined;
  const failedCalls = outputs.flatMap(({ call, failed }) => (failed && call) || []);

  const session = sessionOf(machine, input, host);
  const { place } = session;
  let found: IndexedLesson[][] = [];
  const current = await find(session, (index) => {
    found = [
      outputs.flatMap((output) => index.forOutput(output, place)),
      files.flatMap((path) => index.forFile(path, place)),
      failedCalls.flatMap(({ command }) => index.guards(place, command)),
    ];
    return found.flat();
  });
  const [failure = [], file = [], guards = []] = found.map((lessons) => lessons.filter((one) => current.includes(one)));

  // A guard's command that ran all the same, at its second try, and failed, has hit that trap too.
  const guarding = guards.length > 0 ? await import('../src/recall/guard/guard') : undefined;
  const hit = [...failure, ...failedCalls.flatMap((call) => guarding?.guardsAgainst(call, guards) ?? [])];
  if (hit.length > 0) (await import('../src/recall/session/repeats')).countRepeats(session, hit);
  return asContext(input, deliver(session, { failure, file }));
};
