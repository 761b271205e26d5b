import { saveSession } from '../../capture/save';
import { openMachine } from '../../machine/machine';
import { startRunner } from '../../setup/start-command';
import { CasebookError } from '../../text/errors';
import { openWritableVaultFolder } from '../../vault/writer';
import { print, type Define } from '../command';

export const define: Define = (command) => {
  command
    .option('--session <id>', "the session to save; by default, the latest in this folder's project")
    .action(async ({ session }: { session?: string }) => {
      const machine = openMachine();
      // An agent names the session to the commands that it runs.
      const sessionId = session ?? machine.env.CLAUDE_CODE_SESSION_ID ?? machine.env.CODEX_SESSION_ID;
      const cwd = session ? undefined : process.cwd();
      const { slices, message } = await saveSession(openWritableVaultFolder(machine), { sessionId, cwd });
      if (slices.length === 0) throw new CasebookError('not-saved', message);
      startRunner(machine);
      print(`${message}\n\`casebook status\` will show its lessons.`);
    });
};
