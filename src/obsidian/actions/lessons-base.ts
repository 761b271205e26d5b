import { stringifyYaml, type BasesConfigFile } from 'obsidian';
import { FOLDER } from '../../vault/folder';
import type { WritableVaultFolder } from '../../vault/writer';
import { t } from '../strings';

export const LESSONS_BASE = 'Lessons.base';

type Table = NonNullable<BasesConfigFile['views']>[number];

const table = (name: string, columns: string[], more: Partial<Table> & { sort?: object[] }): Table => ({
  type: 'table',
  name,
  order: ['file.name', ...columns.map((column) => `note.${column}`)],
  ...more,
});

const groupedBy = (property: string): Partial<Table> => ({
  groupBy: { property: `note.${property}`, direction: 'ASC' },
});

function lessonTables(): BasesConfigFile {
  // A note that was written by hand may have no status, and is active.
  const filters = { or: ['note.status == "active"', '!file.hasProperty("status")'] };
  return {
    filters: { and: [`file.inFolder("${FOLDER}/notes")`, 'file.ext == "md"'] },
    views: [
      table(t.base.project, ['kind', 'seen', 'last_seen'], { filters, ...groupedBy('project') }),
      table(t.base.kind, ['project', 'topics', 'last_seen'], { filters, ...groupedBy('kind') }),
      table(t.base.recurrence, ['seen', 'last_seen', 'project'], {
        filters,
        sort: [{ property: 'note.seen', direction: 'DESC' }],
      }),
      table(t.base.review, ['review_reason', 'confidence', 'project', 'superseded_by'], groupedBy('status')),
    ],
  };
}

/** Once written, the file is the user's to change. */
export const ensureLessonsBase = (vaultFolder: WritableVaultFolder): Promise<void> =>
  vaultFolder.writer.update(LESSONS_BASE, (present) => present ?? stringifyYaml(lessonTables()));
