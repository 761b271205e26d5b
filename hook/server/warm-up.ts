import { setImmediate as nextTask } from 'node:timers/promises';
import { maskQuoted } from '../../src/capture/quoted';
import { looksFailed } from '../../src/capture/slice/failure';
import { findLessons } from '../../src/recall/find-lessons';
import { invocations } from '../../src/recall/guard/shell-words';
import { placeOf } from '../../src/recall/place';
import { redactNote } from '../../src/text/redact';
import type { VaultFolder } from '../../src/vault/folder';

const COMMAND = 'cd app && npm test 2>&1 | tail -n 20';
/** V8 compiles a pattern once for Latin-1 text and once for any other, each time on its second use. */
const TEXTS = ['Error: the build cannot find src/app.ts', 'The tests pass → commit the change'].flatMap((one) => [
  one,
  one,
]);

/** Runs the matchers on samples while the user types the first prompt, so that no event waits for them to be compiled. */
export async function warmUp(vaultFolder: VaultFolder, folder: string): Promise<void> {
  const place = placeOf(vaultFolder.machine, folder);
  for (const text of TEXTS) {
    await nextTask();
    redactNote(maskQuoted(text));
    invocations(COMMAND);
    looksFailed(COMMAND, text);
    await findLessons(vaultFolder, undefined, (index) => [
      ...index.forPrompt(text, place),
      ...index.forOutput({ command: COMMAND, output: text }, place),
      ...index.guards(place, COMMAND),
    ]);
  }
}
