// Recall by meaning is optional, so this is loaded only when it is on.
import type { Machine } from '../src/machine/machine';
import { promptSimilarities, wakeHelper } from '../src/recall/embeddings/client';
import type { Similarities } from '../src/recall/embeddings/closeness';
import { HELPER_COMMAND } from '../src/recall/embeddings/models';
import { startDetached } from '../src/setup/start-command';

const starter = (machine: Machine) => (): void => void startDetached(machine, HELPER_COMMAND);

export const warmUp = (machine: Machine): void => wakeHelper(machine, starter(machine));

export const similaritiesOf = (machine: Machine, words: string): Promise<Similarities | undefined> =>
  promptSimilarities(machine, words, starter(machine));
