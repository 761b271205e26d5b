import type { Settings } from '../../machine/config';
import type { OptOuts } from '../privacy/opt-outs';
import { isSavePhrase } from '../prompt';
import type { TranscriptEvent, TranscriptReader } from '../transcript/reader';
import { inspectSubagent, readsWeb } from '../transcript/subagent';
import type { Turn } from '../turn';
import { condenseCall, condenseProse, isSubagent } from './condense';

/** An event, and what a slice keeps of it. That is worked out only for an event that is not captured yet. */
export interface CondensedEvent {
  event: TranscriptEvent;
  turns: (withOutput?: boolean) => Turn[];
}

function marked(turn: Turn, fromWeb: boolean, unprompted: boolean): Turn {
  const speaker = fromWeb && turn.speaker === 'assistant' ? 'page' : turn.speaker;
  return { ...turn, speaker, ...(unprompted && turn.call && { call: { ...turn.call, unprompted } }) };
}

const isLeftOut = (event: TranscriptEvent): boolean =>
  event.type === 'command' && (!/\s/.test(event.text) || event.text.startsWith('/casebook:'));

function turnsOf(event: TranscriptEvent, root: string, withOutput?: boolean): Turn[] {
  if (event.type === 'call')
    return condenseCall(event, root, withOutput).filter(({ speaker }) => !event.withdrawn || speaker === 'tool');
  if (isLeftOut(event)) return [];
  return condenseProse(event.type === 'reply' ? 'assistant' : 'user', event.text);
}

/** Recognises "save" and Claude's answer to it, which would otherwise make a slice of their own. */
function saveFilter(settings: Settings): (event: TranscriptEvent) => boolean {
  let acknowledging = false;
  return (event) => {
    const isAnswer = event.type === 'reply' || (event.type === 'call' && event.tool.startsWith('mcp__'));
    if (!isAnswer) acknowledging = event.type === 'prompt' && isSavePhrase(settings, event.text);
    return acknowledging;
  };
}

/** Undefined stands for a step that gave nothing. */
export function* passagesOf(
  reader: TranscriptReader,
  optOuts: OptOuts,
  settings: Settings,
): Generator<CondensedEvent | undefined> {
  const isSaving = saveFilter(settings);
  // Older versions write a subagent's lines into the session's own transcript.
  let inlineUsedWeb = false;
  let isUnprompted = false;
  const passage = (event: TranscriptEvent, fromWeb: boolean, unprompted = isUnprompted): CondensedEvent => ({
    event,
    turns: (withOutput) => turnsOf(event, reader.root, withOutput).map((turn) => marked(turn, fromWeb, unprompted)),
  });

  yield* reader.prepare();
  for (const event of reader.steps()) {
    if (!event || isSaving(event)) {
      yield undefined;
      continue;
    }
    if (event.withdrawn) isUnprompted = true;
    else if (event.type === 'prompt' || event.type === 'command') isUnprompted = isLeftOut(event);
    if (event.type === 'prompt') inlineUsedWeb = false;
    if (event.type === 'call' && event.bySubagent) inlineUsedWeb ||= readsWeb(event);
    if (event.type === 'call' && isSubagent(event.tool)) {
      const { traps, usedWeb } = inspectSubagent(event, reader.file, optOuts);
      yield* traps.map((trap) => passage(reader.echoes.hide(trap), false));
      yield passage(event, usedWeb || inlineUsedWeb);
    } else {
      yield passage(event, event.bySubagent && inlineUsedWeb);
    }
  }
}
