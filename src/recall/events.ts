// Chooses the lessons for an event. Each agent's hook translates its own payloads into these events, and the answer back.
import type { Similarities } from './embeddings/closeness';
import { findLessons } from './find-lessons';
import type { Shell } from './guard/shell-words';
import type { IndexedLesson, NoteIndex } from './note-index';
import { deliver, type RecallTarget } from './session/deliver';
import type { Injection } from './session/injection';

export interface ShellCall {
  command: string;
  shell: Shell;
  /** The absolute folder that the command starts in. */
  cwd: string;
}

/** A call of any tool. */
export interface RecallCall {
  shellCall?: ShellCall;
  /** The absolute paths of the files that it reads or changes. */
  files: string[];
}

export interface CallResult extends RecallCall {
  /** A command's output, or another tool's error. Never the content of a file that was read. */
  output: string;
  /** The agent reports that the call failed. A pipe can hide that, so the output is read either way. */
  failed: boolean;
}

export type RecallEvent =
  | { type: 'start' }
  | { type: 'prompt'; words: string; similarities?: Similarities }
  | { type: 'beforeCall'; call: RecallCall }
  | { type: 'afterCalls'; results: CallResult[] };

export interface Recalled extends Injection {
  /** The call must not run, and the text is the reason. */
  stopsCall?: boolean;
}

const find = async (session: RecallTarget, choose: (index: NoteIndex) => IndexedLesson[]): Promise<IndexedLesson[]> =>
  (await findLessons(session.vaultFolder, session.refresher, choose)) ?? [];

const forFiles = async (session: RecallTarget, files: string[]): Promise<IndexedLesson[]> =>
  files.length > 0 ? find(session, (index) => files.flatMap((file) => index.forOpenedFile(file, session.place))) : [];

async function beforeCall(session: RecallTarget, { shellCall, files }: RecallCall): Promise<Recalled | undefined> {
  const { place } = session;
  if (!shellCall) return deliver(session, { file: await forFiles(session, files) });
  const { command } = shellCall;
  const candidates = await find(session, (index) => [
    ...new Map(
      [...index.guards(place, command), ...index.beforeCommand(place, command)].map((one) => [one.path, one]),
    ).values(),
  ]);
  if (candidates.length === 0) return undefined;
  const stopped = await (await import('./guard/guard')).stop(session, shellCall, candidates);
  return stopped && { ...stopped, stopsCall: true };
}

async function afterCalls(session: RecallTarget, results: CallResult[]): Promise<Recalled | undefined> {
  const { place } = session;
  const failure: IndexedLesson[] = [];
  const file: IndexedLesson[] = [];
  const hit: IndexedLesson[] = [];
  for (const result of results) {
    const { shellCall, output, failed, files } = result;
    const command = shellCall?.command ?? '';
    let found: Record<'recalled' | 'guards' | 'opened', IndexedLesson[]> = { recalled: [], guards: [], opened: [] };
    // One look-up for all three, because opening the index costs more than most questions to it.
    const current = await find(session, (index) => {
      found = {
        recalled: output ? index.forOutput({ command, output, failed }, place) : [],
        guards: shellCall ? index.guards(place, command) : [],
        opened: files.flatMap((one) => index.forOpenedFile(one, place)),
      };
      return Object.values(found).flat();
    });
    const [recalled = [], guards = [], opened = []] = Object.values(found).map((lessons) =>
      lessons.filter((lesson) => current.includes(lesson)),
    );
    failure.push(...recalled);
    file.push(...opened);
    // A guard's command that ran all the same, and failed, has hit that trap too.
    if (guards.length > 0)
      hit.push(...(await (await import('./guard/guard')).learnFrom(session, result, guards, recalled)));
  }
  if (failure.length + hit.length > 0) (await import('./session/repeats')).countRepeats(session, [...failure, ...hit]);
  return deliver(session, { failure, file });
}

/** What to put in front of the agent for this event, if anything. It then counts as delivered. */
export async function recall(session: RecallTarget, event: RecallEvent): Promise<Recalled | undefined> {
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
