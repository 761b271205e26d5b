import { stringOf } from '../../text/fields';
import type { OptOuts } from '../privacy/opt-outs';
import { hasFailed } from '../slice/condense';
import type { Call, TranscriptEvent } from './events';
import { formatOf } from './formats';
import { TranscriptReader } from './reader';

const WEB_TOOL = /^Web(?:Fetch|Search)$|^mcp__.*(?:fetch|web|brows|scrape|crawl|docs)/i;
const DOWNLOAD = /\b(?:curl|wget) [^\n]{0,300}?https?:\/\/(?!localhost|127\.)/;
const MENTIONS_WEB = /https?:\/\/(?!localhost|127\.)|\b(?:web ?(?:search|fetch)|the web|online|internet)\b/i;

export const readsWeb = ({ tool, input }: Call): boolean =>
  WEB_TOOL.test(tool) || DOWNLOAD.test(stringOf(input.command));

/**
 * What a subagent's report does not tell: the failures that it met, each with the call that followed, and whether it
 * read the web. Without its transcript, the words of the task and the report have to show that.
 */
export function inspectSubagent(
  call: Call,
  parent: string,
  optOuts: OptOuts,
): { traps: TranscriptEvent[]; usedWeb: boolean } {
  const file = formatOf(parent).subagentFile(call, parent);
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
