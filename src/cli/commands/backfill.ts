import { budgetFor, backfill, listPastSessions, type PastProject } from '../../distill/backfill';
import { openMachine } from '../../machine/machine';
import { describePayer } from '../../models/payer';
import { dollars } from '../../models/prices';
import { readProjects, sameProject } from '../../notes/projects';
import { CasebookError } from '../../text/errors';
import { counted } from '../../text/shorten';
import { openWritableVaultFolder, type WritableVaultFolder } from '../../vault/writer';
import { confirm } from '../ask';
import { parseBudget } from '../budget';
import { print, printJson, warn, type Define } from '../command';
import { withProgress } from '../progress';

interface Flags {
  project?: string[];
  budget?: number;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

function choose(vaultFolder: WritableVaultFolder, listed: PastProject[], names: string[]): PastProject[] {
  const projects = readProjects(vaultFolder);
  const chosen = names.flatMap((name) => {
    const exact = listed.filter(({ key }) => sameProject(projects, key, name));
    const byLastPart = listed.filter(({ key }) => key.endsWith(`/${name}`));
    if (exact.length > 0) return exact;
    if (byLastPart.length === 1) return byLastPart;
    throw new CasebookError(
      'unknown-project',
      `"${name}" is not exactly one of the projects that \`casebook backfill --dry-run\` lists.`,
    );
  });
  return [...new Set(chosen)];
}

async function run({ project: names, budget: given, dryRun, yes, json }: Flags): Promise<void> {
  const vaultFolder = openWritableVaultFolder(openMachine());
  const past = await withProgress('Reading past sessions', (progress) => listPastSessions(vaultFolder, progress));
  const chosen = names ? choose(vaultFolder, past.projects, names) : past.projects;
  const estimate = chosen.reduce((sum, { cost }) => sum + cost, 0);
  const budget = given ?? budgetFor(estimate);
  if (json && (dryRun || !yes || chosen.length === 0)) return printJson(chosen);
  if (chosen.length === 0) return print('There is no past session left to learn from.');
  if (!json) {
    for (const { key, sessions, cost } of chosen)
      print(`${key || '(no project)'}: ${counted(sessions, 'session')}, about ${dollars(cost)}`);
    print(`In all about ${dollars(estimate)}, less what the gates turn away.`);
    print(`Who pays: ${describePayer(vaultFolder.machine.config)}.`);
  }
  if (dryRun) return;
  if (!yes && !process.stdin.isTTY) return print('Nothing was spent. Add --yes to go ahead.');
  await confirm(`Spend up to ${dollars(budget)}, apart from the daily cap?`, yes);

  const projects = names && chosen.map(({ key }) => key);
  const report = await withProgress('Learning', (progress) => backfill(vaultFolder, { budget, projects, ...progress }));
  if (report.failures.length > 0) process.exitCode = 1;
  if (json) return printJson(report);
  const lessons = report.outcomes.flatMap((outcome) => outcome.lessons).length;
  print(
    `Read ${counted(report.outcomes.length, 'slice')} for ${dollars(report.spent)}: ${counted(lessons, 'lesson')}.`,
  );
  for (const { path, message } of report.failures) warn(`Error: ${path} stays queued. ${message}`);
  if (report.stopped) warn(`${report.stopped.message} \`casebook backfill\` goes on from here.`);
}

export const define: Define = (command) => {
  command
    .option('--project <names...>', 'only these projects')
    .option('--budget <usd>', 'the most that this run may spend (default: a little over the estimate)', parseBudget)
    .option('--dry-run', 'only list the sessions and the estimate')
    .option('-y, --yes', 'go ahead without asking')
    .option('--json', 'print the list, or with --yes the report, as JSON')
    .action(run);
};
