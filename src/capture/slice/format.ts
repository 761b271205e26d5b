import { localDay, localTime } from '../../text/dates';
import { inert, plain } from '../../text/inert';
import { oneLine } from '../../text/shorten';
import { FORMAT } from '../../vault/folder';
import { formatMarkdown, type MarkdownFile } from '../../vault/frontmatter';
import { asChoice, asText } from '../../vault/values';
import { ARRIVALS, type Arrival } from '../arrival';
import { STOPPED_BY_USER, type Speaker, type ToolCall, type Turn } from '../turn';

export interface Slice {
  /** By default, the start of the user's first message. */
  title?: string;
  /** The tool that the conversation was held in, such as `claude-code`. */
  source: string;
  /** When the conversation began, in ISO 8601. */
  date: string;
  /** The time of its last turn. Only a transcript gives one. */
  ended?: string;
  arrival: Arrival;
  turns: Turn[];
  project?: string;
  os?: string;
  device?: string;
  sessionId?: string;
  /** A link to the session's slice before it. */
  previous?: string;
}

const TITLE_CHARACTERS = 50;
/** No folder or id is this long, and the YAML writer overflows its stack on megabytes. */
const LONGEST_NAME = 4096;
const LABELS: Record<Speaker, string> = {
  user: 'User',
  assistant: 'Assistant',
  tool: 'Tool',
  document: 'Document',
  page: 'Page',
};
const SPEAKERS = Object.keys(LABELS) as Speaker[];
const WITHDRAWN = ' (withdrawn)';
const HEADING = `## (${Object.values(LABELS).join('|')})( \\(withdrawn\\))? *`;
const MARKS = `(?: in ([^,\\]\\n]+))?(?:, (${SPEAKERS.join('|')}))?(, unprompted)?(?:, (failed|stopped))?`;
/** The line that opens a turn, with the line break before it. */
const OPENING = new RegExp(`(?:\\n|^)(?:${HEADING}|> \\[([\\w.:-]+)${MARKS}\\](?: ([^\\r\\n]*))?)(?=\\r?\\n|$)`, 'g');

/** `inert` already stops a line from becoming a heading. This stops it from becoming a call. */
const withoutCalls = (markdown: string): string => markdown.replace(/^> \[/gm, '> \u200b[');

function formatTurn({ speaker, text, call, withdrawn }: Turn): string {
  const body = inert(text.replace(/\r\n?/g, '\n').trim());
  if (!call) return `## ${LABELS[speaker]}${withdrawn ? WITHDRAWN : ''}\n\n${withoutCalls(body)}`;
  const tool = call.tool.replace(/[^\w.:-]/g, '_') || 'Tool';
  const folder = inert(call.folder ?? '');
  const place = /^[^,[\]\p{Cc}\p{Zl}\p{Zp}]+$/u.test(folder) ? ` in ${folder}` : '';
  const outcome = call.stopped ? 'stopped' : call.failed && 'failed';
  const marks = [speaker !== 'tool' && speaker, call.unprompted && 'unprompted', outcome];
  const label = [tool + place, ...marks].filter(Boolean).join(', ');
  const line = `> [${label}] ${inert(oneLine(call.input))}`.trimEnd();
  return body ? `${line}\n${withoutCalls(`> ${body.replaceAll('\n', '\n> ')}`)}` : line;
}

export function titleOf(turns: Turn[]): string {
  const opening = turns.find(({ speaker }) => speaker === 'user') ?? turns.find(({ text }) => text);
  const characters = [...oneLine(opening?.text.slice(0, TITLE_CHARACTERS * 20) ?? '')];
  return characters.slice(0, TITLE_CHARACTERS).join('').trim() || 'Conversation';
}

/** The turns must be redacted already. */
export function formatSlice(slice: Slice): string {
  const date = new Date(slice.date);
  const properties = {
    title: inert(slice.title ?? titleOf(slice.turns)),
    status: 'reviewing',
    source: slice.source,
    tags: ['llm-conversation'],
    date: localDay(date),
    saved_at: localTime(date),
    session_id: slice.sessionId?.slice(0, LONGEST_NAME),
    previous: slice.previous,
    started: date.toISOString(),
    ended: slice.ended,
    project: slice.project?.slice(0, LONGEST_NAME),
    os: slice.os,
    device: slice.device,
    arrival: slice.arrival,
    casebook: FORMAT,
  };
  return formatMarkdown({ properties, body: `\n${slice.turns.map(formatTurn).join('\n\n')}\n` });
}

/** Marks the prose turns at these places. The words stay, so that the slice is still the source that was paid for. */
export function withWithdrawn(slice: string, isWithdrawn: (place: number) => boolean): string {
  let place = 0;
  return slice.replace(OPENING, (line, label?: string, withdrawn?: string) =>
    isWithdrawn(place++) && label && !withdrawn ? line.trimEnd() + WITHDRAWN : line,
  );
}

/** `opening` is empty for what stands above the first turn. */
function parseTurn(opening: (string | undefined)[], below: string): Turn {
  const [, label = 'Document', withdrawn, tool, folder, voice = 'tool', unprompted, outcome, input = ''] = opening;
  const text = plain(tool ? below.replace(/\n> ?/g, '\n') : below).trim();
  if (!tool) return { speaker: label.toLowerCase() as Speaker, text, ...(withdrawn && { withdrawn: true }) };
  const call: ToolCall = { tool, input: plain(input), failed: outcome === 'failed' };
  if (folder) call.folder = plain(folder);
  if (unprompted) call.unprompted = true;
  // Release 0.1 marked a stopped call as failed.
  if (text === STOPPED_BY_USER) Object.assign(call, { failed: false, stopped: true });
  return { speaker: voice as Speaker, text, call };
}

/** `from` and `to` choose turns as `slice` does, and spare the work on the others. */
export function parseTurns(body: string, from?: number, to?: number): Turn[] {
  const found: { opening: string[]; below: string }[] = [];
  let [opening, start]: [string[], number] = [[], 0];
  function close(end?: number): void {
    const below = body.slice(start, end);
    const isCall = opening[0]?.includes('> [');
    if (isCall || /[^\s\u200b]/.test(below)) found.push({ opening, below });
  }
  for (const next of body.matchAll(OPENING)) {
    close(next.index);
    opening = next;
    start = next.index + next[0].length;
  }
  close();
  return found.slice(from, to).map(({ opening, below }) => parseTurn(opening, below));
}

/** Undefined for a file that `formatSlice` did not write. */
export function parseSlice({ properties, body }: MarkdownFile): (Slice & { title: string }) | undefined {
  const arrival = asChoice(properties.arrival, ARRIVALS);
  const date = asText(properties.started);
  if (properties.casebook === undefined || !arrival || !date) return undefined;
  const turns = parseTurns(body);
  return {
    title: plain(asText(properties.title) ?? titleOf(turns)),
    source: asText(properties.source) ?? '',
    date,
    ended: asText(properties.ended),
    arrival,
    turns,
    project: asText(properties.project),
    os: asText(properties.os),
    device: asText(properties.device),
    sessionId: asText(properties.session_id),
  };
}
