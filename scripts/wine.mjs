// Sets up Windows Node under Debian's Wine, with a copy of the built checkout, all inside one scratch folder.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { installFromDebian, isInstalled } from './programs.mjs';

const NODE = 'nodejs=20.20.0';
const WINE = '/usr/lib/wine/wine64';
const LINKER = 'x86_64-w64-mingw32-ld';
/** Wine 8 refuses the keep-alive option that `fetch` sets, and the connection then fails. */
const NO_KEEP_ALIVE = `{const net=require('net'),{connect}=net;net.connect=(...args)=>Object.assign(connect(...args),{setKeepAlive(){return this}})}`;

const driveOf = (folder) => path.join(folder, 'prefix/drive_c');
const checkoutIn = (folder) => path.join(driveOf(folder), 'casebook');
const run = (program, args, options) => execFileSync(program, args, { stdio: 'inherit', ...options });

const envFor = (folder) => ({
  PATH: `${path.dirname(WINE)}:/usr/bin`,
  HOME: folder,
  TMPDIR: folder,
  LANG: 'C.UTF-8',
  NO_COLOR: '1',
  WINEPREFIX: path.join(folder, 'prefix'),
  WINEDEBUG: '-all',
  // Wine would offer to download Mono and Gecko, and would write desktop entries.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  WINEPATH: 'C:\\node',
  NODE_OPTIONS: '--require C:/no-keep-alive.cjs',
  SCRATCH_DRIVE: 'E:\\',
  SCRATCH_SHARE: '\\\\wsl$\\Ubuntu',
});

/** Ends every process of this folder's Wine, and no other. */
function stopWine(folder) {
  for (const flag of ['-k', '-w']) spawnSync('wineserver', [flag], { env: envFor(folder) });
}

/** vitest and esbuild import ProcessPrng, which Wine 8 lacks. This library forwards it to the older function. */
function addRandomLibrary(folder) {
  const library = path.join(driveOf(folder), 'windows/system32/bcryptprimitives.dll');
  if (fs.existsSync(library)) return;
  const exports = 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n';
  fs.writeFileSync(path.join(folder, 'random.def'), exports);
  run('x86_64-w64-mingw32-as', ['-o', 'empty.o', '/dev/null'], { cwd: folder });
  run(LINKER, ['-shared', '-e', '0', '-o', library, 'empty.o', 'random.def'], { cwd: folder });
}

function createPrefix(folder) {
  const quietly = { env: envFor(folder), stdio: 'ignore' };
  run(WINE, ['wineboot', '-i'], quietly);
  run(WINE, ['winecfg', '-v', 'win10'], quietly);
  stopWine(folder);
  addRandomLibrary(folder);
  fs.writeFileSync(path.join(driveOf(folder), 'no-keep-alive.cjs'), NO_KEEP_ALIVE);
  fs.cpSync(path.join(folder, 'node/node.exe'), path.join(driveOf(folder), 'node/node.exe'));
}

/** Installs Wine and Windows Node if it can, and throws if it cannot. */
export function installPrograms(folder) {
  if (process.platform !== 'linux' || process.arch !== 'x64') throw new Error('They need Linux on x64.');
  if (!isInstalled('micromamba')) throw new Error('They need micromamba.');
  const packages = { [WINE]: 'wine wine64', [LINKER]: 'binutils-mingw-w64-x86-64' };
  const missing = installFromDebian(packages, '--no-install-recommends').map((program) => packages[program]);
  if (missing.length > 0) throw new Error(`They need these Debian packages: ${missing.join(' ')}`);
  if (fs.existsSync(path.join(folder, 'node/node.exe'))) return;
  const target = ['--root-prefix', path.join(folder, 'mamba'), '--prefix', path.join(folder, 'node')];
  const env = { ...process.env, MAMBA_REGISTER_ENVS: 'false' };
  run('micromamba', ['create', '-q', '-y', ...target, '--platform', 'win-64', '-c', 'conda-forge', NODE], { env });
}

function emptyScratchDevices(folder) {
  for (const device of ['e:', 'unc/wsl$/Ubuntu']) {
    const place = path.join(folder, 'prefix/dosdevices', device);
    fs.rmSync(place, { recursive: true, force: true });
    fs.mkdirSync(place, { recursive: true });
  }
}

function copyCheckout(folder) {
  const copy = checkoutIn(folder);
  fs.cpSync('.', copy, { recursive: true, filter: (file) => !['node_modules', '.git'].includes(path.basename(file)) });
  // The command line makes the model calls, and is started without NODE_OPTIONS.
  const command = path.join(copy, 'dist/casebook.cjs');
  fs.writeFileSync(command, fs.readFileSync(command, 'utf8').replace('"use strict";', `$&${NO_KEEP_ALIVE}`));
  if (fs.existsSync(path.join(copy, 'node_modules'))) return;
  const flags = '--os=win32 --cpu=x64 --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund';
  run('npm', ['ci', '--prefix', copy, ...flags.split(' ')], { cwd: copy });
}

/** A folder that was prepared before only gets the new copy of the checkout. */
export function prepareWine(folder) {
  if (!fs.existsSync(path.join(driveOf(folder), 'node/node.exe'))) createPrefix(folder);
  emptyScratchDevices(folder);
  copyCheckout(folder);
}

/** Runs Windows Node in the copy of the checkout, prints its output, and returns its exit code. */
export function runWindowsNode(folder, args, timeout) {
  // Windows Node cannot write to a Unix pipe.
  const log = path.join(folder, 'output.log');
  const output = fs.openSync(log, 'w');
  const options = { cwd: checkoutIn(folder), env: envFor(folder), stdio: ['ignore', output, output], timeout };
  const { status, error } = spawnSync(WINE, ['C:\\node\\node.exe', ...args], options);
  stopWine(folder);
  fs.closeSync(output);
  console.log(fs.readFileSync(log, 'utf8'), error?.message ?? '');
  return status ?? 1;
}
