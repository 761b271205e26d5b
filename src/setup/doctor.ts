import fs from 'node:fs';
import path from 'node:path';
import { lastCapture } from '../capture/last-capture';
import { isPaused, PAUSED } from '../capture/privacy/consent';
import { lastFailure } from '../distill/queue/halt';
import { writeAtomically } from '../machine/files';
import { isDisabled, type Machine } from '../machine/machine';
import { listProblems } from '../machine/problems';
import { whyNoBackgroundCall, whyNoCall } from '../models/client-env';
import { isMissingSecret, needsUser } from '../models/failure';
import { spentToday } from '../models/ledger';
import { chooseKey, describePayer } from '../models/payer';
import { dollars } from '../models/prices';
import { destinationOf } from '../models/route';
import { openNoteStore } from '../notes/note-store';
import { openIndex } from '../recall/note-index';
import { counted } from '../text/shorten';
import { assertPresent, openVaultFolder, type VaultFolder } from '../vault/folder';
import { openWritableVaultFolder } from '../vault/writer';
import { chosenAgents, SETUPS } from './agents';
import { captureGap } from './capture-gap';
import { check, failed, ok, warning, type Check, type CheckResult } from './checks/check';
import { findTools, type ToolName, type Tools } from './tools';

const CLOCK_SLACK_MS = 60_000;

/** Only a real write finds a full disk or a read-only mount. */
function checkWritable(folder: string): CheckResult {
  const probe = path.join(folder, '.casebook-probe');
  writeAtomically(probe, ' '.repeat(8192));
  fs.rmSync(probe);
  return ok('writable', folder, { folder });
}

function checkVault(machine: Machine): CheckResult {
  const vaultFolder = openVaultFolder(machine);
  assertPresent(vaultFolder);
  return checkWritable(vaultFolder.root);
}

function checkTool({ config }: Machine, tools: Tools, name: ToolName): CheckResult {
  const [found, pinned] = [tools[name], config[`${name}Path`]];
  const isNeeded = name === 'node' || config.backend === 'cli';
  if (!found) {
    const { code = 'missing', message = '' } = tools.problems.find(({ tool }) => tool === name) ?? {};
    return (isNeeded || code === 'too-old' ? failed : warning)(`${name}-${code}`, message);
  }
  if (!isNeeded || !pinned || found.path === pinned)
    return ok('tool-found', `${found.path}, version ${found.version}`, { ...found });
  return warning(
    'tool-moved',
    `${pinned} no longer runs, as after an upgrade. Run \`casebook init\` to use ${found.path}.`,
    { pinned, ...found },
  );
}

function checkBackend(machine: Machine, apiKey: string | undefined): CheckResult {
  const { config } = machine;
  const spent = dollars(spentToday(machine));
  const payer = `${config.backend}. Paid by: ${describePayer(config)}. Today: ${spent}.`;
  const key = chooseKey(machine, { apiKey });
  const obstacle = whyNoCall(machine, key) ?? whyNoBackgroundCall(machine);
  const values = { backend: config.backend, payer: config.payer, destination: destinationOf(config), spent };
  const last = lastFailure(machine, key);
  if (last) return (needsUser(last.reason) ? failed : warning)(last.reason, `${payer} ${last.message}`, values);
  if (!obstacle) return ok('payer', payer, values);
  return (isMissingSecret(obstacle.code) ? warning : failed)(obstacle.code, `${payer} ${obstacle.message}`, values);
}

async function checkCapture(machine: Machine): Promise<CheckResult> {
  if (isDisabled(machine.env)) return warning('disabled', 'CASEBOOK_DISABLE=1 is set here.');
  if (isPaused(machine)) return warning('paused', PAUSED);
  const gap = await captureGap(machine, { thorough: true });
  if (gap) return warning('capture-gap', gap);
  const last = lastCapture(machine);
  if (!last) return ok('capture-none', 'Nothing yet. A slice is cut when a session ends.');
  if (Date.parse(last) <= Date.now() + CLOCK_SLACK_MS) return ok('capture-last', `Last at ${last}`, { last });
  return warning(
    'capture-future',
    `Last at ${last}, which is in the future. Check this machine's clock: lessons are dated by it.`,
    { last },
  );
}

async function checkNotes(machine: Machine): Promise<CheckResult> {
  const { lessons, withheld } = await openNoteStore(openWritableVaultFolder(machine));
  const [first] = withheld;
  if (!first) return ok('notes-read', counted(lessons.length, 'note'), { count: lessons.length });
  return warning(
    'notes-withheld',
    `${counted(withheld.length, 'file')} withheld, such as ${first.path}. ${first.reason}`,
    { count: withheld.length, path: first.path, reason: first.reason },
  );
}

function checkIndex(vaultFolder: VaultFolder): CheckResult {
  const index = openIndex(vaultFolder);
  index?.close();
  return index
    ? ok('index-opens', 'It opens.')
    : warning('index-missing', 'It is missing or damaged. The next session rebuilds it, as does `casebook reindex`.');
}

/** `apiKey` is the key that the host would pay with, if it is not in the environment. */
export async function diagnose(machine: Machine, { apiKey }: { apiKey?: string } = {}): Promise<Check[]> {
  const tools = await findTools(machine);
  const vault = await check('Vault', () => checkVault(machine));
  const found = { claude: tools.claude?.path, hasVault: vault.level === 'ok' };
  const toRun: Record<string, () => CheckResult | Promise<CheckResult>> = {
    State: () => checkWritable(machine.home),
    Node: () => checkTool(machine, tools, 'node'),
    'Claude Code': () => checkTool(machine, tools, 'claude'),
    ...Object.fromEntries(
      chosenAgents(machine).flatMap((agent) => Object.entries(SETUPS[agent].checks(machine, found))),
    ),
    Backend: () => checkBackend(machine, apiKey),
    Capture: () => checkCapture(machine),
    ...(found.hasVault && {
      Notes: () => checkNotes(machine),
      Index: () => checkIndex(openVaultFolder(machine)),
    }),
  };
  const checks = [vault];
  for (const [name, run] of Object.entries(toRun)) checks.push(await check(name, run));
  // The check of the backend has said why distilling stopped, if that still holds.
  const problems = listProblems(machine)
    .filter(({ area }) => area !== 'distill')
    .map(({ area, code, values, message, at }) => ({
      name: 'Reported',
      ...warning(code ?? `problem-${area}`, `${message} (${at})`, { ...values, area, message, at }),
    }));
  return [...checks, ...problems];
}
