// Node's built-in modules as the plugin sees them. What is pure runs in the page, and the rest over the bridge.
import path from 'path-browserify';
import { host } from '../bridge/client';
import { readingAhead } from './read-ahead';

const PIECE_BYTES = 64 * 1024;

const timerPromises = {
  setImmediate: () => scheduler.postTask(() => {}),
  setTimeout: (ms, value) => new Promise((resolve) => window.setTimeout(() => resolve(value), ms)),
};

function nodeTimer(start) {
  return (...args) => {
    const timer = { id: window[start](...args), unref: () => timer, ref: () => timer };
    return timer;
  };
}

const timers = {
  setTimeout: nodeTimer('setTimeout'),
  setInterval: nodeTimer('setInterval'),
  clearTimeout: (timer) => window.clearTimeout(timer?.id),
  clearInterval: (timer) => window.clearInterval(timer?.id),
  setImmediate: (callback) => void scheduler.postTask(callback),
};

const digests = {};

function createHash(algorithm) {
  const parts = [];
  const digest = (as) => (digests[JSON.stringify([algorithm, parts, as])] ??= host.digest(algorithm, parts, as));
  const hash = { update: (part) => parts.push(part) && hash, digest };
  return hash;
}

/** The bridge copies arguments, so a call that fills its caller's buffer needs help. */
function readSync(descriptor, target, ...rest) {
  const given = typeof rest[0] === 'object' ? rest[0] : { offset: rest[0], length: rest[1], position: rest[2] };
  const { offset = 0, length = target.byteLength - offset, position = null } = given;
  const bytes = host.readBytes(descriptor, length, position);
  new Uint8Array(target.buffer, target.byteOffset).set(bytes, offset);
  return bytes.length;
}

/** Node reads on another thread. Here a large file crosses in pieces, since as one text it would fill the page's heap. */
async function readInPieces(fs, file, options) {
  if (options) return fs.readFileSync(file, options);
  const descriptor = fs.openSync(file, 'r');
  try {
    const bytes = Buffer.alloc(fs.fstatSync(descriptor).size);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      readSync(descriptor, bytes, at, Math.min(PIECE_BYTES, bytes.length - at), at);
      await timerPromises.setImmediate();
    }
    return bytes;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** As much of a stream as `for await` needs. */
async function* streamOf(fs, file, { highWaterMark = PIECE_BYTES } = {}) {
  const bytes = await readInPieces(fs, file);
  for (let at = 0; at < bytes.length; at += highWaterMark) yield bytes.subarray(at, at + highWaterMark);
}

function bridged(name, local = {}) {
  const module = {};
  for (const key of host.exportsOf(name)) {
    const get = () => (local[key] ??= host.exported(name, key));
    Object.defineProperty(module, key, { enumerable: true, get });
  }
  return module;
}

export function installNode() {
  const described = host.describeProcess();
  const { uid, gid } = described;
  const given = { cwd: () => '/', getuid: () => uid, getgid: () => gid, getgroups: () => [gid] };
  globalThis.process = { ...described, ...given, kill: (...args) => host.exported('process', 'kill')(...args) };

  const win32 = { isAbsolute: (name) => /^([a-z]:)?[\\/]/i.test(name) };
  const modules = {
    path: { ...path, posix: path, win32 },
    timers,
    'timers/promises': timerPromises,
    buffer: { Buffer },
  };
  const fs = { readSync, createReadStream: (...args) => streamOf(modules.fs, ...args), ...readingAhead() };
  const promises = bridged('fs/promises', { readFile: (...args) => readInPieces(modules.fs, ...args) });
  modules.fs = bridged('fs', { ...fs, promises });
  modules.crypto = bridged('crypto', { createHash });
  return (specifier) => {
    const name = specifier.replace(/^node:/, '');
    return (modules[name] ??= bridged(name));
  };
}
