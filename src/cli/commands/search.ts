import { formatFound } from '../../recall/format-lessons';
import { searchLessons } from '../../recall/lookup';
import { HELPER_COMMAND } from '../../recall/embeddings/models';
import { print, printJson, type Define } from '../command';
import { lookupHere, parseLimit, withLookupOptions, type LookupOptions } from '../lookup-options';

export const define: Define = (command) => {
  withLookupOptions(command)
    .argument('<query...>')
    .option('--limit <n>', 'the most lessons to list (default: 10)', parseLimit)
    .action(async (query: string[], options: LookupOptions & { limit?: number }) => {
      const { vaultFolder, lookup } = await lookupHere(options);
      const startHelper = (): void =>
        void import('../../setup/start-command').then(({ startDetached }) =>
          startDetached(vaultFolder.machine, HELPER_COMMAND),
        );
      const lessons = await searchLessons(vaultFolder, query.join(' '), {
        ...lookup,
        limit: options.limit,
        startHelper,
      });
      if (options.json) printJson(lessons);
      else print(formatFound(lessons));
    });
};
