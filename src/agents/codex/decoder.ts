// Turns a rollout into the lines that capture reads.
import { fingerprint } from '../../capture/fingerprint';
import { parseJsonLine, type FileLine, type OnGap } from '../../capture/transcript/file-lines';
import type { Withdrawn } from '../../capture/transcript/format';
import type { Line } from '../../capture/transcript/lines';
import { isWithin } from '../../machine/project-key';
import { fieldsOf, scalarOf, stringOf, type Fields } from '../../text/fields';
import { CallTracker } from './calls';
import type { FinishedCall } from './finished';
import { reportsInMessage, textsOf, typedIn } from './messages';
import { lastTurnBefore, rolloutLines } from './rollout-file';
import { TIMED_ID } from './sessions';
import { threadOf, type Thread } from './thread';

// What a line is shows in its first bytes, and most need not be parsed.
const HEAD_BYTES = 200;
const BOOKKEEPING =
  /^\{[^{]*?"type":"(?:compacted|world_state|token_usage_record|(?:event_msg|response_item)","payload":\{"type":"(?:token_count|reasoning|additional_tools|user_message|agent_reasoning))"/;
/** Before the offset from which a reading is wanted, only these tell anything about what follows. */
const SETS_CONTEXT = /"(?:session_meta|turn_context|task_started|SubAgentActivity)"/;
const CONTEXT_BYTES = 400;
/** A fork's copy of its parent is written in one go. */
const COPYING_PAUSE_MS = 1000;

export class RolloutDecoder {
  /** Complete once `lines` has been read from the start to the end. */
  readonly withdrawn: Withdrawn[] = [];
  private readonly calls = new CallTracker(() => this.skippedActivities());
  private readonly promptOffsets: number[] = [];
  private thread?: Thread;
  /** The lines are a fork's copy of its parent, and are read in the parent. */
  private isInherited = false;
  private hasTurnIds = false;
  private hasOwnTurn = false;
  private skippedTo = 0;
  private at = '';
  private offset = 0;

  constructor(private readonly file: string) {}

  *lines(from: number, onGap?: OnGap): Generator<Line> {
    for (const raw of this.rawLines(from, onGap)) {
      const isWanted = raw.offset >= from;
      if (BOOKKEEPING.test(raw.bytes.toString('latin1', 0, HEAD_BYTES))) continue;
      if (!isWanted && this.thread && !SETS_CONTEXT.test(raw.bytes.toString('latin1', 0, CONTEXT_BYTES))) continue;
      const line = fieldsOf(parseJsonLine(raw, isWanted ? onGap : undefined));
      this.offset = raw.offset;
      this.follow(line);
      if (this.thread?.kind === 'internal') return;
      if (this.isInherited) continue;
      const lines = this.linesIn(line);
      if (isWanted) yield* lines;
    }
  }

  /** The opening says whose thread it is, and each turn where it runs, so the turns in between need not be read. */
  private *rawLines(from: number, onGap?: OnGap): Generator<FileLine> {
    const turn = lastTurnBefore(this.file, from) ?? 0;
    for (const raw of rolloutLines(this.file, 0, onGap)) {
      if (this.hasOwnTurn && raw.offset < turn) {
        this.skippedTo = turn;
        yield* rolloutLines(this.file, turn, onGap);
        return;
      }
      yield raw;
    }
  }

  /** A subagent may report many turns after the one that named it. Only then are the skipped turns read. */
  private *skippedActivities(): Generator<Fields> {
    const end = this.skippedTo;
    this.skippedTo = 0;
    for (const raw of end > 0 ? rolloutLines(this.file) : []) {
      if (raw.offset >= end) return;
      if (raw.bytes.subarray(0, CONTEXT_BYTES).includes('"SubAgentActivity"'))
        yield fieldsOf(fieldsOf(fieldsOf(parseJsonLine(raw)).payload).item);
    }
  }

  /** Keeps track of the thread, the folder, the time, and where a fork's own part begins. */
  private follow(line: Fields): void {
    // Early versions wrote each item bare, and the session's details as a first line with no type.
    const item = fieldsOf(line.payload ?? line);
    const at = stringOf(line.timestamp) || this.at;
    if (!this.hasTurnIds && Date.parse(at) - Date.parse(this.at) > COPYING_PAUSE_MS) this.isInherited = false;
    this.at = at;

    if (line.type === 'session_meta' || (line.type === undefined && item.id)) {
      if (this.thread) this.isInherited ||= item.id !== this.thread.id;
      else {
        this.thread = threadOf(item);
        this.at ||= this.thread.started;
        Object.assign(this.calls, { cwd: this.thread.cwd, hasItemEvents: this.thread.hasItemEvents });
      }
    } else if (line.type === 'turn_context' || item.type === 'task_started') {
      const { id = '', parent } = this.thread ?? {};
      const turn = stringOf(item.turn_id);
      if (TIMED_ID.test(turn) && TIMED_ID.test(id)) {
        this.hasTurnIds = true;
        this.isInherited = (this.isInherited || Boolean(parent)) && turn < id;
      }
      this.hasOwnTurn = !this.isInherited;
      if (!this.isInherited) this.calls.cwd = stringOf(item.cwd) || this.calls.cwd;
    }
  }

  private linesIn(line: Fields): Line[] {
    const item = fieldsOf(line.payload ?? line);
    const type = stringOf(item.type);
    if (line.type === 'event_msg') return this.eventLines(item);
    if (line.payload && line.type !== 'response_item') return [];
    if (type === 'message' || type === 'agent_message') return this.messageLines(item);
    if (type.endsWith('_call')) return this.callLines(this.calls.started(item));
    return type.endsWith('_call_output') ? this.callLines(this.calls.returned(item)) : [];
  }

  private eventLines(event: Fields): Line[] {
    if (event.type !== 'thread_rolled_back')
      return this.callLines(this.calls.completed(fieldsOf(event.item ?? event), String(this.offset)));
    const count = Number(scalarOf(event.num_turns));
    const starts = count >= 1 ? this.promptOffsets.splice(-count) : [];
    this.withdrawn.push(...starts.map((start, index) => ({ start, end: starts[index + 1] ?? this.offset })));
    return [];
  }

  private messageLines(message: Fields): Line[] {
    if (message.role === 'assistant') {
      const leftRunning = message.phase === 'commentary' ? [] : this.callLines(this.calls.leftRunning());
      return [...leftRunning, this.prose('assistant', textsOf(message.content).join('\n\n'))];
    }
    if (message.role !== 'user' && message.type !== 'agent_message') return [];
    const reports = this.callLines(reportsInMessage(message).map((report) => this.calls.reported(report)));
    const typed = message.role === 'user' ? typedIn(message) : '';
    if (!typed) return reports;
    // In a thread that an agent started, the prompts are that agent's.
    if (this.isSubagent) return [...reports, this.prose('assistant', typed)];
    this.promptOffsets.push(this.offset);
    return [this.prose('user', typed), ...reports];
  }

  private get isSubagent(): boolean {
    return this.thread !== undefined && this.thread.kind !== 'user';
  }

  private prose(role: 'user' | 'assistant', text: string): Line {
    const place = this.at === this.thread?.started ? this.offset : this.at;
    return this.line(`${place} ${role} ${text}`, role, { type: 'text', text });
  }

  private callLines(calls: FinishedCall[]): Line[] {
    return calls.flatMap(({ key, tool, input, output, isError, isRejected, details }) => {
      // A look into another folder is still work on this project, as is a command that begins with `cd`.
      const workdir = stringOf(input.workdir);
      const leaves = workdir !== '' && this.calls.cwd !== '' && !isWithin(workdir, this.calls.cwd);
      const cd = `cd ${/^[\w./:\\-]+$/.test(workdir) ? workdir : `"${workdir}"`} && `;
      const given = leaves && input.command ? { ...input, command: cd + stringOf(input.command) } : input;
      const fields = {
        cwd: leaves || !workdir ? this.calls.cwd : workdir,
        toolUseResult: details,
        toolDenialKind: isRejected ? 'user-rejected' : undefined,
      };
      const result = { type: 'tool_result', tool_use_id: key, content: output, is_error: isError };
      return [
        this.line(key, 'assistant', { type: 'tool_use', id: key, name: tool, input: given }, fields),
        this.line(`${key} result`, 'result', result, fields),
      ];
    });
  }

  private line(key: string, role: Line['role'], block: Fields, fields?: Fields): Line {
    const { id = '', sessionId, parent = '', cwd = '', remote = '', isHeadless } = this.thread ?? {};
    return {
      id: fingerprint(`${id} ${key}`),
      offset: this.offset,
      role,
      blocks: [block],
      fields: {
        timestamp: this.at,
        cwd: this.calls.cwd,
        sessionId,
        isSidechain: this.isSubagent,
        entrypoint: isHeadless ? 'exec' : 'cli',
        ...fields,
      },
      start: { cwd, remote, parent },
    };
  }
}
