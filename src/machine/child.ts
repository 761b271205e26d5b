import type { ChildProcess } from 'node:child_process';
import { clearTimeout, setTimeout } from 'node:timers';
import spawn from 'cross-spawn';
import { onAbort } from './abort';
import type { Env } from './machine';
import { behindShim } from './npm-shim';

export interface ChildOptions {
  env: Env;
  cwd?: string;
  stdin?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Neither it nor its descendants outlive the call or this process, even one that is killed. */
  tied?: boolean;
}

export interface ChildResult {
  /** Null when it was stopped. */
  code: number | null;
  stdout: string;
  stderr: string;
  /** `stdout` as it was written. */
  bytes: Buffer;
}

const GRACE_MS = 1000;
const WINDOWS = process.platform === 'win32';
const ignore = (): void => {};

/** Reads a process group's id, and kills the group when its input closes: also when this process was killed. */
const WATCHDOG = 'read group || exit; read end; kill -s KILL -- "-$group"';

/** Returns the function that ends the group. Windows ends a dead process's own children, but not theirs. */
function watchGroup(pid: number): () => void {
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG], { detached: true, env: {}, stdio: ['pipe', 'ignore', 'ignore'] });
  watchdog.on('error', ignore).stdin?.on('error', ignore).write(`${pid}\n`);
  return () => watchdog.stdin?.end();
}

/** The whole tree, because a `.cmd` shim or git does its work in a child of its own. */
function endTree({ pid, exitCode, signalCode }: ChildProcess, signal: 'SIGTERM' | 'SIGKILL'): void {
  if (!pid || exitCode !== null || signalCode !== null) return;
  try {
    if (!WINDOWS) process.kill(-pid, signal);
    else spawn('taskkill', ['/pid', String(pid), '/T', '/F'], { stdio: 'ignore', windowsHide: true });
  } catch {
    // It has ended by itself in the meantime.
  }
}

/**
 * Runs a program with no shell, exactly `env`, and no terminal on which to ask anything. Rejects only if it cannot be
 * started. `cross-spawn` starts Windows' `.cmd` shims, which Node refuses to.
 */
export function runChild(program: string, args: string[], options: ChildOptions): Promise<ChildResult> {
  const { cwd, env, stdin = '', signal, timeoutMs, tied } = options;
  return new Promise((resolve, reject) => {
    const [file = program, ...leading] = (WINDOWS && tied && behindShim(program)) || [];
    const child = spawn(file, [...leading, ...args], { cwd, env, detached: !WINDOWS, windowsHide: true });
    const endGroup = tied && child.pid && !WINDOWS ? watchGroup(child.pid) : ignore;

    const [output, errors]: [Buffer[], Buffer[]] = [[], []];
    child.stdout?.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => errors.push(chunk));
    // A child that exits without reading its input is judged by its exit code.
    child.stdin?.on('error', ignore).end(stdin);

    let timer: ReturnType<typeof setTimeout> | undefined;
    const after = (ms: number, act: () => void): void => {
      clearTimeout(timer);
      timer = setTimeout(act, ms);
    };
    const stop = (): void => {
      endTree(child, 'SIGTERM');
      after(GRACE_MS, () => endTree(child, 'SIGKILL'));
    };
    if (timeoutMs !== undefined) after(timeoutMs, stop);
    const stopListening = onAbort(signal, stop);
    const cleanUp = (): void => {
      clearTimeout(timer);
      stopListening();
      endGroup();
    };
    child.on('exit', () => {
      cleanUp();
      // A descendant that lives on would keep the pipes open, and this call waiting, for ever.
      after(GRACE_MS, () => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy()));
    });
    child.on('close', (code) => {
      cleanUp();
      const bytes = Buffer.concat(output);
      resolve({ code, bytes, stdout: bytes.toString(), stderr: Buffer.concat(errors).toString() });
    });
    child.on('error', (error) => {
      cleanUp();
      reject(error);
    });
  });
}
