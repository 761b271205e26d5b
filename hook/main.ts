// The command hook: an agent's JSON in, JSON out, and always exit code 0.
import fs from 'node:fs';
import { agentNamed } from '../src/machine/agents';
import { dispatch } from './dispatch';

// Node's streams would add a tenth to the time of a Stop hook. `trim` drops the byte order mark of a PowerShell pipe.
const readInput = (): unknown => JSON.parse(fs.readFileSync(0, 'utf8').trim());

void dispatch({ env: process.env, agent: agentNamed(process.argv[2]) }, readInput).then((output) => {
  try {
    if (output) fs.writeFileSync(1, JSON.stringify(output));
  } finally {
    // Work that ran past its time is safe to drop, and must not hold up the session.
    process.exit(0);
  }
});
