import fs from 'node:fs';
import path from 'node:path';
import { ifPresent } from '../machine/files';
import { DRIVE, folderKey, remoteKey } from '../machine/project-key';
import { codeOf, messageOf } from '../text/errors';
import { absolute, readFile, type VaultFolder } from '../vault/folder';
import { nameKey, safeName } from '../vault/file-name';
import { baseName } from '../vault/links';
import { isMarkdown } from '../vault/listing';
import { evictedName } from '../vault/placeholders';
import { asFlag, asList } from '../vault/values';
import { isUnwritten, parseScoped } from './format/parse-scoped';
import { cachedHubs } from './project/hub-cache';
import { hubNamesFor, shortName } from './project/hub-name';

export interface Project {
  name: string;
  /** Its hub note. */
  path: string;
  keys: string[];
  confidential: boolean;
  /** The names of the projects that were merged into it. */
  aliases: string[];
  /** Other hubs of the same project, left by a merge or by sync, until they are folded into this one. */
  copies: string[];
  /** Why its hub cannot be read. Such a project counts as confidential, and its hub is never written. */
  problem?: string;
  /** The problem is that its hub has no text, so writing properties into it loses nothing. */
  isEmpty?: boolean;
}

export interface Projects {
  all: Project[];
  find(nameOrKey: string): Project | undefined;
}

/** A key is a folder or a remote. A name, being a file's name, never holds a slash or a colon. */
export const isKey = (nameOrKey: string): boolean => /[\\/]/.test(nameOrKey) || DRIVE.test(nameOrKey);

/** One spelling for a key as people type it, such as a clone URL or a folder with a trailing slash. */
export const normalKey = (key: string): string =>
  path.posix.isAbsolute(key) ? folderKey(key) : (remoteKey(key) ?? folderKey(key));

const identity = (nameOrKey: string): string => (isKey(nameOrKey) ? normalKey(nameOrKey) : nameKey(nameOrKey));
const identities = ({ name, aliases, keys }: Project): string[] => [name, ...aliases, ...keys].map(identity);

const EMPTY = 'It is empty, so its project counts as confidential. Let sync finish, or run `casebook project link`.';

function readHub(vaultFolder: VaultFolder, file: string): Project {
  const text = readFile(vaultFolder, file) ?? '';
  const hub = { name: baseName(file).normalize('NFC'), path: file, aliases: [], copies: [] };
  if (isUnwritten(text)) return { ...hub, keys: [], confidential: true, problem: EMPTY, isEmpty: true };
  try {
    const { keys, aliases, confidential } = parseScoped(text).properties;
    return { ...hub, keys: asList(keys).map(normalKey), aliases: asList(aliases), confidential: asFlag(confidential) };
  } catch (error) {
    if (!codeOf(error)) throw error;
    // Its keys are picked out all the same: otherwise the project would get a second hub, which is not confidential.
    const items = text.match(/(?<=^ {2}- ["']?)[^"'\s][^"'\r\n]*/gm) ?? [];
    return { ...hub, keys: items.filter(isKey).map(normalKey), confidential: true, problem: messageOf(error) };
  }
}

/** The hub that has taken the other's name leads; failing that the shorter name, since sync lengthens a copy's. */
function join(a: Project, b: Project): Project {
  const absorbs = (one: Project, other: Project): number => Number(one.aliases.includes(other.name));
  const order = absorbs(b, a) - absorbs(a, b) || a.name.length - b.name.length || (a.name < b.name ? -1 : 1);
  const [main, other] = order < 0 ? [a, b] : [b, a];
  return {
    ...main,
    keys: [...new Set([...main.keys, ...other.keys])],
    aliases: [...new Set([...main.aliases, ...other.aliases, other.name])].filter((name) => name !== main.name),
    copies: [...main.copies, other.path, ...other.copies],
    confidential: main.confidential || other.confidential,
    problem: main.problem ?? other.problem,
  };
}

/** Hubs that share a key or a name are one project. Also revives a list that was stored as JSON. */
export function projectsOf(hubs: Project[]): Projects {
  const known = new Map<string, Project>();
  for (const hub of hubs) {
    const project = [...new Set(identities(hub).flatMap((id) => known.get(id) ?? []))].reduce(join, hub);
    for (const id of identities(project)) known.set(id, project);
  }
  const all = [...new Set(known.values())];

  // People write `app` for the hub `app (acme)`, which is understood while there is only one such hub.
  const byShortName = new Map<string, Project | undefined>();
  for (const project of all) {
    const shortNames = [project.name, ...project.aliases].map((name) => nameKey(shortName(name)));
    for (const short of new Set(shortNames)) byShortName.set(short, byShortName.has(short) ? undefined : project);
  }

  // An empty hub lists no key, but is still named after one.
  function emptyHubFor(key: string): Project | undefined {
    const names = isKey(key) && all.some(({ isEmpty }) => isEmpty) ? Object.values(hubNamesFor(normalKey(key))) : [];
    return names.map((name) => known.get(nameKey(safeName(name)))).find((hub) => hub?.isEmpty);
  }

  // Asked once for every lesson, with the same few names.
  const answers = new Map<string, Project | undefined>();
  function find(nameOrKey: string): Project | undefined {
    if (!answers.has(nameOrKey))
      answers.set(
        nameOrKey,
        known.get(identity(nameOrKey)) ?? byShortName.get(nameKey(nameOrKey)) ?? emptyHubFor(nameOrKey),
      );
    return answers.get(nameOrKey);
  }
  return { all, find };
}

/** People sort hubs into subfolders. */
function hubsIn(vaultFolder: VaultFolder, folder: string): string[] {
  const entries = ifPresent(() => fs.readdirSync(absolute(vaultFolder, folder), { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    const name = evictedName(entry.name) ?? entry.name;
    if (name.startsWith('.')) return [];
    if (entry.isDirectory()) return hubsIn(vaultFolder, `${folder}/${name}`);
    return isMarkdown(name) ? `${folder}/${name}` : [];
  });
}

export function readProjects(vaultFolder: VaultFolder): Projects {
  const files = [...new Set(hubsIn(vaultFolder, 'projects'))].sort();
  return projectsOf(cachedHubs(vaultFolder, files, (file) => readHub(vaultFolder, file)));
}

/** The same for every name and key of one project, also before it has a hub. */
export const projectId = (projects: Projects, nameOrKey: string): string =>
  projects.find(nameOrKey)?.path ?? identity(nameOrKey);

/** False when either is undefined. */
export const sameProject = (projects: Projects, a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && b !== undefined && projectId(projects, a) === projectId(projects, b);

/** Also true when both are undefined, as for two global lessons. */
export const sameScope: typeof sameProject = (projects, a, b) => a === b || sameProject(projects, a, b);

/** Whether a lesson is global, or belongs to the project. */
export const appliesIn = (projects: Projects, lesson: { project?: string }, nameOrKey: string | undefined): boolean =>
  !lesson.project || sameProject(projects, lesson.project, nameOrKey);
