import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import esbuild from 'esbuild';

/** These run in a new process on every event or prompt, so each is a small file. All the rest is in `core.cjs`. */
const HOT = [
  'hook/start-event',
  'hook/recall-events',
  'src/recall/session/start',
  'src/recall/session/repeats',
  'src/setup/start-command',
];
/** These would double the core, which most commands read without needing them. */
const LIBRARIES = { 'mcp-sdk': /^@modelcontextprotocol\//, 'anthropic-sdk': /^@anthropic-ai\// };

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

const bundleName = (module) => module.replace(/^src\//, '').replaceAll('/', '-');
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
    external: ['obsidian', 'electron'],
    banner: { js: '"use strict";' },
    define: { BUILD_ID: JSON.stringify(BUILD_ID) },
    plugins: [...plugins, directBuiltins],
    logLevel: 'warning',
    write: false,
  });
  return asAscii(outputFiles[0].text);
}

const ship = (name, code, mode) => fs.writeFileSync(`dist/${name}.cjs`, code, { mode });

const sibling = (name) => `require('./${name}.cjs')`;

/** Builds the hook and its hot files, and returns the modules that they load from the core. */
async function buildHook() {
  const fromCore = new Set();
  const markLazy = plugin((build) =>
    build.onResolve({ filter: /^\./ }, ({ kind, namespace, resolveDir, path: imported }) => {
      if (namespace === 'lazy') return { path: imported, external: true };
      const module = path.relative('.', path.resolve(resolveDir, imported)).replaceAll('\\', '/');
      return kind === 'dynamic-import' ? { path: module, namespace: 'lazy' } : null;
    }),
  );
  const loadLazy = plugin((build) =>
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path: module }) => {
      if (!HOT.includes(module)) fromCore.add(module);
      const loaded = HOT.includes(module) ? sibling(bundleName(module)) : `${sibling('core')}['${module}']()`;
      return { contents: `module.exports = ${loaded}` };
    }),
  );
  ship('hook', await bundle(`import './hook/main'`, [markLazy, loadLazy]));
  for (const module of HOT) ship(bundleName(module), await bundle(`export * from './${module}'`, [markLazy, loadLazy]));
  return [...fromCore].sort();
}

/** The core exports a function for each of `modules`, and runs no code of one before that is called. */
async function buildCore(modules) {
  const imported = Object.fromEntries(Object.keys(LIBRARIES).map((name) => [name, new Set()]));
  const leaveLibraries = plugin((build) => {
    for (const [name, filter] of Object.entries(LIBRARIES)) {
      build.onResolve({ filter }, ({ path: id, importer }) => {
        // Only the names in use are exported, so that the rest of the library is left out.
        const [names] = new RegExp(`{[^{}]*} from '${id}';`).exec(fs.readFileSync(importer, 'utf8'));
        imported[name].add(`export ${names}`);
        return { path: `./${name}.cjs`, external: true };
      });
    }
  });
  const table = modules.map((module) => `'${module}': () => require('./${module}')`);
  ship('core', await bundle(`module.exports = { ${table.join(', ')} }`, [leaveLibraries]));
  for (const [name, lines] of Object.entries(imported)) ship(name, await bundle([...lines].sort().join('')));
}

async function buildForNode() {
  await buildCore(['src/cli/main', 'hook/server', ...(await buildHook())]);
  ship('casebook', `#!/usr/bin/env node\nrequire('./core.cjs')['src/cli/main']();\n`, 0o755);
  ship('hook-server', `require('./core.cjs')['hook/server']();\n`);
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

/** `main.js` carries the files of `dist/` as text, so that the plugin can install them without a download. */
async function buildObsidianPlugin() {
  const files = filesIn('dist').map((file) => [file.slice('dist/'.length), fs.readFileSync(file, 'utf8')]);
  const claudePlugin = () => `export default ${JSON.stringify(Object.fromEntries(files))}`;
  const plugins = [virtual('claude-plugin', /^casebook:claude-plugin$/, claudePlugin)];
  fs.writeFileSync('main.js', await bundle(`export { default } from './src/main'`, plugins));
}

fs.rmSync('dist', { recursive: true, force: true });
copyClaudePlugin();
await buildForNode();
await buildObsidianPlugin();
