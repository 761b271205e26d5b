import type { Slice } from '../capture/slice/format';
import type { Turn } from '../capture/turn';
import { hashOfParts } from '../text/hash';
import type { ByteRange } from './json-values';
import { textPieces } from './pieces';

export { ARRIVALS } from '../capture/arrival';

/** A slice or a dropped file, whatever its format. A dropped file has no `device`, and its `project` may be a name. */
export interface Source extends Slice {
  /** The file under `raw/` that lessons link to. */
  path: string;
  /** Of the turns and the project that the file itself names, so that a renamed, copied or re-saved file is the same source. */
  hash: string;
  title: string;
}

/** What is known of a source without reading it again. */
export interface SourceEntry extends Omit<Source, 'turns'> {
  characters: number;
  /** The hashes that earlier releases, which read or redacted differently, gave to the same bytes. */
  formerHashes?: string[];
  /** Where it is in an export that holds many conversations. */
  range?: ByteRange;
  /** The folder in which a dropped conversation took place, which may be excluded from capture. */
  cwd?: string;
}

export const turnKey = ({ speaker, call, text }: Turn): string => `${speaker}\n${call?.input ?? ''}\n${text}`;

function* hashedParts(turns: Turn[], project?: string): Generator<string> {
  for (const [at, turn] of turns.entries()) {
    yield `${at > 0 ? '\0' : ''}${turnKey({ ...turn, text: '' })}`;
    yield* textPieces(turn.text);
  }
  if (project) yield `${turns.length > 0 ? '\0' : ''}${project}`;
}

/** The same words in two projects are two sources, because each project must learn from them. */
export const hashOf = (turns: Turn[], project?: string): string => hashOfParts(hashedParts(turns, project));

export const charactersOf = (turns: Turn[]): number =>
  turns.reduce((sum, { text, call }) => sum + text.length + (call?.input.length ?? 0), 0);
