import { clearTimeout, setTimeout } from 'node:timers';
import spawn from 'cross-spawn';
import type { Env } from '../machine/machine';
import { onAbort } from './backend';

export interface ChildOptions {
  cwd: string;
  env: Env;
  stdin: string;
  signal: AbortSignal;
}

export interface ChildResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

const GRACE_MS = 1000;
const WINDOWS = process.platform === 'win32';

/** Reads a process group's id, and kills the group when its input closes: also when this process was killed. */
const WATCHDOG = 'read group || exit; read end; kill -s KILL -- "-$group"';

interface Guard {
  watch(pid: number): void;
  /** Ends the child and whatever it started. */
  end(): void;
}

function posixGuard(): Guard {
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG], { detached: true, env: {}, stdio: ['pipe', 'ignore', 'ignore'] });
  const ignore = (): void => {};
  watchdog.on('error', ignore).stdin?.on('error', ignore);
  return { watch: (pid) => watchdog.stdin?.write(`${pid}\n`), end: () => watchdog.stdin?.end() };
}

/** Windows ends a dead process's children by itself. A `.cmd` shim's own child needs `taskkill /T`. */
function windowsGuard(isRunning: () => boolean): Guard {
  let watched: number | undefined;
  return {
    watch: (pid) => (watched = pid),
    end() {
      if (!watched || !isRunning()) return;
      spawn('taskkill', ['/pid', String(watched), '/T', '/F'], { stdio: 'ignore', windowsHide: true });
    },
  };
}

/** Runs a program with no shell and exactly `env`. Neither it nor its descendants outlive the call or this process. */
export function runChild(program: string, args: string[], options: ChildOptions): Promise<ChildResult> {
  const { cwd, env, stdin, signal } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env, detached: !WINDOWS, windowsHide: true });
    const guard = WINDOWS ? windowsGuard(() => child.exitCode === null) : posixGuard();
    if (child.pid) guard.watch(child.pid);

    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name]?.setEncoding('utf8').on('data', (text: string) => (output[name] += text));
    }
    // A child that exits without reading its input is judged by its exit code.
    child.stdin?.on('error', () => {}).end(stdin);

    let grace: ReturnType<typeof setTimeout> | undefined;
    const afterGrace = (act: () => void): void => {
      clearTimeout(grace);
      grace = setTimeout(act, GRACE_MS);
    };
    const stopListening = onAbort(signal, () => {
      if (WINDOWS) return guard.end();
      child.kill('SIGTERM');
      afterGrace(() => child.kill('SIGKILL'));
    });
    const cleanUp = (): void => {
      clearTimeout(grace);
      stopListening();
      guard.end();
    };
    child.on('exit', () => {
      cleanUp();
      // A descendant that left the process group would keep the pipes open, and this call waiting, for ever.
      afterGrace(() => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy()));
    });
    child.on('close', (code) => {
      cleanUp();
      resolve({ code, ...output });
    });
    child.on('error', (error) => {
      cleanUp();
      reject(error);
    });
  });
}
