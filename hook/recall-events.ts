import { claudeCodeToolCalls } from '../src/agents/claude-code/tool-calls';
import { codexToolCalls } from '../src/agents/codex/tool-calls';
import type { ToolCalls } from '../src/agents/hook-input';
import { answersWithSecret, logPrompt } from '../src/automate/prompt-log';
import { isSavePhrase, userWords } from '../src/capture/prompt';
import { isPick, listed, takeListed } from '../src/chat/picks';
import { noteLookedUp, notePrompt } from '../src/chat/recent-prompts';
import type { Agent } from '../src/machine/agents';
import type { Machine } from '../src/machine/machine';
import { reportProblem } from '../src/machine/problems';
import { takeNews } from '../src/notes/news';
import { recall, type Recalled } from '../src/recall/events';
import { placeOf } from '../src/recall/place';
import type { RecallTarget } from '../src/recall/session/deliver';
import { noticeFor } from '../src/recall/session/injection';
import { messageOf } from '../src/text/errors';
import { openVaultFolder } from '../src/vault/folder';
import { eventRefresher } from './event-refresher';
import type { Handler, Host } from './host';
import { withLines, type HookEvent, type HookOutput } from './protocol';

/** A function, so that a prompt does not load them. */
const toolCallsOf = (agent: Agent): ToolCalls => ({ 'claude-code': claudeCodeToolCalls, codex: codexToolCalls })[agent];

function sessionOf(machine: Machine, input: HookEvent, host: Host): RecallTarget {
  const vaultFolder = openVaultFolder(machine);
  const place = placeOf(machine, input.folder, input.agent);
  return {
    vaultFolder,
    place,
    refresher: eventRefresher(host, vaultFolder),
    session: input.session_id,
    subagent: input.agent_id,
  };
}

function answer({ hook_event_name: hookEventName }: HookEvent, recalled: Recalled | undefined): HookOutput | undefined {
  if (!recalled) return undefined;
  const { text, lessons, stopsCall } = recalled;
  return {
    systemMessage: noticeFor(stopsCall ? 'stopped a command' : 'recalled', lessons),
    hookSpecificOutput: stopsCall
      ? { hookEventName, permissionDecision: 'deny', permissionDecisionReason: text }
      : { hookEventName, additionalContext: text },
  };
}

export const onStart: Handler = async (machine, input, host) =>
  answer(input, await recall(sessionOf(machine, input, host), { type: 'start' }));

/** A failure to log is only reported: the recalled lessons already count as delivered, so they must still be sent. */
async function logAndNotify({ vaultFolder }: RecallTarget, input: HookEvent): Promise<string | undefined> {
  const { machine } = vaultFolder;
  const { prompt = '', session_id: sessionId } = input;
  try {
    if (await answersWithSecret(prompt, input.transcript_path)) return undefined;
    const { notice, analysisDue } = logPrompt(vaultFolder, {
      prompt,
      sessionId,
      cwd: input.folder,
    });
    if (analysisDue) (await import('../src/setup/start-command')).startAnalysis(machine);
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
  // Casebook's own commands are answered as such, and their hook's output would hide this one's.
  if (!words || words.startsWith('/casebook:')) return undefined;
  if (isPick(words) && listed(machine, input.session_id, 'suggestions').length > 0) {
    return host.delegate ? host.delegate(input) : (await import('./slash-commands')).onPick(machine, input, words);
  }
  // A later "1" or "all" answers Claude, and not the list.
  takeListed(machine, input.session_id, 'suggestions');
  notePrompt(machine, input.session_id, words);

  const session = sessionOf(machine, input, host);
  const similarities = machine.config.embeddings
    ? await (await import('./embeddings')).similaritiesOf(machine, words)
    : undefined;
  const output = answer(input, await recall(session, { type: 'prompt', words, similarities }));
  const noteNamed = (ids: string[]): void => noteLookedUp(machine, input.session_id, ids);
  const news = input.isAttended ? takeNews(session.vaultFolder, session.place.key, noteNamed) : undefined;
  return withLines(output, news, await logAndNotify(session, input));
};

export const beforeTool: Handler = async (machine, input, host) =>
  answer(
    input,
    await recall(sessionOf(machine, input, host), { type: 'beforeCall', call: toolCallsOf(input.agent).callOf(input) }),
  );

export const afterTools: Handler = async (machine, input, host) => {
  const results = toolCallsOf(input.agent).resultsOf(input);
  if (results.length === 0) return undefined;
  return answer(input, await recall(sessionOf(machine, input, host), { type: 'afterCalls', results }));
};
