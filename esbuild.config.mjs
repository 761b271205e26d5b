import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import esbuild from 'esbuild';

/** Somebody waits for these in a new process, so each group is a small file. All the rest is in `core.cjs`. */
const HOT = {
  'hook-start': ['hook/start-event'],
  'hook-recall': ['hook/recall-events'],
  'hook-capture': ['hook/capture-events'],
  'recall-start': ['src/recall/session/start'],
  'recall-repeats': ['src/recall/session/repeats'],
  'start-command': ['src/setup/start-command'],
  history: ['src/cli/commands/history'],
  lookup: ['search', 'get', 'related'].map((command) => `src/cli/commands/${command}`),
  status: ['src/cli/commands/status'],
};
/** Each is a file of its own, which is read when one of its names is first used. */
const LIBRARIES = {
  'mcp-sdk': /^@modelcontextprotocol\//,
  'anthropic-sdk': /^@anthropic-ai\//,
  commander: /^commander$/,
  yaml: /^yaml$/,
  unbash: /^unbash$/,
  fzstd: /^fzstd$/,
  toml: /^smol-toml$/,
  proxies: /^https?-proxy-agent$/,
  archives: /^(yauzl|tinyglobby)$/,
  crypto: /^node:crypto$/,
};
/** Modules of ours that a group seldom needs, and so loads as it does a library. */
const OUTPUTS = /\/(match-output|slice\/failure|(claude-code|codex)\/tool-calls|text\/sentences)$/;
const SECRETS = /\/text\/redact$/;
const TRANSCRIPTS = /\/transcript\/formats$/;
const SELDOM_USED = {
  'hook-recall': { outputs: OUTPUTS },
  lookup: { outputs: OUTPUTS },
  status: { secrets: SECRETS, transcripts: TRANSCRIPTS },
  history: {
    outputs: OUTPUTS,
    secrets: SECRETS,
    prompts: /\/match-prompt$/,
    transcripts: TRANSCRIPTS,
  },
};

/** Differs whenever the code or a library does. It is the version of every cache. */
function hashSources() {
  const hash = createHash('sha256');
  for (const file of ['package-lock.json', ...filesIn('src'), ...filesIn('hook')]) hash.update(fs.readFileSync(file));
  return hash.digest('hex').slice(0, 12);
}

const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
    .filter((file) => fs.statSync(file).isFile())
    .sort();

const BUILD_ID = hashSources();

const plugin = (setup) => ({ name: 'casebook', setup });

/** Answers the imports that match `filter` with the code that `contents` gives for them. Libraries' own are left alone. */
const virtual = (namespace, filter, contents) =>
  plugin((build) => {
    build.onResolve({ filter }, (request) => {
      const isOurs = request.namespace !== namespace && !path.relative('.', request.importer).includes('node_modules');
      return isOurs ? { path: request.path, namespace } : null;
    });
    build.onLoad({ filter: /./, namespace }, (request) => ({ contents: contents(request.path), resolveDir: '.' }));
  });

// esbuild would copy every property of these for each module that imports them, and some load more of Node.
const directBuiltins = virtual('direct', /^node:(fs|path|os)$/, (id) => `export default require('${id}')`);

// commander needs it only for subcommands that are programs, and it loads Node's streams and sockets.
const noSubprograms = plugin((build) => {
  build.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
    /[\\/]commander[\\/]/.test(importer) ? { path: 'unused', namespace: 'empty' } : null,
  );
  build.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
});

// The MCP SDK checks only answers to a server's own questions with it, and the one that it picks for Node is 130 kB.
const smallValidator = plugin((build) => {
  const contents = `export { default as process } from 'node:process';
    export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';`;
  build.onLoad({ filter: /[\\/]shimsNode\.mjs$/ }, () => ({ contents, resolveDir: '.' }));
});

/** One letter beyond ASCII doubles a source in memory and the time to read it. esbuild leaves those of patterns. */
const asAscii = (code) =>
  code.replace(/[\x80-\uffff]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);

