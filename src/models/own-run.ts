import { statePath, type Machine } from '../machine/machine';

/** Opens every prompt of the `claude` child. It also keeps text that starts with `/` from being run as a command. */
export const OWN_PROMPT = 'Casebook request, not a conversation.';

/** Where the `claude` child runs: an empty folder, so that no project's settings or instructions apply. */
export const extractorFolder = (machine: Machine): string => statePath(machine, 'extractor');
