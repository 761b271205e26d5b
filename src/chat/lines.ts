// What a tool has done, kept until a hook can show it: the client folds a tool's answer away, and Claude may not repeat it.
import { appendLine, takeText } from '../machine/files';
import type { Machine } from '../machine/machine';
import { sessionFile } from '../recall/session/session-log';

const linesFile = (machine: Machine, session: string): string => sessionFile(machine, session, 'lines');

export const leaveLine = (machine: Machine, session: string, line: string): void =>
  appendLine(linesFile(machine, session), line);

export const takeLines = (machine: Machine, session: string): string | undefined =>
  takeText(linesFile(machine, session))?.trim();
