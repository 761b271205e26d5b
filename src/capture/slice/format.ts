import { localDay, localTime } from '../../text/dates';
import { inert, plain } from '../../text/inert';
import { oneLine } from '../../text/shorten';
import { FORMAT } from '../../vault/folder';
import { formatMarkdown, type MarkdownFile } from '../../vault/frontmatter';
import { asChoice, asText } from '../../vault/values';
import { ARRIVALS, type Arrival } from '../arrival';
import { STOPPED_BY_USER, type Speaker, type Turn } from '../turn';

export interface Slice {
  /** By default, the start of the user's first message. */
  title?: string;
  /** The tool that the conversation was held in, such as `claude-code`. */
  source: string;
  /** When the conversation took place, in ISO 8601. */
  date: string;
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
const HEADING = new RegExp(`^## (${Object.values(LABELS).join('|')})( \\(withdrawn\\))? *$`);
const CALL = new RegExp(
  `^> \\[([\\w.:-]+)(?: in ([^,\\]]+))?(?:, (${SPEAKERS.join('|')}))?(, unprompted)?(?:, (failed|stopped))?\\](?: ([^]*))?$`,
);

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
    project: slice.project?.slice(0, LONGEST_NAME),
    os: slice.os,
    device: slice.device,
    arrival: slice.arrival,
    casebook: FORMAT,
  };
  return formatMarkdown({ properties, body: `\n${slice.turns.map(formatTurn).join('\n\n')}\n` });
}

function turnOpenedBy(line: string): Turn | undefined {
  const [, label, withdrawn] = HEADING.exec(line) ?? [];
  const speaker = asChoice(label, SPEAKERS);
  if (speaker) return { speaker, text: '', ...(withdrawn && { withdrawn: true }) };
  const [, tool, folder, voice, unprompted, outcome, input = ''] = CALL.exec(line) ?? [];
  if (!tool) return undefined;
  const marks = { ...(folder && { folder: plain(folder) }), ...(unprompted && { unprompted: true }) };
  const call = { tool, input: plain(input), failed: outcome === 'failed', ...marks };
  return { speaker: asChoice(voice, SPEAKERS) ?? 'tool', text: '', call };
}

/** Marks the prose turns at these places. The words stay, so that the slice is still the source that was paid for. */
export function withWithdrawn(slice: string, isWithdrawn: (place: number) => boolean): string {
  let place = 0;
  return slice.replace(/^(?:## |> \[).*/gm, (line) => {
    const turn = turnOpenedBy(line);
    return turn && isWithdrawn(place++) && !turn.call && !turn.withdrawn ? line.trimEnd() + WITHDRAWN : line;
  });
}

function parseTurns(body: string): Turn[] {
  let current: Turn = { speaker: 'document', text: '' };
  const turns = [current];
  for (const line of body.split('\n')) {
    const opened = line[0] === '#' || line[0] === '>' ? turnOpenedBy(line) : undefined;
    if (opened) turns.push((current = opened));
    else current.text += `${current.call ? line.replace(/^> ?/, '') : line}\n`;
  }
  for (const turn of turns) {
    turn.text = plain(turn.text).trim();
    // Release 0.1 marked a stopped call as failed.
    if (turn.call && turn.text === STOPPED_BY_USER) turn.call = { ...turn.call, failed: false, stopped: true };
  }
  return turns.filter(({ text, call }) => text || call);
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
    arrival,
    turns,
    project: asText(properties.project),
    os: asText(properties.os),
    device: asText(properties.device),
    sessionId: asText(properties.session_id),
  };
}
