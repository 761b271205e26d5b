// A source's first request is known only once all of it has been read, which takes seconds for a large one.
import type { SourceEntry } from '../../ingest/source';
import { readJson, writeJson } from '../../machine/files';
import { cachePath, type Machine } from '../../machine/machine';
import { leftOf, maxInputCharacters, overBudget, type Budget } from '../../models/budget';
import { codeOf } from '../../text/errors';
import { contentHash } from '../../text/hash';

/** Runs `work`, unless it was refused for its cost before and the budget has no more left than it had then. */
export async function unlessStillOverBudget<T>(
  machine: Machine,
  { hash, characters, force }: SourceEntry & { force: boolean },
  budget: Budget,
  work: () => Promise<T>,
): Promise<T> {
  if (characters <= maxInputCharacters(machine.config)) return work();
  const file = cachePath(machine, 'over-budget.json');
  // Another model or backend may cost less, and so may a run with triage.
  const attempt = contentHash(JSON.stringify([hash, force, machine.config]));
  const refused = readJson<{ attempt: string; left: number } | null>(file);
  if (refused?.attempt === attempt && leftOf(machine, budget) <= refused.left) throw overBudget(budget);
  try {
    return await work();
  } catch (error) {
    if (codeOf(error) === 'cap') writeJson(file, { attempt, left: leftOf(machine, budget) });
    throw error;
  }
}
