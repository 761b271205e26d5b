// Installs what is missing and builds, so that each command of the README works in a fresh clone.
import { execSync } from 'node:child_process';
import fs from 'node:fs';

export function install(cwd, flags = '') {
  // `npm install -g <git URL>` runs this with its own `--global` and `--prefix` still in force.
  const command = `npm ci --global=false --prefix . --include=dev --no-audit --no-fund ${flags}`;
  if (!fs.existsSync(`${cwd}/node_modules`)) execSync(command, { cwd, stdio: 'inherit' });
}

install('.', '--ignore-scripts');
execSync('node esbuild.config.mjs', { stdio: 'inherit' });
