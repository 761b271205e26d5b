// The build loads each hot file through here. Compiling it anew would add a third of a process start to every event.
import fs from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';
import { ifPresent, writeAtomically } from '../src/machine/files';
import { homeOf } from '../src/machine/machine';

type Load = (name: string) => unknown;
type Wrapped = (module: { exports: unknown }, require: Load, folder: string) => void;

function compile(source: string, filename: string, cache: string, load: Load): Script {
  const cachedData = ifPresent(() => fs.readFileSync(cache));
  if (cachedData) {
    const script = new Script(source, { filename, cachedData });
    if (script.cachedDataRejected) fs.rmSync(cache, { force: true });
    return script;
  }
  // V8 compiles a function when it is first called, and the cache has to serve other events than this one.
  const v8 = load('node:v8') as typeof import('node:v8');
  v8.setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename });
  v8.setFlagsFromString('--lazy');
  fs.rmSync(path.dirname(cache), { recursive: true, force: true });
  writeAtomically(cache, script.createCachedData());
  return script;
}

/** Like `require`, for a file beside this one, with V8's compiled form of it kept under `~/.casebook`. */
export function requireCached(name: string, load: Load): unknown {
  const file = path.join(__dirname, `${name}.cjs`);
  const source = `(function (module, require, __dirname) {${fs.readFileSync(file, 'utf8')}\n})`;
  // V8 itself checks only the length of the source.
  const version = `${process.version}-${fs.statSync(file).mtimeMs}`;
  let script: Script;
  try {
    script = compile(source, file, path.join(homeOf(process.env), 'compiled', name, version), load);
  } catch {
    // A disk that takes no cache must not stop recall.
    return load(file);
  }
  const module = { exports: {} };
  (script.runInThisContext() as Wrapped)(module, load, __dirname);
  return module.exports;
}
