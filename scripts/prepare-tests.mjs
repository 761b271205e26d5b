// Installs what the tests need and builds what they run, so that `npm test` works in a fresh clone.
import { execSync } from 'node:child_process';
import fs from 'node:fs';

for (const cwd of ['.', 'test/client']) {
  if (!fs.existsSync(`${cwd}/node_modules`)) execSync('npm ci', { cwd, stdio: 'inherit' });
}
execSync('npm run --silent build', { stdio: 'inherit' });
