import { fieldsOf, stringOf, type Fields } from '../../text/fields';
import { withoutAddedContext, userWords } from '../prompt';
import { isInjected, textOf, type Line } from './lines';

/** Where and when something was said. */
export interface EventPlace {
  /** The same in a fork's copy. */
  id: string;
  /** ISO 8601; empty if the transcript does not say. */
  at: string;
  cwd: string;
  sessionId: string;
  bySubagent: boolean;
  /** The user rewound the session past it. Only calls are still given then: what failed did fail. */
  withdrawn?: boolean;
}

export interface Call {
  tool: string;
  input: Fields;
  output: string;
  /** The client's own flag. It also marks a rejection, and misses a failure behind a pipe. */
  isError: boolean;
  /** Newer clients record that the user refused the call. */
  isRejected?: boolean;
  /** The folder in which it started. */
  startedIn?: string;
  /** The structured form of the result, which differs by tool. */
  details?: Fields;
}

type Said =
  /** The user's own words, without `<private>` text. */
  | { type: 'prompt'; text: string }
  /** A slash command with its arguments. */
  | { type: 'command'; text: string }
  | { type: 'reply'; text: string }
  | ({ type: 'call' } & Call);

/** Not redacted: whoever keeps or sends any of it redacts that part. */
export type TranscriptEvent = EventPlace & Said;

// The client wraps an approved plan in these when it starts a new session for it.
const PLAN_OPENING = 'Implement the following plan:';
const PLAN_CLOSING = /^If you need specific details from before exiting plan mode.*/m;

function tagged(text: string, name: string): string {
  const [start, end] = [text.indexOf(`<${name}>`), text.lastIndexOf(`</${name}>`)];
  return start < 0 || end < start ? '' : text.slice(start + name.length + 2, end).trim();
}

const call = (tool: string, input: Fields, output = '', details?: Fields): Said => ({
  type: 'call',
  tool,
  input,
  output,
  isError: false,
  details,
});

function saidAsUser(line: Line): Said | undefined {
  const text = withoutAddedContext(textOf(line.blocks)).trim();
  if (text.startsWith('<task-notification>')) {
    const report = tagged(text, 'result');
    const header = text.slice(0, text.indexOf('<result>'));
    const details = { agentId: tagged(header, 'task-id') };
    return report ? call('Agent', { description: tagged(header, 'summary') }, report, details) : undefined;
  }
  // Newer clients mark a channel's message as meta, although a person wrote it.
  const origin = stringOf(fieldsOf(line.fields.origin).kind) || (isInjected(line) ? 'client' : 'human');
  if (origin !== 'channel' && (origin !== 'human' || isInjected(line))) return undefined;
  if (text.startsWith(PLAN_OPENING))
    return call('ExitPlanMode', { plan: text.slice(PLAN_OPENING.length).replace(PLAN_CLOSING, '') });
  if (text.startsWith('<command-')) {
    const words = userWords(`${tagged(text, 'command-name')} ${tagged(text, 'command-args')}`);
    return words ? { type: 'command', text: words } : undefined;
  }
  const words = userWords(text);
  return words ? { type: 'prompt', text: words } : undefined;
}

/** The user's own `!command` is written as two messages. This gives it the shape of any other call. */
function shellEscape({ role, blocks }: Line): Fields[] | undefined {
  const text = role === 'user' ? stringOf(blocks[0]?.text) : '';
  if (!text.startsWith('<bash-')) return undefined;
  const command = tagged(text, 'bash-input');
  if (command) return [{ type: 'tool_use', id: '!', name: 'Shell', input: { command } }];
  const content = `${tagged(text, 'bash-stdout')}\n${tagged(text, 'bash-stderr')}`;
  return [{ type: 'tool_result', tool_use_id: '!', content }];
}

interface Half {
  block: Fields;
  origin: EventPlace;
  details?: Fields;
  isRejected: boolean;
}

function joined(use: Half, result?: Half): TranscriptEvent {
  // V8 is many times slower to add fields to an object that opens with a spread.
  return {
    type: 'call',
    ...use.origin,
    startedIn: use.origin.cwd,
    // A command that begins with `cd` belongs where it went.
    cwd: (result ?? use).origin.cwd,
    tool: stringOf(use.block.name) || 'Tool',
    input: fieldsOf(use.block.input),
    output: textOf(result?.block.content),
    isError: result?.block.is_error === true,
    isRejected: result?.isRejected,
    details: result?.details,
  };
}

/** Turns lines into events. A call and its result may come in either order, and either may be missing. */
export class EventAssembler {
  private uses = new Map<unknown, Half>();
  private results = new Map<unknown, Half>();
  private stillRunning = new Set<Half>();

  *take(line: Line, origin: EventPlace): Generator<TranscriptEvent> {
    const escape = shellEscape(line);
    if (!escape && (line.role === 'user' || line.role === 'queued')) {
      const said = saidAsUser(line);
      if (said) yield { ...origin, ...said };
      return;
    }
    if (line.fields.isApiErrorMessage || fieldsOf(line.fields.message).model === '<synthetic>') return;

    const details = fieldsOf(line.fields.toolUseResult);
    const isRejected = line.fields.toolDenialKind === 'user-rejected';
    for (const [index, block] of (escape ?? line.blocks).entries()) {
      const half: Half = {
        block,
        details,
        isRejected,
        origin: index === 0 ? origin : { ...origin, id: origin.id + index },
      };
      if (block.type === 'tool_use') yield* this.takeUse(half);
      else if (block.type === 'tool_result') yield* this.takeResult(half);
      else if (block.type === 'text' && line.role === 'assistant') {
        if (!origin.bySubagent) this.stillRunning.clear();
        yield { type: 'reply', text: stringOf(block.text), ...half.origin };
      }
    }
  }

  /** Gives up waiting. At the end of the file, a call that nothing has followed is left for the next reading. */
  unpaired({ atEnd }: { atEnd: boolean }): TranscriptEvent[] {
    const uses = [...this.uses.values()].filter((use) => !atEnd || !this.stillRunning.has(use));
    const failures = [...this.results.values()].filter(({ block }) => !atEnd && block.is_error);
    for (const waiting of [this.uses, this.results, this.stillRunning]) waiting.clear();
    return [...uses.map((use) => joined(use)), ...failures.map((result) => joined(result, result))];
  }

  private takeUse(use: Half): TranscriptEvent[] {
    const result = this.results.get(use.block.id);
    this.results.delete(use.block.id);
    if (result) return [joined(use, result)];
    this.uses.set(use.block.id, use);
    this.stillRunning.add(use);
    return [];
  }

  private takeResult(result: Half): TranscriptEvent[] {
    const use = this.uses.get(result.block.tool_use_id);
    if (!use) {
      this.results.set(result.block.tool_use_id, result);
      return [];
    }
    this.uses.delete(result.block.tool_use_id);
    this.stillRunning.delete(use);
    return [joined(use, result)];
  }
}
