// What the page asks of the Node process, besides the built-in modules.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const WATCH_DELAY_MS = 100;

export function describeProcess() {
  const { platform, arch, pid, version, versions } = process;
  // In Electron, `execPath` is the app and not a Node that could run a script.
  return {
    platform,
    arch,
    pid,
    uid: process.getuid(),
    gid: process.getgid(),
    version,
    versions: { ...versions },
    env: { ...process.env },
    execPath: '/Obsidian',
  };
}

const load = createRequire(process.execPath);
export const exportsOf = (name) => Object.keys(load(name));
export const exported = (name, key) => load(name)[key];

export const childCount = () => process.getActiveResourcesInfo().filter((kind) => kind === 'ProcessWrap').length;

export const digest = (algorithm, parts, encoding) =>
  parts.reduce((hash, part) => hash.update(part), createHash(algorithm)).digest(encoding);

export function readBytes(descriptor, length, position) {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, length, position));
}

export async function request({ url, method, headers, body }) {
  if (new URL(url).hostname !== '127.0.0.1') throw new Error(`The harness reaches only loopback, and not ${url}.`);
  const response = await fetch(url, { method, headers: { ...headers, 'x-sent-by': 'requestUrl' }, body });
  return { status: response.status, headers: Object.fromEntries(response.headers), text: await response.text() };
}

/** Lists the vault as `{ path: stamp }`, and reports each later listing's difference. A folder's stamp is "folder". */
export function watchVault(root, onChange) {
  const watched = new Set();
  let timer;

  function list(folder = '', stamps = {}) {
    const directory = path.join(root, folder);
    if (!fs.existsSync(directory)) return stamps;
    if (!watched.has(folder)) fs.watch(directory, () => (timer ??= setTimeout(compare, WATCH_DELAY_MS)));
    watched.add(folder);
    for (const name of fs.readdirSync(directory).filter((entry) => !entry.startsWith('.'))) {
      const stats = fs.statSync(path.join(directory, name), { throwIfNoEntry: false });
      if (stats) stamps[folder + name] = stats.isDirectory() ? 'folder' : `${stats.size} ${stats.mtimeMs}`;
      if (stats?.isDirectory()) list(`${folder}${name}/`, stamps);
    }
    return stamps;
  }

  let known = list();
  function compare() {
    timer = undefined;
    const now = list();
    const changed = Object.keys({ ...known, ...now }).filter((file) => known[file] !== now[file]);
    known = now;
    if (changed.length > 0) onChange(Object.fromEntries(changed.map((file) => [file, now[file]])));
  }
  return known;
}

/** Undefined for a file that fails, which the page then asks for alone. */
export const forEachFile = (name, files, options) =>
  files.map((file) => {
    try {
      return fs[name](file, options);
    } catch {
      return undefined;
    }
  });