async function bundle(contents, plugins = []) {
  const { outputFiles } = await esbuild.build({
    stdin: { contents, resolveDir: '.', loader: 'ts' },
    bundle: true,
    minify: true,
    platform: 'node',
    target: 'node20',
    // Node's ES module loader, which `import()` also starts, costs a fifth of a process start.
    format: 'cjs',
    // A raw template would keep the escapes of `asAscii`.
    supported: { 'dynamic-import': false, 'template-literal': false },
    mainFields: ['module', 'main'],
    // yaml's build for Node cannot be trimmed, and reads `process.env` for every token.
    // The ES build of tinyglobby needs `import.meta`, which a CommonJS bundle lacks.
    alias: { yaml: './node_modules/yaml/browser/index.js', tinyglobby: './node_modules/tinyglobby/dist/index.cjs' },
    external: ['obsidian', 'electron', 'casebook:claude-plugin'],
    banner: { js: '"use strict";' },
    define: { BUILD_ID: JSON.stringify(BUILD_ID) },
    plugins: [...plugins, directBuiltins, noSubprograms, smallValidator],
    logLevel: 'warning',
    write: false,
  });
  return asAscii(outputFiles[0].text);
}

const ship = (name, code, mode) => fs.writeFileSync(`dist/${name}.cjs`, code, { mode });

const sibling = (name) => `require('./${name}.cjs')`;

/** For each library's file, the statements that export what is in use, so that the rest of it is left out. */
const exported = {};

const moduleAt = (folder, imported) => path.relative('.', path.resolve(folder, imported)).replaceAll('\\', '/');

/** Replaces each import of a library with getters, which load its file. */
const leaveOut = (libraries) =>
  plugin((build) => {
    build.onResolve({ filter: /./ }, ({ path: imported, importer, namespace, resolveDir }) => {
      if (namespace === 'library') return { path: imported, external: true };
      const id = imported.startsWith('.') ? `./${moduleAt(resolveDir, imported)}` : imported;
      const library = Object.keys(libraries).find((name) => libraries[name].test(id));
      if (!library) return null;
      const imports = new RegExp(`{([^{}]*)} (?:from |= await import\\()'${imported}'`, 'g');
      const lists = [...fs.readFileSync(importer, 'utf8').matchAll(imports)].map(([, list]) => list);
      const names = lists.join().match(/(?<!type )\b\w+(?=\s*(,|$))/g);
      for (const name of names) (exported[library] ??= new Set()).add(`export { ${name} } from '${id}';`);
      return { path: [library, ...names].join(' '), namespace: 'library' };
    });
    build.onLoad({ filter: /./, namespace: 'library' }, ({ path: wanted }) => {
      const [library, ...names] = wanted.split(' ');
      const getters = names.map((name) => `get ${name}() { return (loaded ??= ${sibling(library)}).${name} }`);
      return { contents: `let loaded; module.exports = { ${getters.join(', ')} }` };
    });
  });

/** The modules that a small file or the Obsidian plugin loads from the core. */
const fromCore = new Set(['hook/server']);

/** Turns each `import()` of our own modules into a `require` of the file that holds it. */
const leaveLazyModules = plugin((build) => {
  build.onResolve({ filter: /^\./ }, ({ kind, namespace, resolveDir, path: imported }) => {
    if (namespace === 'lazy') return { path: imported, external: true };
    return kind === 'dynamic-import' ? { path: moduleAt(resolveDir, imported), namespace: 'lazy' } : null;
  });
  build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path: module }) => {
    const group = Object.keys(HOT).find((name) => HOT[name].includes(module));
    if (!group) fromCore.add(module);
    return { contents: `module.exports = ${sibling(group ?? 'core')}['${module}']()` };
  });
});

/** Turns the Obsidian plugin's imports of the core into a `require` of `core.cjs`. */
const leaveCore = plugin((build) => {
  build.onResolve({ filter: /^\./ }, ({ namespace, resolveDir, path: imported }) => {
    if (namespace === 'core') return { path: imported, external: true };
    const module = moduleAt(resolveDir, imported);
    return /^src\/(?!main$|obsidian\/)/.test(module) ? { path: module, namespace: 'core' } : null;
  });
  build.onLoad({ filter: /./, namespace: 'core' }, ({ path: module }) => {
    fromCore.add(module);
    return { contents: `module.exports = ${sibling('core')}['${module}']()` };
  });
});

