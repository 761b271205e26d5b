// Recall by meaning is optional, so this is loaded only when it is on.
import type { Machine } from '../src/machine/machine';
import { meaningOfPrompt, wakeHelper } from '../src/recall/meaning/client';
import type { Meaning } from '../src/recall/meaning/closeness';
import { HELPER_COMMAND } from '../src/recall/meaning/models';
import { startDetached } from './start-runner';

const starter = (machine: Machine) => (): void => void startDetached(machine, HELPER_COMMAND);

export const warmUp = (machine: Machine): void => wakeHelper(machine, starter(machine));

export const meaningOf = (machine: Machine, words: string): Promise<Meaning | undefined> =>
  meaningOfPrompt(machine, words, starter(machine));
