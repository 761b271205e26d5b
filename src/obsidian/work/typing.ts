const PAUSE_MS = 2 * 60_000;

/** Which file the user is writing in. A digest must not be rewritten, or a cut entry retired, in the middle of an edit. */
export class Typing {
  private last?: { file: string; at: number };

  noted(file: string): void {
    this.last = { file, at: performance.now() };
  }

  /** The files to leave alone for now. */
  get files(): string[] {
    return this.last ? [this.last.file] : [];
  }

  /** Gives the file back once the user has left it, or has paused for long. */
  release(activeFile: string | undefined): string | undefined {
    const { last } = this;
    if (!last || (last.file === activeFile && performance.now() - last.at < PAUSE_MS)) return undefined;
    this.last = undefined;
    return last.file;
  }
}
