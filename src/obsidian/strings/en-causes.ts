// Only what the core words for the command line. For any other code, its own English sentence is shown.
import { enSetup } from './en-setup';
import type { MessagesByCode } from './wording';

const BACKENDS: Record<string, string> = enSetup.backends;

export const enCauses: MessagesByCode = {
  'bad-number': ({ minimum }) => `This must be a number, ${minimum} or more.`,
  'bad-model': 'This must be a model name.',
  'bad-path': ({ entry }) => `Give full paths, such as ~/clients. “${entry}” is not one.`,
  'config-damaged': ({ file, key }) =>
    `${file} ${key ? `has a wrong value for “${key}”` : 'is not a JSON object'}. Fix it, or delete it and connect again.`,
  'vault-missing': ({ root }) => `${root} is not there any more. Move it back, or connect again to start a new one.`,
  'not-connected': enSetup.connection.none,
  paused: 'Capture is paused. Work that is done during a pause is never captured.',
  excluded: 'Its project is not captured. See “Excluded projects” and “Allowed projects” in the settings.',
  'opted-out': 'Capture was turned off in that session.',
  'nothing-to-save': 'The session holds no conversation that may be captured.',
  'unlinked-project': ({ project }) =>
    `No folder belongs to its project, “${project}”. Fix the name, or use “Link a folder to a project”.`,
  'empty-hub':
    'It is empty, so its project counts as confidential. Let sync finish, or use “Link a folder to a project”.',
  'missing-records': 'The records of what was paid for are incomplete, so distilling waits. The sidebar says more.',
  'git-failed': ({ said }) =>
    `Nothing is lost. Check that Git reaches the remote without asking for anything. (${said})`,
  'no-remote': 'Sync is off. Give a Git remote in the settings.',
  payer: ({ backend = '', destination, spent }) => `${BACKENDS[backend]}, at ${destination}. Spent today: ${spent}.`,
  'tool-moved': ({ pinned, path }) => `${pinned} no longer runs, as after an upgrade. Connect again to use ${path}.`,
  'notes-withheld': ({ count, path }) => `Withheld from Claude: ${count}, such as ${path}. The sidebar says why.`,
  'index-missing': 'It is missing or damaged. Casebook rebuilds it within a minute.',
  'digest-missing': ({ file }) => `${file} is missing. Casebook writes it again within a minute.`,
};

/** What went wrong in each area of background work. The cause follows it. */
export const enProblems = {
  capture: 'A session could not be captured.',
  'capture-gap': 'A part of a session was left out.',
  digests: 'The digests are not up to date.',
  refresh: 'The digests or the index are not up to date.',
  runner: 'Distilling stopped.',
  backlog: 'Distilling is days behind.',
  sync: 'Sync is incomplete.',
  hook: 'The hook in Claude Code failed.',
  version: 'The hook and this plugin are of different versions. Connect again.',
  embeddings: 'Recall by meaning failed, so it went by words.',
  suggest: 'The search for suggestions failed.',
  'missing-notes': 'Several notes have disappeared.',
  'missing-records': 'Some records have disappeared.',
  'evicted-records':
    'iCloud has removed some records from this device. Choose “Keep Downloaded” for the vault in Finder.',
  other: 'Something went wrong in the background.',
};
