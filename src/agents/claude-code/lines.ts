import { fingerprint } from '../../capture/fingerprint';
import { fileLines, parseJsonLine, type FileLine, type OnGap } from '../../capture/transcript/file-lines';
import { blocksOf, type Line } from '../../capture/transcript/lines';
import { parseJson } from '../../machine/files';
import { fieldsOf, stringOf, type Fields } from '../../text/fields';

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
export function* readLines(file: string, from: number, onGap?: OnGap): Generator<Line> {
  for (const raw of fileLines(file, from, onGap)) {
    const line = parseLine(raw, onGap);
    if (line) yield line;
  }
}
