// Tells the formats apart, and hands each file to its reader.
import fs from 'node:fs';
import path from 'node:path';
import { withoutColours } from '../capture/failure';
import { fileLines } from '../capture/file-lines';
import { parseSlice, type Slice } from '../capture/slice-format';
import type { Turn } from '../capture/turn';
import { parseJson } from '../machine/files';
import { CasebookError } from '../text/errors';
import { holdsSecret } from '../text/redact';
import { parseMarkdown, type MarkdownFile } from '../vault/frontmatter';
import { readChatGpt, type ChatGptConversation } from './formats/chatgpt';
import { readClaudeAi, type ClaudeAiConversation } from './formats/claude-ai';
import { isRollout, readRollout, type RolloutLine } from './formats/codex';
import { readMarkdown } from './formats/markdown';
import type { Reading } from './formats/reading';
import { objectRanges, type Range } from './json-values';
import { LIMITS, tooLarge } from './limits';
import type { Memory } from './memories/memory';
import { memoriesIn } from './memories/read-memories';

/** A file yields one finding, except an export, which yields one for each conversation. `text` is a text file, whole. */
export type Finding = { text?: string } & (
  | { type: 'reading'; reading: Reading; range?: Range }
  | { type: 'slice'; slice: Slice & { title: string } }
  | { type: 'memories'; memories: Memory[] }
  /** Claude Code's own transcript, which is left to the reader that captures live sessions. */
  | { type: 'transcript' }
);

const TEXT_EXTENSIONS = ['.md', '.markdown', '.txt', '.text', '.log', ''];
const START_BYTES = 4096;

const unknownFormat = (message: string): Error => new CasebookError('unknown-format', message);

const notText = (): Error =>
  new CasebookError('not-text', 'It holds binary data, or text that is not UTF-8. Save it again as UTF-8.');

export const nameOf = (file: string): string => path.parse(file).name.normalize('NFC');

function readBytes(file: string, [start, end]: Range): Buffer {
  const descriptor = fs.openSync(file, 'r');
  try {
    const bytes = Buffer.alloc(end - start);
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    fs.closeSync(descriptor);
  }
}

function decode(bytes: Buffer): string {
  try {
    // As a stream, so that a last letter that is only half written is left out instead of refused.
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
  } catch {
    throw notText();
  }
}

/** Without what copying from a page or a terminal adds unseen, and what would hide a heading or a speaker. */
export const tidied = ({ properties, body }: MarkdownFile): MarkdownFile => ({
  properties,
  body: withoutColours(body)
    .replaceAll('\u00a0', ' ')
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n'),
});

function findingInText(text: string, name: string): Finding {
  if (text.includes('\0')) throw notText();
  const parsed = parseMarkdown(text.normalize('NFC'));
  const slice = parseSlice(parsed);
  if (slice) return { type: 'slice', slice, text };
  const markdown = tidied(parsed);
  const memories = memoriesIn(markdown, name);
  return memories
    ? { type: 'memories', memories, text }
    : { type: 'reading', reading: readMarkdown(markdown, name), text };
}

/** Undefined for JSON that is no conversation. */
export function readExported(file: string, range: Range): Reading | undefined {
  const value = parseJson<Partial<ChatGptConversation & ClaudeAiConversation>>(decode(readBytes(file, range)));
  if (!value) throw new CasebookError('bad-json', `Its JSON is damaged after byte ${range[0]}. Export it again.`);
  if (value.mapping) return readChatGpt({ ...value, mapping: value.mapping });
  return value.chat_messages && readClaudeAi({ ...value, chat_messages: value.chat_messages });
}

/** A damaged conversation is reported after the others have been read. */
async function* findingsInExport(file: string): AsyncGenerator<Finding> {
  let damage: Error | undefined;
  let isExport = false;
  for await (const range of objectRanges(file)) {
    let reading: Reading | undefined;
    try {
      reading = readExported(file, range);
    } catch (error) {
      damage ??= error as Error;
    }
    if (!reading) continue;
    isExport = true;
    yield { type: 'reading', reading, range };
  }
  if (damage) throw damage;
  if (!isExport) throw unknownFormat('It holds no conversation of claude.ai or ChatGPT. Use conversations.json.');
}

/** A line that does not parse, such as a half-written last one, is passed over. */
function* rolloutLines(file: string): Generator<RolloutLine> {
  for (const { bytes } of fileLines(file)) {
    const value = parseJson<RolloutLine>(bytes.toString().trim());
    if (value) yield value;
  }
}

async function findingInLines(file: string): Promise<Finding> {
  const start = decode(readBytes(file, [0, START_BYTES])).trimStart();
  if (isRollout(start)) {
    const reading = await readRollout(rolloutLines(file));
    if (reading.id || reading.turns.length > 0) return { type: 'reading', reading };
  } else if (start === '' || /^\{/m.test(start)) return { type: 'transcript' };
  throw new CasebookError(
    'bad-json',
    'Its lines are not JSON objects, one a line, as in a transcript of Claude Code or Codex.',
  );
}

/** Throws an error whose message says why the file, or the rest of it, cannot be read. */
export async function* findingsIn(file: string): AsyncGenerator<Finding, undefined> {
  const extension = path.extname(file).toLowerCase();
  const isText = TEXT_EXTENSIONS.includes(extension);
  if (extension === '.zip') throw unknownFormat('It is an archive. Unpack it, and use its conversations.json.');
  if (!isText && extension !== '.json' && extension !== '.jsonl') {
    throw unknownFormat(
      `Casebook reads Markdown, text, JSON exports and JSONL transcripts, but not ${extension} files.`,
    );
  }
  const limit = isText ? LIMITS.textBytes : LIMITS.fileBytes;
  if (fs.statSync(file).size > limit) throw tooLarge('It', limit);

  if (isText) yield findingInText(decode(fs.readFileSync(file)), nameOf(file));
  else if (extension === '.json') yield* findingsInExport(file);
  else yield await findingInLines(file);
}

/** A text file counts whole, with the parts that its reader leaves out. `kept` is what redaction made of the turns. */
export function holdsAnySecret(finding: Finding, kept: Turn[] = []): boolean {
  if (finding.type !== 'reading' || finding.text !== undefined) return holdsSecret(finding.text ?? '');
  const unchanged = new Set(kept.map(({ text }) => text));
  return finding.reading.turns
    .flatMap(({ text, call }) => (call ? [text, call.input] : text))
    .some((text) => !unchanged.has(text.trim()) && holdsSecret(text));
}

/** Claude Code keeps these beside a transcript. They are read with it, and are not the user's own documents. */
export function isTranscriptPart(file: string): boolean {
  const folder = /[\\/](?:subagents|tool-results)[\\/]/.exec(file);
  const session = folder && file.slice(0, folder.index);
  return session !== null && (/[\da-f-]{36}$/.test(session) || fs.existsSync(`${session}.jsonl`));
}
