import { parseJson } from '../../machine/files';
import { fieldsOf, stringOf, type Fields } from '../../text/fields';
import { fingerprint } from '../fingerprint';
import { fileLines, parseJsonLine, type FileLine, type OnGap } from './file-lines';

/** Content is a string in some versions and a list of blocks in others. */
function blocksOf(content: unknown): Fields[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.map(fieldsOf) : [];
}

export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  const texts = blocksOf(content).filter(({ type }) => type === 'text');
  return texts.map(({ text }) => stringOf(text)).join('\n');
}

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
const BOOKKEEPING =
  /^\{[^{]*?"(?:type":"(?!(?:user|assistant|attachment)")|attachment":\{"type":"(?!queued_command"))[\w-]+"/;
const HEAD_BYTES = 400;
const SAMPLE_CHARACTERS = 48;

// After a result, the client repeats its output or the whole of the edited file. That is a third of a transcript.
const RESULT_COPY = Buffer.from(',"toolUseResult":{"');
const COPIES_A_FILE = /^(?:filePath"|stdout"|type":"(?:text|image|create|update)")/;
const LAST_FIELDS = Buffer.from(',"cwd":"');
const LONG_LINE_BYTES = 2048;

/** Undefined if the line has no such copy, or its fields are in an order that this does not expect. */
function parseAroundCopy(bytes: Buffer): Fields | undefined {
  const copy = bytes.length < LONG_LINE_BYTES ? -1 : bytes.indexOf(RESULT_COPY);
  const content = copy + RESULT_COPY.length;
  if (copy < 0 || !COPIES_A_FILE.test(bytes.toString('latin1', content, content + 16))) return undefined;
  const end = bytes.subarray(Math.max(content, bytes.length - LONG_LINE_BYTES));
  const last = end.lastIndexOf(LAST_FIELDS);
  const fields = parseJson<Fields>(bytes.toString('utf8', 0, copy) + (last < 0 ? '}' : end.toString('utf8', last)));
  return fields?.type && fields.message && fields.uuid && fields.timestamp && fields.cwd ? fields : undefined;
}

function lineOf(fields: Fields, offset: number): Line | undefined {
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

/** Undefined for a line that is no part of the conversation. */
export function parseLine(raw: FileLine, onGap?: OnGap): Line | undefined {
  if (BOOKKEEPING.test(raw.bytes.toString('latin1', 0, HEAD_BYTES))) return undefined;
  return lineOf(parseAroundCopy(raw.bytes) ?? fieldsOf(parseJsonLine(raw, onGap)), raw.offset);
}

/** In file order, because `parentUuid` branches even in a linear chat. */
export function* transcriptLines(file: string, from = 0, onGap?: OnGap): Generator<Line> {
  for (const raw of fileLines(file, from, onGap)) {
    const line = parseLine(raw, onGap);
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
