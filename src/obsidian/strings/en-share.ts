import { OMISSIONS } from '../../share/entry';

export const enShare = {
  title: (name: string) => `Share the lessons of ${name}`,
  intro: 'Writes the chosen lessons to a file in the repository. Claude Code loads it, also without Casebook.',
  agents: 'Also write AGENTS.md',
  agentsHelp: 'For Codex and other agents. Once it has the lessons, it is always kept up to date.',
  noFolder: (name: string) => `Give a folder that belongs to ${name}.`,
  writes: (files: string) => `This will be in ${files}:`,
  upToDate: 'The shared lessons are up to date:',
  nothing: 'No lesson is chosen.',
  write: 'Write',
  written: 'The lessons are in the repository. Commit them to share them.',
  omissions: { ...OMISSIONS, declined: 'You left it out, or it came from a teammate.' },
};
