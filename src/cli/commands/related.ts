import path from 'node:path';
import { formatFound } from '../../recall/format-lessons';
import { relatedToFile } from '../../recall/lookup';
import { print, printJson, type Define } from '../command';
import { lookupHere, withLookupOptions, type LookupOptions } from '../lookup-options';

export const define: Define = (command) => {
  withLookupOptions(command)
    .requiredOption('--file <path>', 'a file or folder of this project')
    .action(async (options: LookupOptions & { file: string }) => {
      const { vaultFolder, lookup } = await lookupHere(options);
      const lessons = await relatedToFile(vaultFolder, path.resolve(options.file), lookup);
      if (options.json) printJson(lessons);
      else print(formatFound(lessons));
    });
};
