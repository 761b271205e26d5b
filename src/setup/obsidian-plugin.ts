import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../manifest.json';
import { readJson, writeAtomically } from '../machine/files';

const PLUGIN_FILES = ['main.js', 'styles.css', 'manifest.json'];

/** Outside Obsidian, only the default name of its configuration folder is known. */
export const pluginFolder = (vault: string): string => path.join(vault, '.obsidian', 'plugins', 'casebook');

const pluginVersion = (folder: string): string | undefined =>
  readJson<{ version?: string }>(path.join(folder, 'manifest.json'))?.version;

export const isNewer = (one: string, other: string): boolean => one.localeCompare(other, 'en', { numeric: true }) > 0;

/** Whether `from` holds the plugin, in a version no older than the one that the vault has. */
export function canInstallPlugin(from: string, vault: string): boolean {
  if (!PLUGIN_FILES.every((name) => fs.existsSync(path.join(from, name)))) return false;
  return !isNewer(pluginVersion(pluginFolder(vault)) ?? '0', pluginVersion(from) ?? '0');
}

export function installPlugin(from: string, vault: string): void {
  for (const name of PLUGIN_FILES) {
    writeAtomically(path.join(pluginFolder(vault), name), fs.readFileSync(path.join(from, name)));
  }
}

export function versionMismatch(vault: string): string | undefined {
  const inVault = pluginVersion(pluginFolder(vault));
  if (!inVault || inVault === version) return undefined;
  const fix = isNewer(inVault, version) ? 'Run "Casebook: Connect" in Obsidian' : 'Update the plugin';
  return `The Obsidian plugin is version ${inVault} and the hook ${version}. ${fix}.`;
}
