// The history and the prompt log as one list of prompts, each with its project.
import fs from 'node:fs';
import { projectAt } from '../capture/session-project';
import { readSessionParts, type PartOptions, type SessionPart, type SessionParts } from '../history/session-parts';
import type { Exchange } from '../history/steps';
import { optedOutOf, type IsOptedOut } from '../history/withheld';
import { knownFolders, locatePastFolder } from '../machine/known-folders';
import { pacer } from '../machine/pace';
import { gitFolderOf, type ProjectLocation } from '../machine/project-key';
import { readProjects } from '../notes/projects';
import type { VaultFolder } from '../vault/folder';
import { promptFiles, readPrompts, type LoggedPrompt } from '../capture/prompt-file';
import { latestFirst } from './suggestion';

/** An exchange in its session. It has no steps when the prompt is known from the log alone. */
export interface Episode extends Partial<Exchange> {
  session: string;
  at: string;
  /** A file of Casebook's folder, or the absolute path of a transcript. */
  source: string;
  project: ProjectLocation & { confidential: boolean };
}

export interface EpisodeOptions extends PartOptions {
  promptOnly?: boolean;
}

export interface EpisodeLog extends Pick<SessionParts, 'bytesRead' | 'unreadable'> {
  /** In order of time. */
  episodes: Episode[];
}

type FindProject = (key: string) => Episode['project'];
type Logged = LoggedPrompt & Pick<Episode, 'source'>;

const LATEST_PROMPTS = 300;

/** What is learned in a confidential project is never pooled with what is learned elsewhere. */
export const poolOf = ({ project }: Episode): string => (project.confidential ? project.key : '');

/** Projects are looked up at each analysis, because one can be moved, merged or protected at any time. */
function projectFinder(vaultFolder: VaultFolder, sessionFolders: Iterable<string>): FindProject {
  const { machine } = vaultFolder;
  const projects = readProjects(vaultFolder);
  const roots = new Map<string, string>();
  for (const folder of new Set([...knownFolders(machine).map(({ root }) => root), ...sessionFolders])) {
    const { key = '', root = '', mainRoot = root } = locatePastFolder(machine, folder) ?? {};
    // Files belong in the main checkout, and not in a worktree that is about to be removed.
    const home = gitFolderOf(mainRoot) ? mainRoot : root;
    if (key && (!roots.has(key) || fs.existsSync(home))) roots.set(key, home);
  }
  return (key) => {
    const hub = projects.find(key);
    return { key: hub?.keys[0] ?? key, root: roots.get(key) ?? key, confidential: hub?.confidential ?? false };
  };
}

function recordedEpisodes(parts: SessionPart[], findProject: FindProject): Episode[] {
  const latest = new Map<string, Episode>();
  return parts.flatMap(({ sessionId: session, project: key, date, path, exchanges: [rest, ...opened] }) => {
    if (!session || !key) return [];
    const place = { session, at: date, source: path, project: findProject(key) };
    const [before, steps] = [latest.get(`${session} ${key}`), rest?.steps ?? []];
    if (before?.steps) before.steps = [...before.steps, ...steps];
    else if (steps.length > 0) opened.unshift({ steps });
    const episodes = opened.map((exchange) => ({ ...exchange, ...place }));
    if (episodes.length > 0) latest.set(`${session} ${key}`, episodes.at(-1)!);
    return episodes;
  });
}

/** The latest prompts of the log. A line that sync repeated in a conflict copy counts once. */
async function loggedPrompts(vaultFolder: VaultFolder, isOptedOut: IsOptedOut, limit: number): Promise<Logged[]> {
  const pace = pacer();
  const prompts = new Map<string, Logged>();
  for (const source of promptFiles(vaultFolder)) {
    for (const logged of readPrompts(vaultFolder, source).reverse()) {
      const { at, session, cwd, prompt } = logged;
      if (cwd && !isOptedOut({ sessionId: session, cwd }))
        prompts.set(`${at} ${session} ${prompt}`, { ...logged, source });
      if (prompts.size >= limit) return [...prompts.values()];
    }
    await pace();
  }
  return [...prompts.values()];
}

/** Every session of the history, and from the log those that it lacks. */
export async function readEpisodes(vaultFolder: VaultFolder, options: EpisodeOptions = {}): Promise<EpisodeLog> {
  const isOptedOut = await optedOutOf(vaultFolder);
  const { parts, folders, ...counts }: SessionParts = options.promptOnly
    ? { parts: [], folders: new Map(), bytesRead: 0, unreadable: [] }
    : await readSessionParts(vaultFolder, isOptedOut, options);
  const logged = await loggedPrompts(vaultFolder, isOptedOut, options.extent === 'latest' ? LATEST_PROMPTS : Infinity);
  const loggedIn = new Set(logged.map(({ cwd }) => cwd));
  const findProject = projectFinder(vaultFolder, [...loggedIn, ...folders.values()]);
  const keys = new Map([...loggedIn].map((cwd) => [cwd, projectAt(vaultFolder.machine, cwd, cwd)]));

  const episodes = recordedEpisodes(parts, findProject);
  const recorded = new Set(episodes.map(({ session }) => session));
  for (const { cwd, ...prompt } of logged)
    if (!recorded.has(prompt.session)) episodes.push({ ...prompt, project: findProject(keys.get(cwd) ?? '') });
  return { ...counts, episodes: latestFirst(episodes.reverse()).reverse() };
}
