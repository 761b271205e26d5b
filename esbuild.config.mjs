import fs from 'node:fs';
import path from 'node:path';
import esbuild from 'esbuild';

// CommonJS throughout: Node's ES module loader, which `import()` also starts, costs a fifth of a process start.
const output = { target: 'node20', minify: true, charset: 'utf8', logLevel: 'warning' };
const commonJs = { ...output, format: 'cjs', platform: 'node', supported: { 'dynamic-import': false } };
const bundling = { bundle: true, mainFields: ['module', 'main'] };

/** These run in a new process on every event or prompt, so each is one file that needs no other. */
const HOT = {
  hook: 'hook/main.ts',
  'hook-start-event': 'hook/start-event.ts',
  'hook-recall-events': 'hook/recall-events.ts',
  'recall-session-repeats': 'src/recall/session/repeats.ts',
};

/** A plugin that answers the imports matching `filter` with the code that `contents` gives for them. */
const virtual = (name, filter, contents) => ({
  name,
  setup(build) {
    build.onResolve({ filter }, (request) =>
      request.namespace === name ? null : { path: request.path, namespace: name },
    );
    build.onLoad({ filter: /./, namespace: name }, (request) => ({
      contents: contents(request.path),
      resolveDir: '.',
    }));
  },
});

/** Builds the hot files, and returns the modules that they load lazily. */
async function buildHot() {
  const lazy = {};
  const leaveLazyImports = (build) =>
    build.onResolve({ filter: /^\./ }, ({ kind, resolveDir, path: imported }) => {
      if (kind !== 'dynamic-import') return null;
      const file = path.relative('.', path.resolve(resolveDir, imported)).replaceAll('\\', '/');
      const name = file.replace(/^src\//, '').replaceAll('/', '-');
      if (name in HOT) return build.resolve(`cached:${name}`, { kind });
      lazy[name] = `${file}.ts`;
      return { path: `./${name}.cjs`, external: true };
    });
  const cached = (id) =>
    `module.exports = require('./hook/code-cache').requireCached('${id.slice('cached:'.length)}', globalRequire)`;
  await esbuild.build({
    ...commonJs,
    ...bundling,
    entryPoints: HOT,
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    banner: { js: 'const globalRequire = require;' },
    plugins: [
      { name: 'lazy', setup: leaveLazyImports },
      virtual('cached', /^cached:/, cached),
      // esbuild would copy every property of these for each module that imports them, and some load more of Node.
      virtual('direct', /^node:(fs|path|os)$/, (id) => `export default require('${id}')`),
    ],
  });
  return lazy;
}

/** Everything else shares its code in chunks. esbuild splits only ES modules, so each chunk is converted afterwards. */
async function buildShared(entryPoints) {
  const { outputFiles } = await esbuild.build({
    ...output,
    ...bundling,
    entryPoints,
    format: 'esm',
    platform: 'node',
    splitting: true,
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    write: false,
  });
  // The conversion exports through getters, which would slow every call from one chunk to another.
  const footer = 'module.exports = { __esModule: true, ...module.exports };';
  const convert = async (file) =>
    fs.writeFileSync(file.path, (await esbuild.transform(file.text, { ...commonJs, footer })).code);
  await Promise.all(outputFiles.map(convert));
  fs.chmodSync('dist/casebook.cjs', 0o755);
}

/** With these files beside the bundles, `dist/` is a Claude Code plugin. */
function copyClaudePlugin() {
  const read = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
  const { name, version, description, license } = read('package.json');
  const manifest = { name, version, description, license, author: { name: read('manifest.json').author } };
  fs.cpSync('hook/plugin', 'dist', { recursive: true });
  fs.mkdirSync('dist/.claude-plugin');
  fs.writeFileSync('dist/.claude-plugin/plugin.json', JSON.stringify(manifest));
}

/** `main.js` carries the files of `dist/` as text, so that the plugin can install them without a download. */
async function buildObsidianPlugin() {
  const files = fs
    .readdirSync('dist', { recursive: true })
    .filter((name) => fs.statSync(`dist/${name}`).isFile())
    .sort()
    .map((name) => [name.replaceAll('\\', '/'), fs.readFileSync(`dist/${name}`, 'utf8')]);
  const companion = () => `export default ${JSON.stringify(Object.fromEntries(files))}`;
  await esbuild.build({
    ...commonJs,
    ...bundling,
    entryPoints: ['src/main.ts'],
    outfile: 'main.js',
    external: ['obsidian', 'electron'],
    plugins: [virtual('companion', /^casebook:companion$/, companion)],
  });
}

fs.rmSync('dist', { recursive: true, force: true });
copyClaudePlugin();
await buildShared({ casebook: 'src/cli/main.ts', 'hook-server': 'hook/server.ts', ...(await buildHot()) });
await buildObsidianPlugin();
