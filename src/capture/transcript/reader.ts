import fs from 'node:fs';
import path from 'node:path';
import { stringOf } from '../../text/fields';
import { MEMORY_RUN, OPTED_OUT } from '../privacy/consent';
import { isMemoryToolPrompt } from '../privacy/memory-run';
import type { OptOuts } from '../privacy/opt-outs';
import { PrivateEchoes } from '../privacy/private-echoes';
import { EventAssembler, type TranscriptEvent } from './events';
import { opensExchange, textOf, transcriptLines, type Line } from './lines';
import { findWithdrawn, type Withdrawn } from './rewinds';

export type { TranscriptEvent };

/** The start of the last exchange read. Reading on from it repeats that exchange's events, with the same ids. */
export interface Cursor {
  offset: number;
  lineId: string;
  /** Where the session began. */
  root: string;
}

function isStillAt(file: string, cursor: Cursor): boolean {
  if (!Number.isSafeInteger(cursor.offset) || cursor.offset < 0) return false;
  const [line] = transcriptLines(file, cursor.offset);
  return line?.id === cursor.lineId;
}

/** Reads a Claude Code transcript of any version as a stream of events, leaving out all that the user has withheld. */
export class TranscriptReader {
  /** Why the whole transcript was refused. */
  skipped?: string;
  /** Whether it held any line of a conversation. */
  recognised = false;
  /** Tells the user of a part that could not be read. */
  doubt?: string;
  cursor?: Cursor;
  root = '';
  withdrawn: Withdrawn[] = [];
  readonly echoes = new PrivateEchoes();

  /** A cursor that no longer fits the file is ignored. */
  constructor(
    readonly file: string,
    private readonly optOuts: OptOuts,
    private readonly from?: Cursor,
  ) {}

  /** Run it first to leave out what the user took back. It goes through the whole file, whatever the cursor. */
  *findRewinds(): Generator<undefined> {
    this.withdrawn = yield* findWithdrawn(this.file);
  }

  *events(): Generator<TranscriptEvent> {
    for (const step of this.steps()) if (step) yield step;
  }

  /** The events, and undefined for each withheld line, so that a caller can let other work in during a long pause. */
  *steps(): Generator<TranscriptEvent | undefined> {
    if (this.from && isStillAt(this.file, this.from)) [this.cursor, this.root] = [this.from, this.from.root];
    const assembler = new EventAssembler();
    const { echoes } = this;
    const place = { at: '', cwd: this.root, sessionId: path.basename(this.file, '.jsonl') };
    const rewound = new Set(this.withdrawn.map(({ start }) => start));
    let [withholding, withdrawn] = [false, false];

    for (const line of transcriptLines(this.file, this.cursor?.offset, (doubt) => (this.doubt = doubt))) {
      place.at = stringOf(line.fields.timestamp) || place.at;
      place.cwd = stringOf(line.fields.cwd) || place.cwd;
      place.sessionId = stringOf(line.fields.sessionId) || place.sessionId;
      this.root ||= place.cwd;
      this.skipped = this.refusal(line, place.sessionId);
      if (this.skipped) return;
      this.recognised = true;

      if (opensExchange(line)) {
        const unpaired = assembler.unpaired({ atEnd: false });
        if (!withholding) for (const event of unpaired) yield echoes.hide(event);
        // Private text is never stored, so a later reading has to meet it again to know it.
        if (echoes.isEmpty) this.cursor = { offset: line.offset, lineId: line.id, root: this.root };
        withholding = false;
        withdrawn = rewound.has(line.offset);
      }
      // What Claude says next may repeat what was withheld, so the rest of the exchange is withheld with it.
      const isAllPrivate = echoes.notice(line) === 'all private';
      withholding ||= isAllPrivate || this.optOuts.withholds(line) || this.optOuts.excludes(place.cwd);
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

  private refusal(line: Line, sessionId: string): string | undefined {
    const refusal = this.recognised ? undefined : this.optOuts.refusal({ sessionId, cwd: this.root });
    if (refusal || line.role !== 'user') return refusal;

    // A fork and its parent share lines alike. Only a fork can have been made after the other was turned off.
    const offSince = this.optOuts.offSince(line);
    if (offSince !== undefined && fs.statSync(this.file).birthtimeMs >= offSince) return OPTED_OUT;

    if (this.cursor || !opensExchange(line)) return undefined;
    const headless = line.fields.entrypoint !== 'cli' && line.fields.origin === undefined;
    return isMemoryToolPrompt(textOf(line.blocks).trim(), { headless }) ? MEMORY_RUN : undefined;
  }
}
