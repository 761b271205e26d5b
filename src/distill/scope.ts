import fs from 'node:fs';
import type { Source } from '../ingest/source';
import { isFolderKey } from '../machine/project-key';
import type { Platform } from '../notes/lesson';
import type { Project } from '../notes/projects';

/** A folder or repository with such a name cannot be told from the ordinary word. */
const COMMON_NAME =
  /^(?:.{1,2}|api|app|apps|backend|cli|client|code|core|demo|dev|docs|frontend|lib|main|project|projects|repo|server|site|src|test|tmp|tools|web|work)$/i;

const PRIVATE_DETAIL = [
  /(?:\/Users|\/home|[a-z]:[\\/]Users)[\\/][\p{L}\d]/iu,
  /(?<![\w.])(?!git@)[\w.+-]{1,64}@[a-z][\w-]{0,63}\.[a-z]{2}/i,
  /(?<![\d.])(?!127\.|0\.0\.)\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)/,
  /\b(?:[Aa]sk|[Pp]ing|[Tt]ell|[Cc]ontact|approv\w{1,3} (?:by|from)) (?!Claude)[A-Z][a-z]+\b/,
  /[가-힣]{2,4} ?(?:님|씨|팀장|과장|부장|대표)(?:께|에게|한테|이|의|은)/,
];

const HOST =
  /(?<![\w.-])(?:[a-z\d-]{1,63}\.){1,8}(?:com|net|org|io|dev|ai|co|kr|cloud|internal|corp|lan|intranet|local)(?![\w-]|\.\w)/gi;
/** Hosts that every project uses. Any other is taken to be this project's own. */
const PUBLIC_HOST =
  /(?:^|\.)(?:github|githubusercontent|gitlab|npmjs|pypi|crates|docker|ghcr|golang|go|nodejs|python|anthropic|claude|openai|example|asp|socket)\.\w+$/i;

/** Folders that tools make, whose paths are the same everywhere. */
const TOOL_PATH = /^(?:[.~/]|node_modules\/)/;
const FILE_PATH = /[\p{L}\p{N}_.~/-]+/gu;

/** On Windows one file is written with either slash, doubled inside strings, and in any case. */
const comparablePath = (text: string): string => text.replace(/\\+/g, '/').toLowerCase();

function namesOf({ project = '' }: Source, known: Project | undefined): string[] {
  const lastParts = [project, ...(known?.keys ?? [])].map((key) => key.slice(key.lastIndexOf('/') + 1));
  return [...lastParts, known?.name ?? ''].filter((name) => name && !COMMON_NAME.test(name));
}

const asWords = (text: string): string => ` ${text.toLowerCase().replace(/[^a-z\d]+/g, ' ')} `;

/** A test for text that names the source's project, or its paths, hosts or people. */
export function projectDetails(source: Source, project: Project | undefined): (text: string) => boolean {
  const names = namesOf(source, project);
  // Korean attaches particles to a name, so only a Latin one has to stand as a word.
  const hasName = (text: string, name: string): boolean =>
    /^[ -~]+$/.test(name) ? asWords(text).includes(asWords(name)) : text.includes(name);
  const inputs = comparablePath(source.turns.map(({ call }) => call?.input ?? '').join('\n'));
  const isOwnFile = (path: string): boolean =>
    /\/.*\.[a-z]/.test(path) && !TOOL_PATH.test(path) && inputs.includes(path);

  return (text) =>
    names.some((name) => hasName(text, name)) ||
    PRIVATE_DETAIL.some((pattern) => pattern.test(text)) ||
    (text.match(HOST) ?? []).some((host) => !PUBLIC_HOST.test(host)) ||
    (comparablePath(text).match(FILE_PATH) ?? []).some((path) => isOwnFile(path.replace(/^\.\/|\.$/g, '')));
}

/** A folder that is gone may have been a worktree of a confidential project, until the user gives it a project. */
export function isProjectOnly({ project: key = '' }: Source, project: Project | undefined): boolean {
  if (project?.confidential) return true;
  return (project?.keys.length ? project.keys : [key]).every((one) => isFolderKey(one) && !fs.existsSync(one));
}

const SYSTEMS: Record<string, Platform> = { darwin: 'macos', linux: 'linux', win32: 'windows' };
const SYSTEM_NAME = /\b(?:macOS|Linux|Windows)\b/g;

export const systemOf = ({ os = '' }: Source): Platform | undefined => SYSTEMS[os];

export const isSystem = (platform: Platform): boolean => Object.values(SYSTEMS).includes(platform);

/** A title that names only the system it was learned on is tied to it, even if the model did not say so. */
export function platformInTitle(title: string, source: Source): Platform | undefined {
  const named = new Set(title.match(SYSTEM_NAME)?.map((name) => name.toLowerCase()));
  const system = systemOf(source);
  return system && named.size === 1 && named.has(system) ? system : undefined;
}
