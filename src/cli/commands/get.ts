import { formatLesson } from '../../recall/format-lessons';
import { getLesson } from '../../recall/lookup';
import { print, printJson, type Define } from '../command';
import { lookupHere, withLookupOptions, type LookupOptions } from '../lookup-options';

export const define: Define = (command) => {
  withLookupOptions(command)
    .argument('<lesson...>', 'its title, id or path')
    .action(async (name: string[], options: LookupOptions) => {
      const { vaultFolder, lookup } = await lookupHere(options);
      const lesson = await getLesson(vaultFolder, name.join(' '), lookup);
      if (options.json) printJson(lesson);
      else print(formatLesson(lesson));
    });
};
