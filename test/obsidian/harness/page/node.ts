// Node's built-in modules as the plugin sees them. What is pure runs in the page, and the rest over the bridge.
import path from 'path-browserify';
import { host } from '../bridge/client';
import { readingAhead } from './read-ahead';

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

  const modules = { path: { ...path, posix: path }, timers, 'timers/promises': timerPromises, buffer: { Buffer } };
  const fs = { readSync, ...readingAhead() };
  // As an event, a large file would cost the page time that cannot be told from the plugin's own.
  const promises = bridged('fs/promises', { readFile: async (...args) => fs.readFileSync(...args) });
  const local = { crypto: { createHash }, fs: { ...fs, promises } };
  return (specifier) => {
    const name = specifier.replace(/^node:/, '');
    return (modules[name] ??= bridged(name, local[name]));
  };
}
