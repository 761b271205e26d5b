import { CasebookError } from '../../text/errors';
import { contentHash } from '../../text/hash';
import { FORMAT, readFile } from '../../vault/folder';
import { freePath, nameKey, safeName } from '../../vault/file-name';
import { formatMarkdown, withProperties, type Properties } from '../../vault/frontmatter';
import { baseName } from '../../vault/links';
import type { WritableVaultFolder } from '../../vault/writer';
import { isKey, normalKey, type Project, type Projects } from '../projects';
import { tagFor } from '../format/tags';

/** Remotes that their last two parts spell out in full. */
const SHORT_REMOTE = /^(?:github\.com\/[\w-]{1,30}|[\w-]{1,20}\.[a-z]{2,9})\/\w[\w.-]{0,35}$/;
const LONGEST_NAME = 56;
const LONGEST_PART = 24;

/**
 * `app (acme)` for `github.com/acme/app`, and `app (home › me › work)` for `/home/me/work/app`. No two keys get one name:
 * two machines that each met a different `app` would write one file, and sync would make one project of the two. So a key
 * that a name cannot spell out gets a code.
 */
function nameFor(key: string): string {
  const parts = key
    .replace(/^([a-z]):/i, '$1')
    .split('/')
    .filter(Boolean);
  const [base = '', parent = ''] = parts.toReversed();
  if (SHORT_REMOTE.test(key)) return `${base} (${parent})`;
  const spelled = `${base} (${parts.slice(0, -1).join(' › ')})`;
  if (parts.length > 2 && spelled.length <= LONGEST_NAME && safeName(spelled) === spelled) return spelled;
  const detail = `${parent.slice(0, LONGEST_PART)} ${contentHash(key).slice(0, 4)}`.trim();
  return `${base.slice(0, LONGEST_PART)} (${detail})`;
}

export const hubProperties = (traits: Pick<Project, 'keys' | 'aliases' | 'confidential'>): Properties => ({
  casebook: FORMAT,
  tags: [tagFor('project')],
  ...traits,
});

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
  const path = freePath('projects', traits.name ?? (key ? nameFor(key) : nameOrKey), isTaken);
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
  if (project.problem) throw new CasebookError('bad-properties', `Mend ${project.path} first. ${project.problem}`);
  await vaultFolder.writer.update(project.path, (text) =>
    text === undefined ? undefined : withProperties(text, change),
  );
}

export async function addKey(vaultFolder: WritableVaultFolder, project: Project, key: string): Promise<void> {
  await setHubProperties(vaultFolder, project, { keys: [...new Set([...project.keys, normalKey(key)])] });
}
