import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { DIGESTS } from '../agents/claude-code/claude-md';
import type { ClaudePlugin } from '../agents/claude-code/plugin';
import { pauseCapture } from '../capture/privacy/consent';
import { hasLostExclusions } from '../capture/privacy/opt-out-records';
import { chooseIfNone } from '../distill/queue/devices';
import { AGENTS, type Agent } from '../machine/agents';
import type { Backend } from '../machine/config';
import { configure, statePath, type Machine } from '../machine/machine';
import { whyNoBackgroundCall } from '../models/client-env';
import { pinPayer, type PinOptions } from '../models/payer';
import { CasebookError } from '../text/errors';
import { contentHash } from '../text/hash';
import { FOLDER, openVaultFolder } from '../vault/folder';
import { keepTrashOutOfGit } from '../vault/writer';
import type { ConnectWarning } from './agent-setup';
import { chosenAgents, SETUPS } from './agents';
import { keepNode, lastingNodePath } from './lasting-node';

export interface ConnectOptions extends PinOptions {
  vault: string;
  backend: Backend;
  claudePlugin: ClaudePlugin;
  nodePath: string;
  /** Needed by the `cli` backend only. */
  claudePath?: string;
  /** The agents to turn on or off. One that is not named stays as it is. */
  agents?: Partial<Record<Agent, boolean>>;
}

const GITIGNORE = '# Slices and prompts are near-verbatim conversations.\nraw/\nprompts/\n';

const EXCLUSIONS_LOST: ConnectWarning = {
  code: 'exclusions-lost',
  message:
    'Capture is paused, because the settings that kept some projects out are lost. Set `exclude` or `allow` again, then run `casebook resume`.',
};

const agentsFor = (machine: Machine, choice: ConnectOptions['agents']): Agent[] =>
  AGENTS.filter((agent) => choice?.[agent] ?? SETUPS[agent].isChosen(machine));

/** Every file and folder that `connect` writes. */
export function planConnection(
  machine: Machine,
  { vault, agents, nodePath = '' }: Pick<ConnectOptions, 'vault' | 'agents'> & { nodePath?: string },
): string[] {
  const root = path.resolve(vault, FOLDER);
  const nodeCopy = lastingNodePath(machine, nodePath);
  return [
    ...['raw', 'notes', '.gitignore', ...DIGESTS].map((name) => path.join(root, name)),
    statePath(machine, 'config.json'),
    ...(nodeCopy === nodePath ? [] : [nodeCopy]),
    ...agentsFor(machine, agents).flatMap((agent) => SETUPS[agent].files(machine, root)),
  ];
}

/** Has no random part, so that a machine which lost `~/.casebook` still owns its slices and records. */
const deviceName = (machine: Machine): string => contentHash(`${os.hostname()}\n${machine.home}`).slice(0, 8);

function prepareFolder(root: string): void {
  for (const name of ['raw', 'notes']) fs.mkdirSync(path.join(root, name), { recursive: true });
  const gitignore = path.join(root, '.gitignore');
  if (!fs.existsSync(gitignore)) fs.writeFileSync(gitignore, GITIGNORE);
  keepTrashOutOfGit({ root });
}

/** Repeatable, and makes no model call. The caller then writes the digests and the index, with `refreshVault`. */
export function connect(machine: Machine, options: ConnectOptions): ConnectWarning[] {
  const { backend, claudePlugin, claudePath = '' } = options;
  const nodePath = lastingNodePath(machine, options.nodePath);
  const vault = path.resolve(options.vault);
  if (backend === 'cli' && !claudePath) {
    throw new CasebookError('claude-missing', 'Claude Code was not found. Install it, or choose the API backend.');
  }
  const agents = agentsFor(machine, options.agents);
  const dropped = chosenAgents(machine).filter((agent) => !agents.includes(agent));
  const installation = { root: path.join(vault, FOLDER), earlierVault: machine.config.vault, claudePlugin, nodePath };
  for (const agent of agents) SETUPS[agent].assertConnectable(machine, installation);
  const payer = pinPayer(machine, backend, options);

  keepNode(machine, options.nodePath);
  prepareFolder(installation.root);
  const claudeDirAsTyped = machine.env.CLAUDE_CONFIG_DIR || machine.config.claudeDirAsTyped;
  const isNew = !machine.config.device;
  const device = machine.config.device || deviceName(machine);
  configure(machine, {
    vault,
    device,
    backend,
    nodePath,
    claudePath,
    claudeDir: machine.claudeDir,
    claudeDirAsTyped,
    ...payer,
  });
  chooseIfNone(openVaultFolder(machine));
  const warnings = isNew && hasLostExclusions(openVaultFolder(machine)) ? [EXCLUSIONS_LOST] : [];
  if (warnings.length > 0) pauseCapture(machine);
  for (const agent of agents) warnings.push(...SETUPS[agent].connect(machine, installation));
  for (const agent of dropped) SETUPS[agent].disconnect(machine);
  const obstacle = whyNoBackgroundCall(machine);
  return obstacle ? [obstacle, ...warnings] : warnings;
}
