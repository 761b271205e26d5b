// From a fresh clone to a connected vault. The arguments are those of `casebook init`.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import './setup.mjs';

const init = [path.resolve('dist/casebook.cjs'), 'init', ...process.argv.slice(2)];
// npm runs a script in the checkout, but a relative vault means one from where the user typed it.
process.exitCode = spawnSync(process.execPath, init, { cwd: process.env.INIT_CWD, stdio: 'inherit' }).status ?? 1;
