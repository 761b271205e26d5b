import type { Agent } from '../../machine/agents';
import type { Machine } from '../../machine/machine';
import type { Call } from './events';
import type { OnGap } from './file-lines';
import type { Line } from './lines';

/** Byte offsets of an exchange that the user took back. */
export interface Withdrawn {
  start: number;
  end: number;
}

/** Where one agent keeps its transcripts, and how they read. Everything after `lines` is the same for all agents. */
export interface TranscriptFormat {
  agent: Agent;
  /** The sessions on this machine, without the subagents' transcripts. Empty if the agent is not connected. */
  list(machine: Machine, isWanted: (folder: string) => boolean): Iterable<string>;
  sessionIdOf(file: string): string;
  /** In file order, from a byte offset on. A line has the same id wherever the reading began. */
  lines(file: string, from: number, onGap?: OnGap): Generator<Line>;
  /**
   * It yields often, so that a caller can let other work in. It may find nothing if nothing was taken back after the
   * prompt at the byte offset `from`.
   */
  findWithdrawn(file: string, from: number): Generator<undefined, Withdrawn[]>;
  /** The transcript of the subagent that made this report. */
  subagentFile(report: Call, parent: string): string | undefined;
  /** The transcript that this one goes on from without repeating it. */
  parentFile?(file: string): string | undefined;
}
