import fs from 'node:fs';
import type { Agent } from '../../machine/agents';
import type { Machine } from '../../machine/machine';
import { pacer } from '../../machine/pace';
import { gitFolderOf, isWithin, locateProject, remoteKey } from '../../machine/project-key';
import type { CapturedEvents } from '../captured-events';
import type { OptOuts } from '../privacy/opt-outs';
import { osAt, projectAt } from '../session-project';
import type { TranscriptEvent, TranscriptReader } from '../transcript/reader';
import type { Turn } from '../turn';
import { passagesOf } from './passages';

/** A slice is closed at the first prompt past the soft limit, and anywhere past the hard one. */
const SOFT_LIMIT = 60_000;
const HARD_LIMIT = 100_000;
const PART_CHARACTERS = 20_000;

/** The part of a transcript that makes one slice. */
export interface Cut {
  source: Agent;
  turns: Turn[];
  /** Of the events in it. */
  ids: string[];
  characters: number;
  date: string;
  ended?: string;
  sessionId: string;
  project?: string;
  os?: string;
}

export interface SliceContext {
  machine: Machine;
  optOuts: OptOuts;
  /** Slicing adds to it. */
  captured: CapturedEvents;
  /** Also keeps the start of what successful commands printed, as an explicit save does. */
  withOutput?: boolean;
}

const isLong = ({ text }: Turn): boolean => text.length > PART_CHARACTERS;

/** At a line break if there is one near, and never inside a character. */
function splitLong(turn: Turn): Turn[] {
  const parts: Turn[] = [];
  let rest = turn.text;
  while (rest.length > PART_CHARACTERS) {
    const head = rest.slice(0, PART_CHARACTERS).replace(/[\ud800-\udbff]$/, '');
    const breaks = [head.lastIndexOf('\n'), head.lastIndexOf(' ')];
    const end = breaks.find((index) => index > PART_CHARACTERS / 2) ?? head.length;
    parts.push({ ...turn, text: rest.slice(0, end) });
    rest = rest.slice(end);
  }
  return [...parts, { ...turn, text: rest }];
}

/** The event's own id goes to its last part, so that it counts as captured only when all of it is. */
function partsOf({ id }: TranscriptEvent, turns: Turn[]): { id: string; turn: Turn }[] {
  const parts = turns.some(isLong) ? turns.flatMap(splitLong) : turns;
  return parts.map((turn, index) => ({ id: index === parts.length - 1 ? id : `${id}.${index}`, turn }));
}

/** Gives a folder's path below the top of its repository, and looks each folder up once. */
function folderFinder({ userHome }: Machine): (cwd: string, sessionRoot: string) => string {
  const tops = new Map<string, string>();
  return (cwd, sessionRoot) => {
    if (!tops.has(cwd)) tops.set(cwd, locateProject(cwd, userHome).root);
    const found = tops.get(cwd) ?? cwd;
    // Outside a repository, or on another machine, the project's root is where the session began.
    const top = found === cwd && !gitFolderOf(found) ? sessionRoot : found;
    return isWithin(cwd, top) ? cwd.slice(top.length).replaceAll('\\', '/').replace(/^\//, '') : '';
  };
}

function withFolder(turn: Turn, folder: string): Turn {
  return folder && turn.call ? { ...turn, call: { folder, ...turn.call } } : turn;
}

/** For a folder that is gone or on another machine, the remote that the transcript names says more than its path. */
function projectOf(machine: Machine, reader: TranscriptReader, cwd: string): string | undefined {
  const remote = fs.existsSync(reader.root) ? undefined : reader.remoteOf(cwd);
  return (remote && remoteKey(remote, machine.userHome)) || projectAt(machine, reader.root, cwd);
}

function emptyCut({ at, sessionId }: TranscriptEvent, project: string | undefined, reader: TranscriptReader): Cut {
  const date = Number.isNaN(Date.parse(at)) ? fs.statSync(reader.file).mtime : new Date(at);
  return {
    source: reader.format.agent,
    turns: [],
    ids: [],
    characters: 0,
    date: date.toISOString(),
    sessionId,
    project,
    os: osAt(reader.root),
  };
}

/** Cuts what is not captured yet into slices of one project each. Writes nothing. */
export async function* cutSlices(reader: TranscriptReader, context: SliceContext): AsyncGenerator<Cut> {
  const { machine, optOuts, captured } = context;
  const pace = pacer();
  const projects = new Map<string, string | undefined>();
  const folderOf = folderFinder(machine);
  const open = new Map<string | undefined, Cut>();

  for (const passage of passagesOf(reader, optOuts, machine.config)) {
    const pause = (passage && captured.cover(passage.event)) ?? pace();
    if (pause) await pause;
    if (!passage || captured.ids.has(passage.event.id)) continue;
    const { event, turns } = passage;
    if (!projects.has(event.cwd)) projects.set(event.cwd, projectOf(machine, reader, event.cwd));
    const project = projects.get(event.cwd);
    const startedIn = event.type === 'call' && event.input.command ? event.startedIn : undefined;
    const folder = startedIn ? folderOf(startedIn, reader.root) : '';

    for (const { id, turn } of partsOf(
      event,
      turns(context.withOutput).map((turn) => withFolder(turn, folder)),
    )) {
      if (captured.ids.has(id)) continue;
      let cut = open.get(project);
      if (!cut || cut.characters > (event.type === 'prompt' ? SOFT_LIMIT : HARD_LIMIT)) {
        if (cut) yield cut;
        open.set(project, (cut = emptyCut(event, project, reader)));
      }
      if (Date.parse(event.at) >= Date.parse(cut.ended ?? cut.date)) cut.ended = new Date(event.at).toISOString();
      cut.turns.push(turn);
      cut.ids.push(id);
      cut.characters += turn.text.length + (turn.call?.input.length ?? 0);
      captured.ids.add(id);
    }
  }
  if (!reader.skipped) yield* open.values();
}
