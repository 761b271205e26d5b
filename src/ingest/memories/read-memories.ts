import type { MarkdownFile } from '../../vault/frontmatter';
import { isClipped, projectIn } from '../formats/markdown';
import { LIMITS, tooLarge } from '../limits';
import { isMemoryFile, isMemoryIndex, readMemoryFile, readMemorySections } from './auto-memory';
import { isClaudeDistill, readClaudeDistill } from './claude-distill';
import type { Memory } from './memory';
import { isRecollect, readRecollect } from './recollect';
import { parseSharedBlock, readSharedLessons } from './shared-lessons';

function byFormat(file: MarkdownFile, name: string): Memory[] | undefined {
  const shared = parseSharedBlock(file.body);
  if (shared) return readSharedLessons(shared);
  if (isRecollect(file)) return [readRecollect(file, name)];
  if (isMemoryFile(file)) return [readMemoryFile(file, name)];
  if (isMemoryIndex(name)) return readMemorySections(file.body, name);
  return isClaudeDistill(file.body, name) ? readClaudeDistill(file.body, name) : undefined;
}

/** Undefined for a file that no memory tool wrote. A clipped page never counts as one, whatever it looks like. */
export function memoriesIn(file: MarkdownFile, name: string): Memory[] | undefined {
  if (isClipped(file.properties)) return undefined;
  const project = projectIn(file.properties);
  const memories = byFormat(file, name);
  if (memories?.some((memory) => Buffer.byteLength(JSON.stringify(memory)) > LIMITS.memoryBytes)) {
    throw tooLarge('One of its memories', LIMITS.memoryBytes);
  }
  return memories?.map((memory) => ({ ...memory, project }));
}
