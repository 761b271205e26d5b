import { openMachine } from '../../machine/machine';
import { diagnose } from '../../setup/doctor';
import { print, printJson, type Define } from '../command';

export const define: Define = (command) => {
  command.option('--json', 'print JSON').action(async ({ json }: { json?: boolean }) => {
    const checks = await diagnose(openMachine());
    if (checks.some(({ level }) => level === 'failed')) process.exitCode = 1;
    if (json) return printJson(checks);
    for (const { level, name, detail } of checks) print(`${level.padEnd(8)}${name.padEnd(13)}${detail}`);
  });
};
