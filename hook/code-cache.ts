// The build loads each bundle through here. Compiling one anew would cost up to a whole process start.
import fs from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';
import { namesIn, writeAtomically } from '../src/machine/files';
import { homeOf } from '../src/machine/machine';

type Require = (name: string) => unknown;
type Wrapped = (module: { exports: unknown; path: string }, require: Require) => void;

/** The build ends each bundle with this many characters of its hash. V8 itself checks only the length of a source. */
const HASH_LENGTH = 16;
/** The hook and the command line may be of two releases, or run by two Nodes. */
const CACHES_KEPT = 2;

/** A cache only saves time, so a disk that refuses one must stop nothing. */
function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** V8 crashes on damage past the header. Comparing two copies finds it faster than any checksum that is at hand here. */
function store(cache: string, script: Script): void {
  const folder = path.dirname(cache);
  if (namesIn(folder).length >= CACHES_KEPT) fs.rmSync(folder, { recursive: true, force: true });
  const data = script.createCachedData();
  writeAtomically(cache, Buffer.concat([data, data]));
}

function retrieve(cache: string): Buffer | undefined {
  const copies = fs.readFileSync(cache);
  const data = copies.subarray(0, copies.length / 2);
  return data.length > 0 && data.equals(copies.subarray(data.length)) ? data : undefined;
}

/** V8 compiles a function when it is first called, so a cache would otherwise serve only the paths of its first run. */
function compileWhole(source: string, filename: string, require: Require): Script {
  const v8 = require('node:v8') as typeof import('node:v8');
  v8.setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename });
  v8.setFlagsFromString('--lazy');
  return script;
}

/**
 * Like `require`, for a bundle beside this one, with V8's compiled form of it kept under `~/.casebook`. A large bundle
 * is given a `job`, and has a cache for each that holds only the functions which that job called.
 */
export function requireCached(name: string, require: Require, job?: string): unknown {
  const filename = path.join(__dirname, `${name}.cjs`);
  const text = fs.readFileSync(filename, 'utf8');
  const source = `(function (module, require) {${text}\n})`;
  const home = homeOf(process.env);
  const cache = path.join(home, 'compiled', job ?? name, `${process.version}-${text.slice(-HASH_LENGTH)}`);
  const cachedData = quietly(() => retrieve(cache));
  const script =
    cachedData || job ? new Script(source, { filename, cachedData }) : compileWhole(source, filename, require);

  if (script.cachedDataRejected) quietly(() => fs.rmSync(cache));
  // Nothing is written on a machine that has not been connected.
  else if (!cachedData && fs.existsSync(home)) process.once('exit', () => quietly(() => store(cache, script)));
  const module = { exports: {}, path: __dirname };
  (script.runInThisContext() as Wrapped)(module, require);
  return module.exports;
}
