import fs from 'node:fs';
import type { AgentSetup } from '../../setup/agent-setup';
import { checkCodex } from './checks';
import { assertConnectable, codexDirOf, connect, disconnect, filesIn } from './install';

export const codexSetup: AgentSetup = {
  isFound: (machine) => fs.existsSync(codexDirOf(machine)),
  isChosen: ({ config }) => config.codexDir !== '',
  files: (machine) => Object.values(filesIn(codexDirOf(machine))),
  assertConnectable,
  connect,
  checks: (machine) => ({ Codex: () => checkCodex(machine) }),
  disconnect,
};
