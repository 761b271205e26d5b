import { CasebookError } from '../../text/errors';
import { FORMAT, readFile } from '../../vault/folder';
import { freePath, nameKey } from '../../vault/file-name';
import { formatMarkdown, withProperties, type Properties } from '../../vault/frontmatter';
import { baseName } from '../../vault/links';
import type { WritableVaultFolder } from '../../vault/writer';
import { isKey, normalKey, type Project, type Projects } from '../projects';
import { tagFor } from '../format/tags';
import { hubNamesFor, shortName } from './hub-name';

export const hubProperties = (traits: Pick<Project, 'keys' | 'aliases' | 'confidential'>): Properties => ({
  casebook: FORMAT,
  tags: [tagFor('project')],
  ...traits,
});

function hubNameFor({ all }: Projects, key: string): string {
  const { usual, spelledOut } = hubNamesFor(key);
  const wanted = [usual, spelledOut].map((name) => nameKey(shortName(name)));
  return all.some(({ name }) => wanted.includes(nameKey(shortName(name)))) ? spelledOut : usual;
}

/** The project of that name or key, with a new hub if it has none. `traits` overrides what a new hub would have. */
export async function ensureHub(
  vaultFolder: WritableVaultFolder,
  projects: Projects,
  nameOrKey: string,
  traits: Partial<Pick<Project, 'name' | 'keys' | 'aliases' | 'confidential'>> = {},
): Promise<Project> {
  const known = projects.find(nameOrKey);
  if (known) return known;
  const key = isKey(nameOrKey) ? normalKey(nameOrKey) : undefined;
  const taken = new Set(projects.all.flatMap((project) => [project.name, ...project.aliases]).map(nameKey));
  const isTaken = (file: string): boolean =>
    taken.has(nameKey(baseName(file))) || readFile(vaultFolder, file) !== undefined;
  const path = freePath('projects', traits.name ?? (key ? hubNameFor(projects, key) : nameOrKey), isTaken);
  // A name that no file can have must still find its hub.
  const respelled = !key && nameKey(baseName(path)) !== nameKey(nameOrKey) ? [nameOrKey] : [];
  const { keys = key ? [key] : [], aliases = respelled, confidential = false } = traits;
  const properties = hubProperties({ keys, aliases, confidential });
  await vaultFolder.writer.update(path, (text) => text ?? formatMarkdown({ properties, body: '' }));
  return { name: baseName(path), path, keys, aliases, copies: [], confidential };
}

export async function setHubProperties(
  vaultFolder: WritableVaultFolder,
  project: Project,
  change: Properties,
): Promise<void> {
  if (project.problem && !project.isEmpty) {
    throw new CasebookError('bad-properties', `Fix ${project.path} first. ${project.problem}`);
  }
  await vaultFolder.writer.update(project.path, (text) =>
    text === undefined && !project.isEmpty ? undefined : withProperties(text ?? '', change),
  );
}

export async function addKey(vaultFolder: WritableVaultFolder, project: Project, key: string): Promise<void> {
  await setHubProperties(vaultFolder, project, { keys: [...new Set([...project.keys, normalKey(key)])] });
}
