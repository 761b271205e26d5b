import type { Agent } from '../machine/agents';
import type { Machine } from '../machine/machine';
import { locateProject, type ProjectLocation } from '../machine/project-key';
import type { Platform } from '../notes/lesson';

/** Where a session or a command runs, which decides the lessons that it may see. */
export interface Place extends ProjectLocation {
  platforms: Platform[];
  device: string;
  /** Undefined when a person asks, who sees the lessons of every agent. */
  agent?: Agent;
}

/** `everywhere` is only for a user who asks for it by name. */
export type SearchScope = Place | 'everywhere';

const SHELLS: Platform[] = ['bash', 'zsh', 'fish'];

function platformsOf({ env }: Machine): Platform[] {
  // On Windows, Claude Code runs commands through both Git Bash and PowerShell.
  if (process.platform === 'win32') return ['windows', 'bash', 'powershell'];
  const system = process.platform === 'darwin' ? 'macos' : 'linux';
  const program = (env.CLAUDE_CODE_SHELL ?? env.SHELL)?.split('/').pop();
  const shell = program === 'pwsh' ? 'powershell' : SHELLS.find((name) => name === program);
  return [system, shell ?? (system === 'macos' ? 'zsh' : 'bash')];
}

export const placeOf = (machine: Machine, folder: string, agent?: Agent): Place => ({
  ...locateProject(folder, machine.userHome),
  platforms: platformsOf(machine),
  device: machine.config.device,
  agent,
});
