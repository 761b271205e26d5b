import { parseJson } from '../machine/files';
import { fileLines } from './file-lines';
import { fingerprint } from './fingerprint';

/** Nothing in a transcript is trusted to have the type that it usually has. */
export type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});
export const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Content is a string in some versions and a list of blocks in others. */
function blocksOf(content: unknown): Fields[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.map(fieldsOf) : [];
}

export const textOf = (content: unknown): string =>
  blocksOf(content)
    .flatMap(({ type, text }) => (type === 'text' ? stringOf(text) : []))
    .join('\n');

/** A line of the conversation itself. */
export interface Line {
  /** The same in a fork's copy of the line. */
  id: string;
  offset: number;
  /** `queued` was typed while Claude was working; `result` answers a call. */
  role: 'user' | 'queued' | 'assistant' | 'result';
  blocks: Fields[];
  fields: Fields;
}

// Most of a transcript is bookkeeping, which shows in the first bytes of a line and so need not be parsed.
const BOOKKEEPING = /^\{[^{]*?"(?:type":"(?!(?:user|assistant|attachment)")|attachment":\{"type":"(?!queued_command"))/;
const HEAD_BYTES = 400;
const SAMPLE_CHARACTERS = 48;

function parseLine(text: string, offset: number): Line | undefined {
  const fields = fieldsOf(parseJson(text.trimStart()));
  const attachment = fieldsOf(fields.attachment);
  const isQueued = fields.type === 'attachment' && attachment.type === 'queued_command';
  if (!isQueued && fields.type !== 'user' && fields.type !== 'assistant') return undefined;

  const blocks = blocksOf(isQueued ? attachment.prompt : fieldsOf(fields.message).content);
  const sample = stringOf(blocks[0]?.text ?? blocks[0]?.id).slice(0, SAMPLE_CHARACTERS);
  const name = stringOf(fields.uuid) || `${stringOf(fields.sessionId)}:${offset}`;
  const id = fingerprint(name + stringOf(fields.timestamp) + sample);
  if (isQueued) return { id, offset, role: 'queued', blocks, fields: { ...attachment, ...fields } };
  const isResult = blocks.some(({ type }) => type === 'tool_result');
  return { id, offset, role: fields.type === 'assistant' ? 'assistant' : isResult ? 'result' : 'user', blocks, fields };
}

/** In file order, because `parentUuid` branches even in a linear chat. Torn lines are passed over. */
export function* transcriptLines(file: string, from = 0): Generator<Line> {
  for (const { bytes, offset } of fileLines(file, from)) {
    if (BOOKKEEPING.test(bytes.toString('latin1', 0, HEAD_BYTES))) continue;
    const line = parseLine(bytes.toString(), offset);
    if (line) yield line;
  }
}

/** Text that the client puts in the user's mouth. */
export const isInjected = ({ fields }: Line): boolean =>
  fields.isMeta === true || fields.isCompactSummary === true || fields.isSidechain === true;

/** Whether a new exchange begins here, so that nothing after this line belongs to what came before. */
export const opensExchange = (line: Line): boolean =>
  line.role === 'user' &&
  !isInjected(line) &&
  !/^(?:\[Request interrupted|<task-notification>|<bash-std)/.test(stringOf(line.blocks[0]?.text));
