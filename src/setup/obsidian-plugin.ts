import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../manifest.json';
import { readJson, writeAtomically } from '../machine/files';

const PLUGIN_FILES = ['main.js', 'styles.css', 'manifest.json'];

/** Outside Obsidian, only the default name of its configuration folder is known. */
export const pluginFolder = (vault: string): string => path.join(vault, '.obsidian', 'plugins', 'casebook');

const pluginVersion = (folder: string): string | undefined =>
  readJson<{ version?: string }>(path.join(folder, 'manifest.json'))?.version;

/** Whether `from` holds the plugin, in a version no older than the one that the vault has. */
export function canInstallPlugin(from: string, vault: string): boolean {
  if (!PLUGIN_FILES.every((name) => fs.existsSync(path.join(from, name)))) return false;
  const present = pluginVersion(pluginFolder(vault)) ?? '0';
  return present.localeCompare(pluginVersion(from) ?? '0', 'en', { numeric: true }) <= 0;
}

export function installPlugin(from: string, vault: string): void {
  for (const name of PLUGIN_FILES) {
    writeAtomically(path.join(pluginFolder(vault), name), fs.readFileSync(path.join(from, name)));
  }
}

export function versionMismatch(vault: string, hookVersion = version): string | undefined {
  const inVault = pluginVersion(pluginFolder(vault));
  if (!inVault || inVault === hookVersion) return undefined;
  return `The Obsidian plugin is version ${inVault} and the hook ${hookVersion}. Update the plugin, then run "Casebook: Connect".`;
}
