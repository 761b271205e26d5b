// Tells the formats apart, and hands each file to its reader.
import fs from 'node:fs';
import path from 'node:path';
import { isCompressedRollout, isRollout } from '../agents/codex/rollout-file';
import { parseSlice, type Slice } from '../capture/slice/format';
import { parseJson } from '../machine/files';
import { pacer } from '../machine/pace';
import { CasebookError } from '../text/errors';
import { parseDocument } from '../vault/frontmatter';
import { conversationFilesIn, downloadBeside, isZip, notDownloaded, zipsListedIn } from './export-zip';
import { decode, readStart, readTextRange, readWholeText } from './file-text';
import { readChatGpt, type ChatGptConversation } from './formats/chatgpt';
import { readClaudeAi, type ClaudeAiConversation } from './formats/claude-ai';
import { readMarkdown, tidied } from './formats/markdown';
import type { ParsedSource } from './formats/parsed-source';
import { objectsIn, type ByteRange } from './json-values';
import { LIMITS, tooLarge, tooMany } from './limits';
import type { Memory } from './memories/memory';
import { memoriesIn } from './memories/read-memories';
import { changeInPieces } from './pieces';

/** A file yields one result, except an export, which yields one for each conversation. `text` is a text file, whole. */
export type FileResult = { text?: string } & (
  | { type: 'reading'; reading: ParsedSource; range?: ByteRange }
  | { type: 'slice'; slice: Slice & { title: string } }
  | { type: 'memories'; memories: Memory[] }
  /** An agent's own transcript, which is left to the reader that captures live sessions. */
  | { type: 'transcript' }
  /** A file of a claude.ai export that has no conversations itself. A manifest gives the zips beside it that do. */
  | { type: 'export-part'; zips: string[] }
);

const EXTENSIONS = ['.md', '.markdown', '.txt', '.text', '.log', '', '.json', '.jsonl'];
const TRANSCRIPT_MARK = /^\{"(?:parentUuid"|type":"[\w-]{1,40}",.{0,500}"(?:sessionId|leafUuid|messageId)")/m;
const EXPORT_MARK = /"(?:mapping|chat_messages)" ?:/;
const CHUNK_BYTES = 1 << 18;

const unknownFormat = (message: string): Error => new CasebookError('unknown-format', message);

export const nameOf = (file: string): string => path.parse(file).name.normalize('NFC');

async function resultInText(file: string): Promise<FileResult> {
  const pace = pacer();
  const name = nameOf(file);
  const text = await changeInPieces(readWholeText(file), (piece) => piece.replace(/\r\n?/g, '\n').normalize('NFC'));
  const parsed = parseDocument(text);
  const slice = parseSlice(parsed);
  if (slice) return { type: 'slice', slice, text };
  await pace();
  const markdown = tidied(parsed);
  await pace();
  const memories = memoriesIn(markdown, name);
  if (memories) return { type: 'memories', memories, text };
  const reading = readMarkdown(markdown, name);
  if (reading.turns.length > LIMITS.turns) throw tooMany('messages and calls', LIMITS.turns);
  await pace();
  return { type: 'reading', reading, text };
}

type Exported = Partial<ChatGptConversation & ClaudeAiConversation>;

function parseExported(json: string, [start]: ByteRange): Exported {
  const value = parseJson<Exported>(json);
  if (!value) throw new CasebookError('bad-json', `Its JSON is damaged after byte ${start}. Export it again.`);
  return value;
}

/** Undefined for JSON that is no conversation. */
function conversationOf(value: Exported): ParsedSource | undefined {
  if (value.mapping) return readChatGpt({ ...value, mapping: value.mapping });
  return value.chat_messages && readClaudeAi({ ...value, chat_messages: value.chat_messages });
}

export const readExported = (file: string, range: ByteRange): ParsedSource | undefined =>
  conversationOf(parseExported(readTextRange(file, range), range));

function* resultsInValue(file: string, value: Exported, range: ByteRange): Generator<FileResult> {
  const reading = conversationOf(value);
  if (reading) yield { type: 'reading', reading, range };
  const listed = zipsListedIn(value);
  if (!listed) return;
  yield { type: 'export-part', zips: listed.flatMap((name) => downloadBeside(file, name) ?? []) };
  const missing = listed.filter((name) => !downloadBeside(file, name));
  if (missing.length > 0) throw notDownloaded(missing);
}

/** A damaged conversation, or a damaged file in a zip, is reported after the others have been read. */
async function* resultsInExport(file: string): AsyncGenerator<FileResult> {
  const jsonFiles = isZip(file)
    ? conversationFilesIn(file)
    : [fs.createReadStream(file, { highWaterMark: CHUNK_BYTES })];
  let damage: Error | undefined;
  let [hasJson, isExport] = [false, false];
  for await (const chunks of jsonFiles) {
    hasJson = true;
    try {
      for await (const { range, bytes } of objectsIn(chunks)) {
        try {
          for (const fileResult of resultsInValue(file, parseExported(decode(bytes), range), range)) {
            isExport = true;
            yield fileResult;
          }
        } catch (error) {
          damage ??= error as Error;
        }
      }
    } catch (error) {
      damage ??= error as Error;
    }
  }
  if (damage) throw damage;
  if (!hasJson) yield { type: 'export-part', zips: [] };
  else if (!isExport) {
    throw unknownFormat(
      "It holds no conversation of claude.ai or ChatGPT. Use the export's zip, as it was downloaded.",
    );
  }
}

function resultInLines(start: string): FileResult {
  if (start === '' || /^\{/m.test(start)) return { type: 'transcript' };
  throw new CasebookError(
    'bad-json',
    'Its lines are not JSON objects, one a line, as in a transcript of Claude Code or Codex.',
  );
}

/** What a file begins with counts for more than its extension, which a download or an editor may have changed. */
function containerOf(extension: string, start: string): 'text' | 'lines' | 'export' {
  if (start.startsWith('{') && (isRollout(start) || (start[1] === '"' && TRANSCRIPT_MARK.test(start)))) return 'lines';
  if (extension === '.json' || (/^[[\s]{0,20}\{/.test(start) && EXPORT_MARK.test(start))) return 'export';
  return extension === '.jsonl' ? 'lines' : 'text';
}

/** Throws an error whose message says why the file, or the rest of it, cannot be read. */
export async function* resultsIn(file: string): AsyncGenerator<FileResult, undefined> {
  if (isCompressedRollout(file)) return void (yield { type: 'transcript' });
  const extension = path.extname(file).toLowerCase();
  if (isZip(file)) return void (yield* resultsInExport(file));
  if (!EXTENSIONS.includes(extension)) {
    throw unknownFormat(
      `Casebook reads Markdown, text, exports as zip or JSON, and JSONL transcripts, but not ${extension} files.`,
    );
  }
  const start = readStart(file);
  const container = containerOf(extension, start);
  const limit = container === 'text' ? LIMITS.textBytes : LIMITS.fileBytes;
  if (fs.statSync(file).size > limit) throw tooLarge('It', limit);

  if (container === 'export') yield* resultsInExport(file);
  else yield container === 'text' ? await resultInText(file) : resultInLines(start);
}

/** Claude Code keeps these beside a transcript. They are read with it, and are not the user's own documents. */
export function isTranscriptPart(file: string): boolean {
  const folder = /[\\/](?:subagents|tool-results)[\\/]/.exec(file);
  const session = folder && file.slice(0, folder.index);
  return session !== null && (/[\da-f-]{36}$/.test(session) || fs.existsSync(`${session}.jsonl`));
}
