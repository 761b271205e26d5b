import { projectAt } from '../capture/session-project';
import { pacer } from '../machine/pace';
import { statFile } from '../vault/listing';
import type { WritableVaultFolder } from '../vault/writer';
import { takeNotice } from './notice-state';
import { assertNotNewer, promptFiles, REPORT_NOTE, withoutEntries } from '../capture/prompt-file';

/** Takes a project's prompts out of the log, the report and a waiting notice. `keys` are those of its hub. */
export async function forgetPrompts(vaultFolder: WritableVaultFolder, keys: string[]): Promise<void> {
  const pace = pacer();
  const belongs = (cwd: string): boolean => keys.includes(projectAt(vaultFolder.machine, cwd, cwd) ?? '');
  for (const file of promptFiles(vaultFolder)) {
    await vaultFolder.writer.update(file, (text) => {
      assertNotNewer(text ?? '', file);
      return text && withoutEntries(text, ({ cwd }) => belongs(String(cwd)));
    });
    await pace();
  }
  if (statFile(vaultFolder, REPORT_NOTE)) await vaultFolder.writer.trash(REPORT_NOTE);
  takeNotice(vaultFolder.machine);
}
