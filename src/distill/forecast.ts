import type { Turn } from '../capture/turn';
import type { Config } from '../machine/config';
import { stageCost } from '../models/prices';
import { isRoutine } from './heuristic';
import { render, renderNumbered, toPassages } from './passages';
import { selectPassages } from './select';

/** Dollars for distilling these turns, after the steps that cost nothing, if triage turns none of them away. */
export async function forecastCost(config: Config, turns: Turn[]): Promise<number> {
  if (isRoutine(turns)) return 0;
  const passages = await toPassages(turns);
  const triage = config.triage ? stageCost(config, 'triage', renderNumbered(passages).length) : 0;
  return triage + stageCost(config, 'extract', render(await selectPassages(passages)).length);
}
