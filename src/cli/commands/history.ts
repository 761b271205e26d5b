import path from 'node:path';
import { Option } from 'commander';
import { changedAt, duePending, readPending, settleCheck } from '../../capture/pending';
import { uncutSessions } from '../../history/last-session';
import { formatHits, formatSessionPart } from '../../history/search/format';
import { searchHistory } from '../../history/search/search';
import { parsePeriod, takePeriod } from '../../history/search/time';
import { assertPresent } from '../../vault/folder';
import type { WritableVaultFolder } from '../../vault/writer';
import { print, printJson, type Define } from '../command';
import { lookupHere, parseLimit } from '../lookup-options';

interface Options {
  all?: boolean;
  json?: boolean;
  limit?: number;
  file?: string;
  since?: string;
  until?: string;
  read?: string;
  /** Set by the MCP server, to the session that asks. */
  session?: string;
}

const SILENT_MS = 60_000;

/** Cuts the sessions that have ended, and those that may have crashed: silent for a minute, or since the asking one began its turn. */
async function captureEnded(vaultFolder: WritableVaultFolder, project: string, asking = ''): Promise<void> {
  const { machine } = vaultFolder;
  const since = Math.max(Date.now() - SILENT_MS, Date.parse(readPending(machine, asking)?.markedAt ?? '') || 0);
  for (const pending of uncutSessions(machine, project, asking))
    if (changedAt(pending) < since && !pending.due) settleCheck(machine, pending, true);
  if (duePending(machine).length === 0) return;
  await (await import('../../capture/capture')).captureQuiet(vaultFolder);
}

/** A path into the project is taken from its root, as the slices have it. */
function fromRoot(file: string, root: string): string {
  if (!path.isAbsolute(file) && !/^\.\.?[\\/]/.test(file)) return file;
  const relative = path.relative(root, file);
  return relative.startsWith('..') ? path.resolve(file) : relative;
}

export const define: Define = (command) => {
  command
    .argument('[query...]', 'words to look for, and a time such as "yesterday"; without any, the latest sessions')
    .option('--file <path>', 'only sessions that changed or read this file')
    .option('--since <day>', 'from this day on: YYYY-MM-DD, or words such as "last week"')
    .option('--until <day>', 'up to and including this day')
    .option('--limit <n>', 'the most sessions to list (default: 5)', parseLimit)
    .option('--read <reference>', 'read on around the reference of a hit')
    .option('--all', 'include other projects, except confidential ones, and conversations that have none')
    .option('--json', 'print JSON')
    .addOption(new Option('--session <id>').hideHelp())
    .action(async (words: string[], { all, json, limit, file, since, until, read, session }: Options) => {
      const period = {
        from: since ? parsePeriod(since).from : undefined,
        to: until ? parsePeriod(until).to : undefined,
      };
      const { vaultFolder, lookup } = await lookupHere({ all });
      const { place, refresher } = lookup;
      assertPresent(vaultFolder);
      await captureEnded(vaultFolder, place.key, session);
      const scope = { project: place.key, all };
      if (read !== undefined) {
        const part = await (await import('../../history/search/read-on')).readOn(vaultFolder, read, scope);
        return json ? printJson(part) : print(formatSessionPart(part));
      }
      const hits = await searchHistory(vaultFolder, {
        ...scope,
        query: words.join(' '),
        file: file && fromRoot(file, place.root),
        period,
        limit,
        except: session,
        lessonScope: all ? 'everywhere' : place,
        // Only a missing index or a changed hit is worth a look at every note.
        refresher: refresher && { ...refresher, isBehind: () => false },
      });
      if (json) return printJson(hits);
      const byTool = session !== undefined;
      if (hits.length > 0)
        return print(
          formatHits(
            hits,
            byTool ? 'call this tool with `read`.' : `casebook history${all ? ' --all' : ''} --read REFERENCE`,
          ),
        );
      const wider = `${byTool ? '`all`' : '--all'} also searches other projects and imported conversations.`;
      print(all ? 'No session matches.' : `No session of this project matches. ${wider}`);
      if (takePeriod(words.join(' ')).period)
        print('A word such as "today" was taken as a time. In quotes it is looked for.');
    });
};
