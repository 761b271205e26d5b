import fs from 'node:fs';
import path from 'node:path';
import { pacer } from '../machine/pace';
import { isTranscriptPart } from './read-file';

const isPassedOver = (name: string): boolean =>
  name === 'node_modules' || (name.startsWith('.') && name !== '.specstory');

/** The files below a folder, in a fixed order. Links to folders are not followed, because they can form a loop. */
export async function filesBelow(root: string, onError: (folder: string, error: unknown) => void): Promise<string[]> {
  const pace = pacer();
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    try {
      for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
        const file = path.join(folder, entry.name);
        if (isPassedOver(entry.name) || isTranscriptPart(file.slice(root.length))) continue;
        if (entry.isDirectory()) folders.push(file);
        else if (entry.isFile() || fs.statSync(file, { throwIfNoEntry: false })?.isFile()) files.push(file);
      }
    } catch (error) {
      onError(folder, error);
    }
    await pace();
  }
  return files.sort();
}
