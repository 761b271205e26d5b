// Which sessions a search may see, and how their sources are read.
import { parseTurns } from '../../capture/slice/format';
import type { Turn } from '../../capture/turn';
import { readProjects, sameProject, type Projects } from '../../notes/projects';
import { codeOf } from '../../text/errors';
import { readFile, type VaultFolder } from '../../vault/folder';
import { bodyOf } from '../../vault/frontmatter';
import { isUnchanged, listFiles, statFile } from '../../vault/listing';
import { optedOutOf } from '../withheld';
import { dropHistory, openSegments, type HistorySegment, type IndexedSource } from './index-files';
import type { Located } from './rank';

export interface HistoryScope {
  /** The key of the project in which the question is asked. Undefined for the vault's owner in Obsidian, who sees all. */
  project?: string;
  /** Also other projects, except confidential ones, and conversations that belong to none. */
  all?: boolean;
}

export interface VisibleHistory {
  vaultFolder: VaultFolder;
  projects: Projects;
  segments: HistorySegment[];
  /** Oldest first. */
  sources: Located[];
}

/** A session that went into two projects counts as two, so that each is seen only where it may be. */
export const sessionKey = ({ project, sessionId }: IndexedSource): string => `${project}\n${sessionId}`;

/** The sources of the session that one belongs to, oldest first. */
export const sessionOf = ({ sources }: VisibleHistory, { source: { sessionId, project } }: Located): Located[] =>
  sources.filter(({ source }) => source.sessionId === sessionId && source.project === project);

async function openCurrent(vaultFolder: VaultFolder): Promise<HistorySegment[]> {
  const { segments, outdated, missing } = openSegments(vaultFolder, await listFiles(vaultFolder, 'raw'));
  if (outdated.length === 0 && missing.length === 0) return segments;
  for (const segment of segments) segment.close();
  await (await import('./update-index')).updateHistoryIndex(vaultFolder);
  return openSegments(vaultFolder, await listFiles(vaultFolder, 'raw')).segments;
}

/** Brings the index up to date, and builds it again if it turns out to be damaged. */
export async function withHistory<T>(
  vaultFolder: VaultFolder,
  scope: HistoryScope,
  ask: (history: VisibleHistory) => Promise<T>,
): Promise<T> {
  const projects = readProjects(vaultFolder);
  const isOptedOut = await optedOutOf(vaultFolder);
  const isInScope = ({ project }: IndexedSource): boolean =>
    scope.project === undefined ||
    (scope.all === true && !(project && projects.find(project)?.confidential)) ||
    sameProject(projects, project, scope.project);

  async function attempt(): Promise<T> {
    const segments = await openCurrent(vaultFolder);
    try {
      const sources = segments
        .flatMap((segment) =>
          segment.header.sources.map((source, entry) => {
            const time = Date.parse(source.date);
            return { source, segment, entry, time, end: Date.parse(source.ended ?? '') || time };
          }),
        )
        .filter(({ source }) => isInScope(source) && !isOptedOut(source))
        .sort((a, b) => a.end - b.end);
      return await ask({
        vaultFolder,
        projects,
        segments,
        sources,
      });
    } finally {
      for (const segment of segments) segment.close();
    }
  }
  return attempt().catch((error: unknown) => {
    if (codeOf(error) !== 'index-damaged') throw error;
    dropHistory(vaultFolder);
    return attempt();
  });
}

/** Redacted, also where the user has typed into a slice. None if the file has changed since it was indexed. */
export async function readTurns(
  vaultFolder: VaultFolder,
  { source, segment, entry }: Located,
  from?: number,
  to?: number,
): Promise<Turn[]> {
  if (!segment.details(entry).isSafe) {
    const { loadIfUnchanged } = await import('../../ingest/raw/load-source');
    return (await loadIfUnchanged(vaultFolder, source))?.turns.slice(from, to) ?? [];
  }
  // Loading the readers, the YAML parser and the secret patterns would take longer than the search.
  const text = readFile(vaultFolder, source.path) ?? '';
  const indexed = segment.files.find(({ path }) => path === source.path);
  return isUnchanged(indexed, statFile(vaultFolder, source.path))
    ? parseTurns(bodyOf(text.normalize('NFC')), from, to)
    : [];
}
