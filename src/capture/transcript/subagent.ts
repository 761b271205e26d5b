import fs from 'node:fs';
import path from 'node:path';
import { stringOf } from '../../text/fields';
import type { OptOuts } from '../privacy/opt-outs';
import { hasFailed } from '../slice/condense';
import type { Call, TranscriptEvent } from './events';
import { TranscriptReader } from './reader';

const WEB_TOOL = /^Web(?:Fetch|Search)$|^mcp__.*(?:fetch|web|brows|scrape|crawl|docs)/i;
const DOWNLOAD = /\b(?:curl|wget) [^\n]{0,300}?https?:\/\/(?!localhost|127\.)/;
const MENTIONS_WEB = /https?:\/\/(?!localhost|127\.)|\b(?:web ?(?:search|fetch)|the web|online|internet)\b/i;

export const readsWeb = ({ tool, input }: Call): boolean =>
  WEB_TOOL.test(tool) || DOWNLOAD.test(stringOf(input.command));

/** Below the session's own folder, or beside the session in older versions. */
function transcriptOf({ details, output }: Call, parent: string): string | undefined {
  const id = stringOf(details?.agentId) || /^agentId: (\w+)/m.exec(output)?.[1] || '';
  if (!/^[\w-]{1,100}$/.test(id)) return undefined;
  return [path.join(parent.replace(/\.jsonl$/i, ''), 'subagents'), path.dirname(parent)]
    .map((folder) => path.join(folder, `agent-${id}.jsonl`))
    .find((file) => fs.existsSync(file));
}

/**
 * What a subagent's report does not tell: the failures that it met, each with the call that followed, and whether it
 * read the web. Without its transcript, the words of the task and the report have to show that.
 */
export function inspectSubagent(
  call: Call,
  parent: string,
  optOuts: OptOuts,
): { traps: TranscriptEvent[]; usedWeb: boolean } {
  const file = transcriptOf(call, parent);
  if (!file) return { traps: [], usedWeb: MENTIONS_WEB.test(`${stringOf(call.input.prompt)}\n${call.output}`) };

  const traps: TranscriptEvent[] = [];
  const failing = new Set<string>();
  let [usedWeb, sawAnything] = [false, false];
  for (const event of new TranscriptReader(file, optOuts).events()) {
    sawAnything = true;
    if (event.type !== 'call') continue;
    usedWeb ||= readsWeb(event);
    if (hasFailed(event)) failing.add(event.tool);
    else if (!failing.delete(event.tool)) continue;
    traps.push(event);
  }
  return { traps, usedWeb: usedWeb || !sawAnything };
}
