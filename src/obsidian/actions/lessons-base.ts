import { stringifyYaml, type BasesConfigFile } from 'obsidian';
import { spellingsOf } from '../../notes/format/read-note';
import type { Status } from '../../notes/lesson';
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

const hasStatus = (status: Status): string =>
  `note.status && ${JSON.stringify(spellingsOf(status))}.contains(note.status.toString().trim().lower())`;

/** A note that was written by hand may have no status, or an empty one. */
const ACTIVE = [hasStatus('active'), 'note.status.isEmpty()', '!file.hasProperty("status")'];

/** Release 0.1 wrote only these two, which miss an empty status and `accepted`. */
const RELEASED_ACTIVE = /^( +- )note\.status == "active"(?=\r?\n +- .*!file\.hasProperty)/gm;

function lessonTables(): BasesConfigFile {
  const filters = { or: ACTIVE };
  return {
    filters: { and: [`file.inFolder("${FOLDER}/notes")`, 'file.ext == "md"'] },
    views: [
      table(t.base.project, ['kind', 'seen', 'last_seen'], { filters, ...groupedBy('project') }),
      table(t.base.kind, ['project', 'topics', 'last_seen'], { filters, ...groupedBy('kind') }),
      table(t.base.recurrence, ['seen', 'last_seen', 'project'], {
        filters,
        sort: [{ property: 'note.seen', direction: 'DESC' }],
      }),
      table(t.statuses.unconfirmed, ['kind', 'project', 'review_reason', 'last_seen'], {
        filters: { and: [hasStatus('unconfirmed')] },
      }),
      table(t.base.review, ['review_reason', 'project', 'superseded_by'], groupedBy('status')),
    ],
  };
}

/** Once written, the file is the user's to change. */
export const ensureLessonsBase = (vaultFolder: WritableVaultFolder): Promise<void> =>
  vaultFolder.writer.update(
    LESSONS_BASE,
    (present) => present?.replace(RELEASED_ACTIVE, `$1${ACTIVE[0]}\n$1${ACTIVE[1]}`) ?? stringifyYaml(lessonTables()),
  );
