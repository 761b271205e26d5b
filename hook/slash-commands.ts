import { openWritableVaultFolder } from '../src/vault/writer';
import type { Handler } from './host';

/** Each command is answered here and blocked, so that it costs no model call. */
export const onSlashCommand: Handler = async (machine, input) => {
  switch (input.command_name) {
    case 'casebook:save':
      return (await import('./capture-events')).onSave(machine, input);
    case 'casebook:off':
      return (await import('./capture-events')).onOptOut(machine, input);
    case 'casebook:suggest': {
      const { suggestMessage } = await import('../src/automate/suggest');
      return { decision: 'block', reason: await suggestMessage(openWritableVaultFolder(machine)) };
    }
    default:
      return undefined;
  }
};
