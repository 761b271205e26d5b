// Installs what is missing and builds, so that each command of the README works in a fresh clone.
import { execSync } from 'node:child_process';
import fs from 'node:fs';

export function install(cwd) {
  if (!fs.existsSync(`${cwd}/node_modules`)) execSync('npm ci --no-audit --no-fund', { cwd, stdio: 'inherit' });
}

install('.');
execSync('node esbuild.config.mjs', { stdio: 'inherit' });
