import fs from 'node:fs';
import path from 'node:path';
import { Option } from 'commander';
import { listTranscripts } from '../../capture/transcript/listing';
import { AGENTS, type Agent } from '../../machine/agents';
import { CHOICES, type Backend } from '../../machine/config';
import { expandHome, openMachine, type Machine } from '../../machine/machine';
import { describePayer } from '../../models/payer';
import { dollars } from '../../models/prices';
import { readClaudePlugin } from '../../agents/claude-code/plugin';
import { SETUPS } from '../../setup/agents';
import { connect, planConnection } from '../../setup/connect';
import { canInstallPlugin, installPlugin, pluginFolder } from '../../setup/obsidian-plugin';
import { refreshVault } from '../../refresh/refresh';
import { connectRemote, syncVault } from '../../sync/sync';
import { candidatesFor, findTool } from '../../setup/tools';
import { CasebookError, messageOf } from '../../text/errors';
import { counted } from '../../text/shorten';
import { openWritableVaultFolder } from '../../vault/writer';
import { ask, confirm } from '../ask';
import { print, warn, type Define } from '../command';

interface Options {
  vault?: string;
  backend?: Backend;
  endpoint?: string;
  remote?: string;
  agent?: Agent;
  yes?: boolean;
}

async function chooseVault({ config, userHome }: Machine, given: string | undefined): Promise<string> {
  const typed = given || config.vault || (process.stdin.isTTY ? await ask('Where is your Obsidian vault?') : '');
  if (!typed) throw new CasebookError('no-vault', 'Name your Obsidian vault: `casebook init --vault DIR`.');
  const vault = path.resolve(expandHome({ userHome }, typed));
  const found = fs.statSync(vault, { throwIfNoEntry: false });
  // A new vault may be made, but an empty one in place of a drive that is not mounted would hide every lesson.
  if (found ? found.isDirectory() : given || !config.vault) return vault;
  const cause = found ? "is a file. Name the vault's folder" : 'is not there. Mount it, or name its new place';
  throw new CasebookError('no-vault', `${vault} ${cause} with --vault.`);
}

async function init(options: Options): Promise<void> {
  const machine = openMachine();
  const vault = await chooseVault(machine, options.vault);
  const claude = await findTool(machine, 'claude');
  const claudePath = 'path' in claude ? claude.path : candidatesFor(machine, 'claude')[0];
  const earlier = machine.config.device ? machine.config.backend : undefined;
  const backend = options.backend ?? earlier ?? (claudePath ? 'cli' : 'api');
  const unusable = 'code' in claude && claudePath ? claude : undefined;
  if (unusable?.code === 'too-old' && backend === 'cli') throw new CasebookError('claude-too-old', unusable.message);
  // The Obsidian plugin's three files lie beside `dist/`, in a checkout and in the npm package.
  const packageFolder = path.dirname(__dirname);
  const isFirst = machine.config.vault !== vault || !fs.existsSync(pluginFolder(vault));
  const withPlugin = canInstallPlugin(packageFolder, vault);

  const agents = options.agent && { [options.agent]: true };
  const addsCodex = options.agent === 'codex' && !machine.config.codexDir;

  const files = [
    ...planConnection(machine, { vault, agents, nodePath: process.execPath }),
    ...(withPlugin ? [pluginFolder(vault)] : []),
  ];
  print(['Casebook will write:', ...files].join('\n  '));
  if (addsCodex)
    print("Codex's sessions will be sent to the model that distils them, and Codex will be given your lessons.");
  await confirm('Connect?', options.yes);

  const claudePlugin = readClaudePlugin(__dirname);
  const warnings = connect(machine, {
    vault,
    backend,
    claudePlugin,
    agents,
    claudePath,
    nodePath: process.execPath,
    endpoint: options.endpoint,
    inShell: process.stdin.isTTY || Boolean(machine.env.TERM),
  });
  if (withPlugin) installPlugin(packageFolder, vault);
  const vaultFolder = openWritableVaultFolder(machine);
  const noteStore = await refreshVault(vaultFolder, { thorough: true });
  const remote = options.remote && connectRemote(vaultFolder, options.remote);
  // A second machine starts with the lessons of the first. An unreachable remote is no reason to undo the rest.
  if (remote) await syncVault(vaultFolder, { noteStore }).catch((error: unknown) => warn(messageOf(error)));
  const past = isFirst || addsCodex ? (await listTranscripts(machine)).length : 0;

  const lines = [
    `\nConnected. Claude Code ${machine.config.codexDir ? 'and Codex ' : ''}sessions are captured from now on: restart any that are open.`,
    isFirst &&
      !machine.config.codexDir &&
      SETUPS.codex.isFound(machine) &&
      'Codex is here too. To give it the same memory, run `casebook init --agent codex`.',
    `Who pays: ${describePayer(machine.config)}. The daily cap is ${dollars(machine.config.dailyBudget)}.`,
    'Git ignores raw/ and the prompt log, but a cloud service that syncs this vault still copies them.',
    remote,
    withPlugin &&
      `In Obsidian, open ${vault}, go to Settings → Community plugins, and turn Casebook ${isFirst ? 'on' : 'off and on again'}.`,
    past > 0 && `To learn from ${counted(past, 'past session')}, run \`casebook backfill\`. It shows the cost first.`,
  ];
  print(lines.filter(Boolean).join('\n'));
  if (unusable) warn(`Sessions may not be captured: ${unusable.message}`);
  for (const { message } of warnings) warn(message);
}

export const define: Define = (command) => {
  command
    .option('--vault <dir>', 'the Obsidian vault')
    .addOption(
      new Option('--backend <name>', 'what extracts lessons (default: cli, if Claude Code is found)').choices(
        CHOICES.backend,
      ),
    )
    .addOption(new Option('--agent <name>', 'connect this agent as well as Claude Code').choices(AGENTS))
    .option('--endpoint <url>', 'the OpenAI-compatible endpoint of the local backend')
    .option('--remote <url>', 'a private git remote to sync lessons through')
    .option('-y, --yes', 'do not ask')
    .action(init);
};
