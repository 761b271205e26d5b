import type { Source } from '../ingest/source';
import { folderOf, isOutside } from '../recall/guard/folders';
import { matchPrefix, runsOf } from '../recall/guard/match';
import { shellOf } from '../recall/guard/shell-words';

/** The folders in which a source shows these commands failing. None, which means anywhere, if one of them is not known. */
export function guardFolders(avoid: string[], { turns, project = '' }: Source): string[] {
  const folders = turns.flatMap(({ call }) => {
    if (!call?.failed || avoid.length === 0) return [];
    const shell = shellOf(call);
    const runs = runsOf(call.input, shell);
    return avoid
      .flatMap((prefix) => matchPrefix(runs, prefix, shell))
      .map((run) => folderOf(run, call.folder ?? '.', { key: project, root: project }));
  });
  const known = folders.filter((folder): folder is string => folder !== undefined && !isOutside(folder));
  return known.length === folders.length ? [...new Set(known)] : [];
}
