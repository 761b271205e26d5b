import fs from 'node:fs';
import type { AgentSetup } from '../../setup/agent-setup';
import { checkCodex } from './checks';
import { assertConnectable, codexDirOf, connectCodex, disconnectCodex, filesIn } from './install';

export const codexSetup: AgentSetup = {
  isFound: (machine) => fs.existsSync(codexDirOf(machine)),
  isChosen: ({ config }) => config.codexDir !== '',
  files: (machine) => Object.values(filesIn(codexDirOf(machine))),
  assertConnectable,
  connect: connectCodex,
  checks: (machine) => ({ Codex: () => checkCodex(machine) }),
  disconnect: disconnectCodex,
};
