import type { App } from 'obsidian';
import { CasebookError } from '../../text/errors';
import { FOLDER } from '../../vault/folder';
import { t } from '../strings';

const KEY = 'userIgnoreFilters';
const RAW = `${FOLDER}/raw/`;

/** Obsidian's "Excluded files" have no public API, so each use allows for these being gone. */
interface VaultConfig {
  getConfig?: (key: typeof KEY) => string[] | null | undefined;
  setConfig?: (key: typeof KEY, filters: string[]) => void;
}

const filtersOf = ({ vault }: App): string[] => (vault as VaultConfig).getConfig?.(KEY) ?? [];

export const isRawHidden = (app: App): boolean => filtersOf(app).includes(RAW);

export function setRawHidden(app: App, hidden: boolean): void {
  if (hidden === isRawHidden(app)) return;
  const config = app.vault as VaultConfig;
  if (!config.getConfig || !config.setConfig) throw new CasebookError('no-exclusions', t.settings.hideByHand(RAW));
  config.setConfig(KEY, hidden ? [...filtersOf(app), RAW] : filtersOf(app).filter((filter) => filter !== RAW));
}
