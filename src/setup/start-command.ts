import { spawn } from 'node:child_process';
import path from 'node:path';
import type { Env, Machine } from '../machine/machine';
import { reportProblem } from '../machine/problems';
import { runnerEnv } from '../models/payer';

/** The command line is always installed beside the hook. */
const commandLine = (): string => path.join(__dirname, 'casebook.cjs');

/** Runs a `casebook` command that outlives the session. Resolves when it ends, if this process is still there. */
export function startDetached(machine: Machine, args: string[], env: Env = {}): Promise<void> {
  const child = spawn(process.execPath, [commandLine(), ...args], {
    cwd: machine.home,
    env: { ...runnerEnv(machine), ...env },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  child.unref();
  return new Promise((resolve) => {
    child.on('exit', () => resolve());
    child.on('error', (error) => {
      reportProblem(machine, 'hook', `The hook could not start \`casebook ${args[0]}\`: ${error.message}`);
      resolve();
    });
  });
}

/** Distils with Obsidian closed. The runner exits when the queue is empty, or at once if another one is at work. */
export const startRunner = (machine: Machine): void => void startDetached(machine, ['distill', '--background']);

/** It reads the transcripts of this session's configuration, which need not be the connected one. */
export const startAnalysis = (machine: Machine): void =>
  void startDetached(machine, ['suggest', 'notice'], { CLAUDE_CONFIG_DIR: machine.claudeDir });
