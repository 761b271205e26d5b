// Chooses the lessons for an event. Each agent's hook translates its own payloads into these events, and the answer back.
import type { Similarities } from './embeddings/closeness';
import { findLessons } from './find-lessons';
import type { Shell } from './guard/shell-words';
import type { IndexedLesson, NoteIndex } from './note-index';
import { deliver, type Session } from './session/deliver';
import type { Injection } from './session/injection';

export interface ShellCall {
  command: string;
  shell: Shell;
  /** The absolute folder that the command starts in. */
  cwd: string;
}

/** A call of any tool. */
export interface Call {
  shellCall?: ShellCall;
  /** The absolute paths of the files that it reads or changes. */
  files: string[];
}

export interface CallResult extends Call {
  /** A command's output, or another tool's error. Never the content of a file that was read. */
  output: string;
  /** The agent reports that the call failed. A pipe can hide that, so the output is read either way. */
  failed: boolean;
}

export type RecallEvent =
  | { type: 'start' }
  | { type: 'prompt'; words: string; similarities?: Similarities }
  | { type: 'beforeCall'; call: Call }
  | { type: 'afterCalls'; results: CallResult[] };

export interface Recalled extends Injection {
  /** The call must not run, and the text is the reason. */
  stopsCall?: boolean;
}

const find = async (session: Session, choose: (index: NoteIndex) => IndexedLesson[]): Promise<IndexedLesson[]> =>
  (await findLessons(session.vaultFolder, session.refresher, choose)) ?? [];

async function beforeCall(session: Session, { shellCall, files }: Call): Promise<Recalled | undefined> {
  const { place } = session;
  if (!shellCall) {
    if (files.length === 0) return undefined;
    return deliver(session, {
      file: await find(session, (index) => files.flatMap((file) => index.forFile(file, place))),
    });
  }
  const candidates = await find(session, (index) => index.guards(place, shellCall.command));
  if (candidates.length === 0) return undefined;
  const stopped = (await import('./guard/guard')).stop(session, shellCall, candidates);
  return stopped && { ...stopped, stopsCall: true };
}

async function afterCalls(session: Session, results: CallResult[]): Promise<Recalled | undefined> {
  const { place } = session;
  const failedCalls = results.flatMap(({ shellCall, failed }) => (failed && shellCall) || []);
  let found: IndexedLesson[][] = [];
  const current = await find(session, (index) => {
    found = [
      results.flatMap(({ shellCall, output, failed }) =>
        output ? index.forOutput({ command: shellCall?.command ?? '', output, failed }, place) : [],
      ),
      results.flatMap(({ files }) => files.flatMap((file) => index.forFile(file, place))),
      failedCalls.flatMap(({ command }) => index.guards(place, command)),
    ];
    return found.flat();
  });
  const [failure = [], file = [], guards = []] = found.map((lessons) => lessons.filter((one) => current.includes(one)));

  // A guard's command that ran all the same, at its second try, and failed, has hit that trap too.
  const guarding = guards.length > 0 ? await import('./guard/guard') : undefined;
  const hit = [...failure, ...failedCalls.flatMap((call) => guarding?.guardsAgainst(call, guards) ?? [])];
  if (hit.length > 0) (await import('./session/repeats')).countRepeats(session, hit);
  return deliver(session, { failure, file });
}

/** What to put in front of the agent for this event, if anything. It then counts as delivered. */
export async function recall(session: Session, event: RecallEvent): Promise<Recalled | undefined> {
  const { place } = session;
  switch (event.type) {
    case 'start':
      return (await import('./session/start')).deliverStart(
        session,
        await find(session, (index) => index.forStart(place)),
      );
    case 'prompt':
      return deliver(session, {
        prompt: await find(session, (index) => index.forPrompt(event.words, place, event.similarities)),
      });
    case 'beforeCall':
      return beforeCall(session, event.call);
    case 'afterCalls':
      return afterCalls(session, event.results);
  }
}