/** A file of several modules exports a function for each. The core runs no code of one before that is called. */
async function buildForNode() {
  const small = (contents, seldom) => bundle(contents, [leaveOut({ ...LIBRARIES, ...seldom }), leaveLazyModules]);
  ship('hook', await small(`import './hook/main'`));
  ship('casebook', `#!/usr/bin/env node\n${await small(`import './src/cli/main'`)}`, 0o755);
  // An update replaces these files under a running server, so it reads all that it may need as it starts.
  const needed = ['yaml', 'unbash', 'fzstd', 'crypto'].map(sibling).join(';');
  ship('hook-server', `${needed};${sibling('core')}['hook/server']();\n`);
  for (const [group, modules] of Object.entries(HOT)) {
    const imports = modules.map((module, at) => `import * as module${at} from './${module}';`);
    const table = modules.map((module, at) => `'${module}': () => module${at}`);
    ship(group, await small(`${imports.join('')} module.exports = { ${table.join(', ')} }`, SELDOM_USED[group]));
  }
  const table = [...fromCore].sort().map((module) => `'${module}': () => require('./${module}')`);
  ship('core', await bundle(`module.exports = { ${table.join(', ')} }`, [leaveOut(LIBRARIES)]));
  for (const [library, lines] of Object.entries(exported)) ship(library, await bundle([...lines].sort().join('')));
}

/** With these files beside the bundles, `dist/` is a Claude Code plugin. */
function copyClaudePlugin() {
  const read = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
  const { name, version, description, license } = read('package.json');
  const manifest = { name, version, description, license, author: { name: read('manifest.json').author } };
  fs.cpSync('hook/plugin', 'dist', { recursive: true });
  fs.mkdirSync('dist/.claude-plugin');
  fs.writeFileSync('dist/.claude-plugin/plugin.json', JSON.stringify(manifest));
  fs.writeFileSync('dist/build-id', BUILD_ID);
}

/**
 * `main.js` carries the files of `dist/`, so that the plugin can install them without a download. Those that it also runs
 * are in it once, as functions, and are installed from those functions' own text. The others are plain strings.
 */
function writeMainJs(obsidianPlugin) {
  const isRun = (name) => name === 'core' || (name in LIBRARIES && !['mcp-sdk', 'commander'].includes(name));
  const files = filesIn('dist').map((file) => {
    const text = fs.readFileSync(file, 'utf8');
    const value = isRun(path.basename(file, '.cjs')) ? `function (module, require) {${text}}` : JSON.stringify(text);
    return `${JSON.stringify(file.slice('dist/'.length))}: ${value}`;
  });
  const code = `"use strict";
const files = {\n${files.join(',\n')}\n};
const loaded = {};
// Git on Windows may have changed the line ends of this file.
const bodyOf = (source) => source.slice(source.indexOf('{') + 1, -1).replaceAll('\\r\\n', '\\n');
const textOf = (file) => (typeof file === 'string' ? file : bodyOf(file.toString()));
function load(id) {
  if (id === 'casebook:claude-plugin')
    return (loaded[id] ??= Object.fromEntries(Object.entries(files).map(([name, file]) => [name, textOf(file)])));
  if (!id.startsWith('./')) return require(id);
  if (!loaded[id]) files[id.slice(2)]((loaded[id] = { exports: {} }), load);
  return loaded[id].exports;
}
(function (module, require) {${obsidianPlugin}})(module, load);
`;
  fs.writeFileSync('main.js', asAscii(code));
}

fs.rmSync('dist', { recursive: true, force: true });
copyClaudePlugin();
// First, because it adds to what the core and the libraries export.
const obsidianPlugin = await bundle(`export { default } from './src/main'`, [leaveOut(LIBRARIES), leaveCore]);
await buildForNode();
writeMainJs(obsidianPlugin);
