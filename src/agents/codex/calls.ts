// Puts each call of a rollout together with its result.
import { parseJson } from '../../machine/files';
import { fieldsOf, scalarOf, stringOf, type Fields } from '../../text/fields';
import { answered, commandOf, exited, folderIn, patched, refused, type Command, type FinishedCall } from './finished';
import { reportsInResult, textsOf, type SubagentReport } from './messages';
import { isRefusal, isStoppedByUser, outcomeOf } from './output';
import { editOf, editsIn, resolveIn } from './patch';
import { TIMED_ID } from './sessions';

const SHELL_TOOL = /^(?:exec_command|shell|shell_command|local_shell|container\.exec)$/;
/** Planning and the steering of subagents say nothing about the work. */
const HOUSEKEEPING = /^(?:update_plan|tool_search|tool_suggest|send_input|send_message|followup_task|\w+_agents?)$/;
const SCRIPT_HEADER = /^Script (\w+).*\n(?:Wall time.*\n)?Output:\n*/;
const COMMAND_IN_SCRIPT = /\b(?:cmd|command)"?: ?("(?:[^"\\]|\\.){0,20000}")/g;

const pathAndThread = (event: Fields): [string, string] => [
  stringOf(event.agent_path),
  stringOf(event.agent_thread_id),
];

/** The end of a call may be told twice, by an event and by a result. The first telling counts. */
export class CallTracker {
  /** Where the turn runs. */
  cwd = '';
  hasItemEvents = false;
  private readonly waiting = new Map<string, Fields>();
  private readonly running = new Map<string, Command>();
  private readonly ended = new Set<string>();
  /** Newer versions name a subagent by a path. */
  private threads = new Map<string, string>();
  private eventsInScript = 0;

  /** `earlierActivities` gives the `SubAgentActivity` events that it was not shown. */
  constructor(private readonly earlierActivities: () => Iterable<Fields>) {}

  /** Takes a `…_call` item. Only a web search is complete as it stands. */
  started(item: Fields): FinishedCall[] {
    if (item.type === 'web_search_call') return this.searched(fieldsOf(item.action));
    if (item.name === 'exec') this.eventsInScript = 0;
    this.waiting.set(stringOf(item.call_id), item);
    return [];
  }

  /** Takes a `…_call_output` item. */
  returned({ call_id: callId, output: content }: Fields): FinishedCall[] {
    const key = stringOf(callId);
    const item = this.waiting.get(key);
    this.waiting.delete(key);
    if (!item || this.ended.has(key)) return [];
    const name = stringOf(item.name) || stringOf(item.type).replace(/_call$/, '');
    const input = fieldsOf(item.action ?? parseJson(stringOf(item.arguments)));
    const output = textsOf(content).join('\n');

    if (SCRIPT_HEADER.test(output) || name === 'exec') return this.scriptEnded(key, stringOf(item.input), output);
    if (name === 'write_stdin') return this.polled(key, String(scalarOf(input.session_id)), output);
    if (name === 'apply_patch') return this.patchEnded(key, stringOf(item.input ?? input.input), output);
    if (SHELL_TOOL.test(name)) return this.commandReturned(key, input, output);
    if (name === 'request_user_input') return [answered(key, input, output)];
    if (HOUSEKEEPING.test(name)) return reportsInResult(input, output).map((report) => this.reported(report));
    const tool = [stringOf(item.namespace).replace(/__$/, ''), name].filter(Boolean).join('__');
    return [isRefusal(output) ? refused({ key, tool, input }, output) : { key, tool, input, output }];
  }

  /** Takes an event. Of what a script did, the events are the only record. */
  completed(event: Fields, fallbackKey: string): FinishedCall[] {
    const key = stringOf(event.id ?? event.call_id) || fallbackKey;
    const calls = this.ended.has(key) ? [] : this.callsIn(key, event);
    if (calls.length > 0) this.ended.add(key);
    this.eventsInScript += calls.length;
    return calls;
  }

  reported({ author, text }: SubagentReport): FinishedCall {
    if (!TIMED_ID.test(author) && !this.threads.has(author))
      this.threads = new Map([...Array.from(this.earlierActivities(), pathAndThread), ...this.threads]);
    const details = { agentId: this.threads.get(author) ?? author };
    return { key: `${author} ${text}`, tool: 'Agent', input: {}, output: text, details };
  }

  /** At the end of a turn: the commands that were left running. Each is given again if its end is recorded later. */
  leftRunning(): FinishedCall[] {
    return [...this.running.values()].flatMap((command) => {
      const key = `${command.key} running`;
      if (this.ended.has(key)) return [];
      this.ended.add(key);
      return { ...command, key, input: { ...command.input, run_in_background: true }, output: '' };
    });
  }

  private callsIn(key: string, event: Fields): FinishedCall[] {
    switch (event.type) {
      case 'CommandExecution':
      case 'exec_command_end':
        return this.commandEnded(key, event);
      case 'FileChange':
      case 'patch_apply_end': {
        // The patch's own text says more than this event, and comes with its result.
        if (this.waiting.has(key)) return [];
        const edits = Object.entries(fieldsOf(event.changes)).map(([file, change]) =>
          editOf(file, stringOf(fieldsOf(change).unified_diff), fieldsOf(change).type === 'add'),
        );
        const error = event.status === 'declined' ? 'rejected by user' : stringOf(event.stderr);
        return patched(key, edits, event.status === 'completed' || event.success === true ? undefined : error);
      }
      case 'McpToolCall': {
        const output = stringOf(fieldsOf(event.error).message) || textsOf(fieldsOf(event.result).content).join('\n');
        const tool = `mcp__${stringOf(event.server)}__${stringOf(event.tool)}`;
        return [{ key, tool, input: fieldsOf(event.arguments), output, isError: event.status === 'failed' }];
      }
      case 'WebSearch':
        return this.searched({ ...event, ...fieldsOf(event.action) });
      case 'SubAgentActivity':
        this.threads.set(...pathAndThread(event));
        return [];
      default:
        return [];
    }
  }

  private searched({ query, url }: Fields): FinishedCall[] {
    const subject = stringOf(url) || stringOf(query);
    return subject
      ? [{ key: subject, tool: url ? 'WebFetch' : 'WebSearch', input: { query: subject }, output: '' }]
      : [];
  }

  private commandEnded(key: string, event: Fields): FinishedCall[] {
    this.running.delete(stringOf(event.process_id));
    const command = commandOf(key, event.command, folderIn(event.cwd) || this.cwd);
    const text = stringOf(event.aggregated_output) || stringOf(event.stdout) + stringOf(event.stderr);
    if (event.status === 'declined') return [refused(command, 'rejected by user')];
    return [exited(command, { text, exitCode: Number(scalarOf(event.exit_code) ?? event.status === 'failed') })];
  }

  private commandReturned(key: string, input: Fields, output: string): FinishedCall[] {
    const given = input.cmd ?? input.command;
    if (Array.isArray(given) && given[0] === 'apply_patch') return this.patchEnded(key, stringOf(given[1]), output);
    const workdir = resolveIn(this.cwd, stringOf(input.workdir ?? input.working_directory)) || this.cwd;
    const command = commandOf(
      key,
      given,
      workdir,
      stringOf(input.shell) || (workdir.startsWith('/') || !workdir ? '' : 'pwsh'),
    );
    const outcome = outcomeOf(output);
    if (outcome?.running) {
      this.running.set(outcome.running, { ...command, output: outcome.text });
      return [];
    }
    this.ended.add(key);
    if (outcome) return [exited(command, outcome)];
    return [isRefusal(output) || isStoppedByUser(output) ? refused(command, output) : { ...command, output }];
  }

  private polled(key: string, process: string, output: string): FinishedCall[] {
    const [command, outcome] = [this.running.get(process), outcomeOf(output)];
    if (!command) return [];
    if (!outcome) return [refused({ key, tool: 'write_stdin', input: { description: command.input.command } }, output)];
    if (outcome.running) {
      command.output += outcome.text;
      return [];
    }
    this.running.delete(process);
    this.ended.add(command.key);
    return [exited(command, outcome)];
  }

  private patchEnded(key: string, patch: string, output: string): FinishedCall[] {
    const { text = output, exitCode } = outcomeOf(output) ?? {};
    const hasFailed = Boolean(exitCode) || isRefusal(output) || isStoppedByUser(output);
    this.ended.add(key);
    return patched(key, editsIn(patch, this.cwd), hasFailed ? text : undefined);
  }

  /** What never ran has no event, and shows only as the script's error. */
  private scriptEnded(key: string, script: string, whole: string): FinishedCall[] {
    const [header = '', state] = SCRIPT_HEADER.exec(whole) ?? [];
    const output = whole.slice(header.length);
    const commands = [...script.matchAll(COMMAND_IN_SCRIPT)].flatMap(([, text]) => parseJson<string>(text) ?? []);
    if (state === 'failed') {
      const error = output.split(/^Script error:\n/m).at(-1) ?? '';
      const file = /^apply_patch .*? (?:in|update|read) (.+?):(?: |$)/m.exec(error)?.[1];
      if (error.startsWith('apply_patch')) return patched(key, file ? [editOf(file, '', false)] : [], error);
      const isOfCommand = commands.length > 0 && /^(?:exec_command|Command) /.test(error);
      const command = commands.findLast((one) => error.includes(one)) ?? commands[this.eventsInScript] ?? commands[0];
      return [
        refused(isOfCommand ? commandOf(key, command, this.cwd) : { key, tool: 'exec', input: { script } }, error),
      ];
    }
    if (this.hasItemEvents || this.eventsInScript > 0 || commands.length === 0) return [];
    // Without events, the script's text is all there is. No exit code is known, as for a command that the user ran.
    const command = commandOf(key, commands.join('\n'), this.cwd);
    const outcome = outcomeOf(output);
    return [outcome ? exited(command, outcome) : { ...command, tool: 'Shell', output }];
  }
}
