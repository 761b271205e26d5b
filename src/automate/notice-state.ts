// What prompts and the analysis, which runs in a process of its own, leave for each other.
import fs from 'node:fs';
import { appendLine, takeText, writeAtomically } from '../machine/files';
import { statePath, type Machine } from '../machine/machine';

const PROMPTS_BETWEEN_NOTICES = 10;
/** An analysis that began longer ago than this was killed. */
const LONGEST_ANALYSIS_MS = 60_000;

const noticeFile = (machine: Machine): string => statePath(machine, 'automate', 'notice');
const analysingFile = (machine: Machine): string => statePath(machine, 'automate', 'analysing');

/** Counts a prompt. The file grows by a byte each time, so sessions can count together without a lock. */
export function isAnalysisDue(machine: Machine): boolean {
  const counter = statePath(machine, 'prompts-since-notice');
  appendLine(counter, '');
  if (fs.statSync(counter).size < PROMPTS_BETWEEN_NOTICES) return false;
  const began = fs.statSync(analysingFile(machine), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Math.abs(Date.now() - began) < LONGEST_ANALYSIS_MS) return false;
  writeAtomically(analysingFile(machine), '');
  fs.truncateSync(counter);
  return true;
}

export const endAnalysis = (machine: Machine): void => fs.rmSync(analysingFile(machine), { force: true });

export const leaveNotice = (machine: Machine, notice: string): void => writeAtomically(noticeFile(machine), notice);

export const takeNotice = (machine: Machine): string | undefined => takeText(noticeFile(machine));
