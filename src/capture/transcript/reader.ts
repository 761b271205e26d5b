import fs from 'node:fs';
import { isWithin } from '../../machine/project-key';
import { stringOf } from '../../text/fields';
import { MEMORY_RUN, OPTED_OUT } from '../privacy/consent';
import { isMemoryToolPrompt } from '../privacy/memory-run';
import type { OptOuts } from '../privacy/opt-outs';
import { PrivateEchoes } from '../privacy/private-echoes';
import { EventAssembler, type TranscriptEvent } from './events';
import type { TranscriptFormat, Withdrawn } from './format';
import { formatOf, transcriptLines } from './formats';
import { opensExchange, textOf, type Line } from './lines';

export type { TranscriptEvent };

/** The start of the last exchange read. Reading on from it repeats that exchange's events, with the same ids. */
export interface Cursor {
  offset: number;
  lineId: string;
  /** Where the session began. */
  root: string;
}

export function isStillAt(file: string, cursor: Cursor): boolean {
  if (!Number.isSafeInteger(cursor.offset) || cursor.offset < 0) return false;
  const [line] = transcriptLines(file, cursor.offset);
  return line?.id === cursor.lineId;
}

/** Reads a transcript of any agent and version as a stream of events, leaving out all that the user has withheld. */
export class TranscriptReader {
  /** Why the whole transcript was refused. */
  skipped?: string;
  /** Whether it held any line of a conversation. */
  recognised = false;
  /** Tells the user of a part that could not be read. */
  doubt?: string;
  cursor?: Cursor;
  root = '';
  /** The git remote of `root`, if the transcript names it. */
  remote = '';
  withdrawn: Withdrawn[] = [];
  readonly echoes = new PrivateEchoes();
  private knownFormat?: TranscriptFormat;
  /** The size of the file when it was searched for rewinds. */
  private preparedBytes = Infinity;

  /** A cursor that no longer fits the file is ignored. */
  constructor(
    readonly file: string,
    private readonly optOuts: OptOuts,
    private readonly from?: Cursor,
  ) {}

  get format(): TranscriptFormat {
    return (this.knownFormat ??= formatOf(this.file));
  }

  /**
   * Run it first, to leave out what the user took back and what was private in the sessions that this one goes on from.
   */
  *prepare(): Generator<undefined> {
    const { format } = this;
    this.preparedBytes = fs.statSync(this.file).size;
    const from = this.from && isStillAt(this.file, this.from) ? this.from.offset : 0;
    this.withdrawn = yield* format.findWithdrawn(this.file, from);
    // A cursor is set only where nothing private came before, in those sessions too.
    if (from > 0) return;
    const seen = new Set([this.file]);
    for (let file = format.parentFile?.(this.file); file && !seen.has(file); file = format.parentFile?.(file)) {
      seen.add(file);
      for (const line of transcriptLines(file)) yield void this.echoes.notice(line);
    }
  }

  *events(): Generator<TranscriptEvent> {
    for (const step of this.steps()) if (step) yield step;
  }

  /** The events, and undefined for each withheld line, so that a caller can let other work in during a long pause. */
  *steps(): Generator<TranscriptEvent | undefined> {
    if (this.from && isStillAt(this.file, this.from)) [this.cursor, this.root] = [this.from, this.from.root];
    const assembler = new EventAssembler();
    const { echoes } = this;
    const place = { at: '', cwd: this.root, sessionId: this.format.sessionIdOf(this.file) };
    const rewound = new Set(this.withdrawn.map(({ start }) => start));
    let [withholding, withdrawn] = [false, false];

    for (const line of this.format.lines(this.file, this.cursor?.offset ?? 0, (doubt) => (this.doubt = doubt))) {
      place.at = stringOf(line.fields.timestamp) || place.at;
      place.cwd = stringOf(line.fields.cwd) || place.cwd;
      place.sessionId = stringOf(line.fields.sessionId) || place.sessionId;
      this.root ||= line.start?.cwd || place.cwd;
      this.remote = line.start?.remote ?? '';
      this.skipped = this.refusal(line, place.sessionId);
      if (this.skipped) return;
      this.recognised = true;

      if (opensExchange(line)) {
        const unpaired = assembler.unpaired({ atEnd: false });
        if (!withholding) for (const event of unpaired) yield echoes.hide(event);
        // Private text is never stored, so a later reading has to meet it again to know it.
        // A prompt that has only just been written may be a rewind, which the next reading must find.
        if (echoes.isEmpty && line.offset < this.preparedBytes)
          this.cursor = { offset: line.offset, lineId: line.id, root: this.root };
        withholding = false;
        withdrawn = rewound.has(line.offset);
      }
      // What Claude says next may repeat what was withheld, so the rest of the exchange is withheld with it.
      const isAllPrivate = echoes.notice(line) === 'all private';
      withholding ||=
        isAllPrivate || this.optOuts.withholds(line) || this.optOuts.excludes(place.cwd, this.remoteOf(place.cwd));
      if (withholding) {
        yield undefined;
        continue;
      }
      const { at, cwd, sessionId } = place;
      const origin = { id: line.id, at, cwd, sessionId, bySubagent: line.fields.isSidechain === true };
      for (const event of assembler.take(line, withdrawn ? { ...origin, withdrawn } : origin))
        if (!withdrawn || event.type === 'call') yield echoes.hide(event);
    }
    if (!withholding) for (const event of assembler.unpaired({ atEnd: true })) yield echoes.hide(event);
  }

  remoteOf(folder: string): string | undefined {
    return this.remote && isWithin(folder, this.root) ? this.remote : undefined;
  }

  private refusal(line: Line, sessionId: string): string | undefined {
    const refusal = this.recognised
      ? undefined
      : this.optOuts.refusal({ sessionId, cwd: this.root, remote: this.remoteOf(this.root) });
    if (line.start?.parent && this.optOuts.isOff(line.start.parent)) return OPTED_OUT;
    if (refusal || line.role !== 'user') return refusal;

    // A fork and its parent share lines alike. Only a fork can have been made after the other was turned off.
    const offSince = this.optOuts.offSince(line);
    if (offSince !== undefined && fs.statSync(this.file).birthtimeMs >= offSince) return OPTED_OUT;

    if (this.cursor || !opensExchange(line)) return undefined;
    const headless = line.fields.entrypoint !== 'cli' && line.fields.origin === undefined;
    return isMemoryToolPrompt(textOf(line.blocks).trim(), { headless }) ? MEMORY_RUN : undefined;
  }
}
