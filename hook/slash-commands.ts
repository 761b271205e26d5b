import { CHAT_COMMANDS } from '../src/chat/commands';
import { installPicked } from '../src/chat/suggestions';
import { locateProject } from '../src/machine/project-key';
import { messageOf } from '../src/text/errors';
import { redact } from '../src/text/redact';
import { openWritableVaultFolder } from '../src/vault/writer';
import type { Machine } from '../src/machine/machine';
import type { Handler } from './host';
import { handledPrompt, type HookEvent, type HookOutput } from './protocol';

/** An error is returned as the answer. If it were thrown, the command would reach the model. */
const answerOf = (work: () => Promise<string>): Promise<string> =>
  Promise.resolve()
    .then(work)
    .catch((error: unknown) => redact(messageOf(error)));

/** Each command is answered here and blocked, so that it costs no model call. */
export const onSlashCommand: Handler = async (machine, input) => {
  const name = /^casebook:(\w+)$/.exec(input.command_name ?? '')?.[1] ?? '';
  if (name === 'save') return (await import('./capture-events')).onSave(machine, input);
  if (name === 'off') return (await import('./capture-events')).onOptOut(machine, input);
  const command = Object.hasOwn(CHAT_COMMANDS, name) && CHAT_COMMANDS[name];
  if (!command) return undefined;
  const reason = await answerOf(() =>
    command({
      vaultFolder: openWritableVaultFolder(machine),
      session: input.session_id,
      project: locateProject(input.folder, machine.userHome).key,
      args: input.command_args?.trim() ?? '',
    }),
  );
  return { decision: 'block', reason };
};

/** A prompt such as "1, 3" that follows the list of suggestions. */
export async function onPick(machine: Machine, input: HookEvent, pick: string): Promise<HookOutput> {
  const result = await answerOf(() => installPicked(openWritableVaultFolder(machine), input.session_id, pick));
  return handledPrompt(input, 'install some of its suggestions', result);
}
