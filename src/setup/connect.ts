import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { chooseIfNone } from '../distill/queue/devices';
import type { Backend } from '../machine/config';
import { configure, statePath, type Machine } from '../machine/machine';
import { whyNoBackgroundCall } from '../models/client-env';
import { readClientJson, settingsFile } from '../models/client-files';
import { pinPayer, type PinOptions } from '../models/payer';
import { CasebookError, type Values } from '../text/errors';
import { contentHash } from '../text/hash';
import { FOLDER, openVaultFolder } from '../vault/folder';
import { keepTrashOutOfGit } from '../vault/writer';
import { addImports, aliasOf, DIGESTS, importsFileOf, needsAlias } from './claude-md';
import {
  assertClaudePluginFolderIsOurs,
  claudePluginFolder,
  installClaudePlugin,
  type ClaudePlugin,
} from './claude-plugin';

export interface ConnectOptions extends PinOptions {
  vault: string;
  backend: Backend;
  claudePlugin: ClaudePlugin;
  nodePath: string;
  /** Needed by the `cli` backend only. */
  claudePath?: string;
}

/** Something that the user should know or do, although the connection is made. */
export interface ConnectWarning {
  code: string;
  message: string;
  values?: Values;
}

const GITIGNORE = '# Slices and prompts are near-verbatim conversations.\nraw/\nprompts/\n';

/** Every file and folder that `connect` writes. */
export function planConnection(machine: Machine, { vault }: Pick<ConnectOptions, 'vault'>): string[] {
  const root = path.resolve(vault, FOLDER);
  return [
    ...['raw', 'notes', '.gitignore', ...DIGESTS].map((name) => path.join(root, name)),
    statePath(machine, 'config.json'),
    claudePluginFolder(machine),
    importsFileOf(machine),
    ...(needsAlias(root) ? [aliasOf(machine)] : []),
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
  const { backend, claudePlugin, nodePath, claudePath = '' } = options;
  const vault = path.resolve(options.vault);
  if (backend === 'cli' && !claudePath) {
    throw new CasebookError('claude-missing', 'Claude Code was not found. Install it, or choose the API backend.');
  }
  assertClaudePluginFolderIsOurs(machine);
  const payer = pinPayer(machine, backend, options);

  prepareFolder(path.join(vault, FOLDER));
  const claudeDirAsTyped = machine.env.CLAUDE_CONFIG_DIR || machine.config.claudeDirAsTyped;
  const earlierVault = machine.config.vault;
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
  installClaudePlugin(machine, claudePlugin);
  const unwritten = addImports(machine, path.join(vault, FOLDER), earlierVault);
  const obstacle = whyNoBackgroundCall(machine);
  const warnings: ConnectWarning[] = obstacle ? [obstacle] : [];
  if (!readClientJson(settingsFile(machine))) {
    const message = `${settingsFile(machine)} is not valid JSON, so Claude Code and Casebook ignore it. If it names a gateway or cloud, fix it and connect again.`;
    warnings.push({ code: 'settings-invalid', message, values: { file: settingsFile(machine) } });
  }
  if (unwritten.length > 0) {
    const advice =
      'CLAUDE.md and the rules folder are read-only. For Claude to see the digests, add these lines to either:';
    warnings.push({
      code: 'imports-read-only',
      message: [advice, ...unwritten].join('\n'),
      values: { lines: unwritten.join('\n') },
    });
  }
  return warnings;
}
