// Tells the formats apart, and hands each file to its reader.
import fs from 'node:fs';
import path from 'node:path';
import { isCompressedRollout, isRollout } from '../agents/codex/rollout-file';
import { parseSlice, type Slice } from '../capture/slice/format';
import { parseJson } from '../machine/files';
import { pacer } from '../machine/pace';
import { CasebookError } from '../text/errors';
import { parseDocument } from '../vault/frontmatter';
import { readStart, readTextRange, readWholeText } from './file-text';
import { readChatGpt, type ChatGptConversation } from './formats/chatgpt';
import { readClaudeAi, type ClaudeAiConversation } from './formats/claude-ai';
import { readMarkdown, tidied } from './formats/markdown';
import type { Reading } from './formats/reading';
import { objectRanges, type Range } from './json-values';
import { LIMITS, tooLarge, tooMany } from './limits';
import type { Memory } from './memories/memory';
import { memoriesIn } from './memories/read-memories';

/** A file yields one finding, except an export, which yields one for each conversation. `text` is a text file, whole. */
export type Finding = { text?: string } & (
  | { type: 'reading'; reading: Reading; range?: Range }
  | { type: 'slice'; slice: Slice & { title: string } }
  | { type: 'memories'; memories: Memory[] }
  /** An agent's own transcript, which is left to the reader that captures live sessions. */
  | { type: 'transcript' }
);

const EXTENSIONS = ['.md', '.markdown', '.txt', '.text', '.log', '', '.json', '.jsonl'];
const TRANSCRIPT_MARK = /^\{"(?:parentUuid"|type":"[\w-]{1,40}",.{0,500}"(?:sessionId|leafUuid|messageId)")/m;
const EXPORT_MARK = /"(?:mapping|chat_messages)" ?:/;

const unknownFormat = (message: string): Error => new CasebookError('unknown-format', message);

export const nameOf = (file: string): string => path.parse(file).name.normalize('NFC');

async function findingInText(file: string): Promise<Finding> {
  const pace = pacer();
  const [name, text] = [nameOf(file), readWholeText(file)];
  await pace();
  const parsed = parseDocument(text.normalize('NFC'));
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

/** Undefined for JSON that is no conversation. */
export async function readExported(file: string, range: Range): Promise<Reading | undefined> {
  const value = parseJson<Partial<ChatGptConversation & ClaudeAiConversation>>(readTextRange(file, range));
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
      reading = await readExported(file, range);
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

function findingInLines(start: string): Finding {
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
export async function* findingsIn(file: string): AsyncGenerator<Finding, undefined> {
  if (isCompressedRollout(file)) return void (yield { type: 'transcript' });
  const extension = path.extname(file).toLowerCase();
  if (extension === '.zip') throw unknownFormat('It is an archive. Unpack it, and use its conversations.json.');
  if (!EXTENSIONS.includes(extension)) {
    throw unknownFormat(
      `Casebook reads Markdown, text, JSON exports and JSONL transcripts, but not ${extension} files.`,
    );
  }
  const start = readStart(file);
  const container = containerOf(extension, start);
  const limit = container === 'text' ? LIMITS.textBytes : LIMITS.fileBytes;
  if (fs.statSync(file).size > limit) throw tooLarge('It', limit);

  if (container === 'export') yield* findingsInExport(file);
  else yield container === 'text' ? await findingInText(file) : findingInLines(start);
}

/** Claude Code keeps these beside a transcript. They are read with it, and are not the user's own documents. */
export function isTranscriptPart(file: string): boolean {
  const folder = /[\\/](?:subagents|tool-results)[\\/]/.exec(file);
  const session = folder && file.slice(0, folder.index);
  return session !== null && (/[\da-f-]{36}$/.test(session) || fs.existsSync(`${session}.jsonl`));
}
