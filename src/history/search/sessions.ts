// Which sessions a search may see, and how their sources are read.
import { parseSlice } from '../../capture/slice/format';
import type { Turn } from '../../capture/turn';
import type { Source } from '../../ingest/source';
import { readProjects, sameProject, type Projects } from '../../notes/projects';
import { codeOf } from '../../text/errors';
import { groupBy } from '../../text/tally';
import { readFile, type VaultFolder } from '../../vault/folder';
import { parseMarkdown } from '../../vault/frontmatter';
import { listFiles } from '../../vault/listing';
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
  /** The sources of each session, oldest first. */
  sessions: Map<string, Located[]>;
}

/** A session that went into two projects counts as two, so that each is seen only where it may be. */
export const sessionKey = ({ project, sessionId }: IndexedSource): string => `${project}\n${sessionId}`;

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
    sameProject(projects, project, scope.project) ||
    (scope.all === true && !(project && projects.find(project)?.confidential));

  async function attempt(): Promise<T> {
    const segments = await openCurrent(vaultFolder);
    try {
      const located = segments
        .flatMap((segment) =>
          segment.header.sources.map((source, entry) => ({ source, segment, entry, time: Date.parse(source.date) })),
        )
        .filter(({ source }) => isInScope(source) && !isOptedOut(source))
        .sort((a, b) => a.time - b.time);
      return await ask({
        vaultFolder,
        projects,
        segments,
        sessions: groupBy(located, ({ source }) => sessionKey(source)),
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

/** Not redacted again: pass what is shown through `safeTurn`. Without turns if the file has changed meanwhile. */
export async function readIndexed(
  vaultFolder: VaultFolder,
  source: IndexedSource,
): Promise<Pick<Source, 'title' | 'turns'>> {
  const { path, device } = source;
  // A slice, as most sources are, needs none of the readers of other formats.
  const slice =
    device === undefined ? undefined : parseSlice(parseMarkdown((readFile(vaultFolder, path) ?? '').normalize('NFC')));
  if (slice) return slice;
  const { loadIfUnchanged } = await import('../../ingest/raw/load-source');
  return (await loadIfUnchanged(vaultFolder, source)) ?? { title: '', turns: [] as Turn[] };
}
