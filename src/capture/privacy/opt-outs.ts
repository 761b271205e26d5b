import path from 'node:path';
import { expandHome, type Machine } from '../../machine/machine';
import { remoteKey } from '../../machine/project-key';
import { listEntries } from '../../machine/settings';
import { fieldsOf, stringOf, type Fields } from '../../text/fields';
import type { VaultFolder } from '../../vault/folder';
import { fingerprint } from '../fingerprint';
import { outsidePathsIn } from '../slice/command';
import type { Line } from '../transcript/lines';
import { MEMORY_RUN, OPTED_OUT, readPauses, whyNotCaptured } from './consent';
import { isListed } from './exclusions';
import { isMemoryToolFolder } from './memory-run';
import { recordOptOuts } from './opt-out-records';
import { readMark } from './session-marks';

/** Everything that the user has ever kept from Casebook. Unlike `mayCapture`, it judges the past. */
export interface OptOuts {
  /** Why nothing at all may be read of a session that began in `cwd`. */
  refusal(session: { sessionId: string; cwd: string; remote?: string }): string | undefined;
  /** `remote` is the one that the transcript gives for the folder. */
  excludes(folder: string, remote?: string): boolean;
  /** The user turned the whole session off. */
  isOff(sessionId: string): boolean;
  withholds(line: Line): boolean;
  /** If the line is from a session that was turned off: when that was, in milliseconds. */
  offSince(line: Line): number | undefined;
}

function remembering<Verdict>(judge: (folder: string) => Verdict): (folder: string) => Verdict {
  const verdicts = new Map<string, Verdict>();
  return (folder) => (verdicts.has(folder) ? verdicts : verdicts.set(folder, judge(folder))).get(folder) as Verdict;
}

/** In the order of the log and not of its times, or a clock that was set back could leave a pause open for ever. */
function pausedSpans(machine: Machine): { from: number; to: number }[] {
  return readPauses(machine).flatMap(({ event, at }, index, events) => {
    const end = events[index + 1];
    return event === 'paused' ? { from: Date.parse(at), to: end ? Date.parse(end.at) : Infinity } : [];
  });
}

/** `project` is the one that the user has named for the sessions, which answers for a folder that is gone. */
export async function readOptOuts(vaultFolder: VaultFolder, project?: string): Promise<OptOuts> {
  const { machine } = vaultFolder;
  const records = await recordOptOuts(vaultFolder);
  const pauses = pausedSpans(machine);
  const partlyWithheld = new Set(records.map(({ session }) => session));
  const off = new Map(records.flatMap(({ session, offSince }) => (offSince ? [[session, Date.parse(offSince)]] : [])));
  const sessionOfLine = new Map(records.flatMap(({ session, lines }) => lines.split(' ').map((id) => [id, session])));
  const refusalsBy = remembering((remote) =>
    remembering((folder) => {
      const key = remote ? remoteKey(remote, machine.userHome) : undefined;
      return whyNotCaptured(machine, folder, project ?? key) ?? (key && whyNotCaptured(machine, folder, key));
    }),
  );
  const folderRefusal = (folder: string, remote = ''): string | undefined => refusalsBy(remote)(folder);
  const isOnExcludeList = remembering((folder) => isListed(machine, folder, machine.config.exclude));

  function touchesExcludedFile({ input }: Fields): boolean {
    if (machine.config.exclude.length === 0) return false;
    const { file_path, notebook_path, path: searched, workdir } = fieldsOf(input);
    const folder = stringOf(file_path ?? notebook_path).replace(/[\\/][^\\/]*$/, '') || stringOf(searched ?? workdir);
    // A relative path is in the session's own folder, which is judged apart.
    return path.win32.isAbsolute(folder) && isOnExcludeList(folder);
  }

  function namesExcludedPath({ blocks, fields }: Line): boolean {
    if (machine.config.exclude.length === 0) return false;
    const placed = (typed: string): string =>
      typed.startsWith('..') ? path.join(stringOf(fields.cwd), typed) : expandHome(machine, typed);
    // `listEntries` reads `$HOME` and `%USERPROFILE%` as the setting does.
    return blocks
      .flatMap(({ input }) => outsidePathsIn(stringOf(fieldsOf(input).command)))
      .flatMap((typed) => [typed, ...listEntries(typed)].map(placed))
      .some((named) => path.win32.isAbsolute(named) && isOnExcludeList(named));
  }

  function wasPaused({ fields }: Line): boolean {
    if (pauses.length === 0) return false;
    const time = Date.parse(stringOf(fields.timestamp));
    return pauses.some(({ from, to }) => time >= from && time < to);
  }

  // A subagent's own transcript does not show which exchange it belongs to.
  const isSubagentOfWithheld = ({ fields }: Line): boolean =>
    fields.isSidechain === true && partlyWithheld.has(fingerprint(stringOf(fields.sessionId)));

  return {
    refusal({ sessionId, cwd, remote }) {
      if (off.has(fingerprint(sessionId)) || readMark(machine, sessionId)?.offSince) return OPTED_OUT;
      if (isMemoryToolFolder(machine, cwd)) return MEMORY_RUN;
      return folderRefusal(cwd, remote);
    },
    excludes: (folder, remote) => folderRefusal(folder, remote) !== undefined,
    isOff: (sessionId) => off.size > 0 && off.has(fingerprint(sessionId)),
    withholds: (line) =>
      sessionOfLine.has(line.id) ||
      wasPaused(line) ||
      isSubagentOfWithheld(line) ||
      line.blocks.some(touchesExcludedFile) ||
      namesExcludedPath(line),
    offSince: ({ id }) => off.get(sessionOfLine.get(id) ?? ''),
  };
}
