// Finds the programs that tests need, and installs them where that takes no password.
import { execSync, spawnSync } from 'node:child_process';

export const isInstalled = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;

/** `packages` gives the Debian packages for each program. Returns the programs that are still missing. */
export function installFromDebian(packages, flags = '') {
  const missing = () => Object.keys(packages).filter((program) => !isInstalled(program));
  const wanted = missing().map((program) => packages[program]);
  if (wanted.length > 0 && process.getuid?.() === 0 && isInstalled('apt-get')) {
    const command = `apt-get update -qq && apt-get install -y -qq ${flags} ${wanted.join(' ')}`;
    execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  }
  return missing();
}
