import fs from 'node:fs';
import { isLocked } from '../../machine/lock';
import type { Machine } from '../../machine/machine';
import { listProblems } from '../../machine/problems';
import { AREA } from './models';
import { addressFile } from './protocol';

export type EmbeddingsState = 'off' | 'asleep' | 'loading' | 'ready' | 'failed';

function stateOf(machine: Machine): EmbeddingsState {
  if (!machine.config.embeddings) return 'off';
  if (isLocked(machine, AREA)) return fs.existsSync(addressFile(machine)) ? 'ready' : 'loading';
  return listProblems(machine).some(({ area }) => area === AREA) ? 'failed' : 'asleep';
}

/** How the next prompt would be matched. */
export function embeddingsStatus(machine: Machine): { state: EmbeddingsState; text: string } {
  const model = `the ${machine.config.embeddings} model`;
  const texts: Record<EmbeddingsState, string> = {
    off: 'by words',
    asleep: `by words until ${model} is ready; the next prompt starts it`,
    loading: `by words while ${model} loads`,
    ready: `by words and by meaning, with ${model}`,
    failed: `by words, because ${model} failed`,
  };
  const state = stateOf(machine);
  return { state, text: texts[state] };
}
