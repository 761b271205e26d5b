// Runs before every test file: even code that reads `process.env` finds a scratch home and no real key.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';

const home = fs.mkdtempSync(path.join(os.tmpdir(), 'casebook-home-'));
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC|CLAUDE|CASEBOOK)/.test(name)) delete process.env[name];
}
Object.assign(process.env, { HOME: home, USERPROFILE: home, CLAUDE_CONFIG_DIR: path.join(home, '.claude') });
afterAll(() => fs.rmSync(home, { recursive: true, force: true }));
