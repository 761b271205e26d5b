import { openNoteStore } from '../notes/note-store';
import type { WritableVaultFolder } from '../vault/writer';
import { findAll } from './find/find-all';
import { findRepeatedRequests } from './find/repeated-requests';
import { readEpisodes, type EpisodeOptions } from './episodes';
import { takeNotice } from './notice-state';
import { markShown, worthOffering } from './offers';
import { assertNotNewer, REPORT_NOTE } from '../capture/prompt-file';
import { formatReport, type Report } from './report';
import { statisticsOf } from './statistics';
import { countSessions } from './suggestion';

export type { Report } from './report';
export type { Suggestion } from './suggestion';

/** Analyses the history, without any model call, and writes the report note. */
export async function suggest(vaultFolder: WritableVaultFolder, options: EpisodeOptions = {}): Promise<Report> {
  const { episodes, ...read } = await readEpisodes(vaultFolder, options);
  const suggestions = options.promptOnly
    ? await findRepeatedRequests(episodes)
    : await findAll(vaultFolder, episodes, () => openNoteStore(vaultFolder));
  const report: Report = {
    ...read,
    mode: episodes.some(({ steps }) => steps) ? 'deep' : 'prompt-only',
    path: REPORT_NOTE,
    prompts: episodes.filter(({ prompt }) => prompt).length,
    sessions: countSessions(episodes),
    suggestions: worthOffering(vaultFolder, suggestions),
    statistics: await statisticsOf(episodes),
  };
  await vaultFolder.writer.update(REPORT_NOTE, (earlier = '') => {
    assertNotNewer(earlier, REPORT_NOTE);
    return formatReport(report);
  });
  markShown(vaultFolder.machine, report.suggestions);
  // The report says all that a waiting notice would.
  if (!options.promptOnly) takeNotice(vaultFolder.machine);
  return report;
}
