import fs from 'node:fs';
import path from 'node:path';
import esbuild from 'esbuild';

const shared = {
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  minify: true,
  charset: 'utf8',
  mainFields: ['module', 'main'],
  // `import()` would start Node's ES module loader, which costs a fifth of a process start.
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
};

const builds = new Map();

/** Builds `dist/<name>.cjs` once. A lazy import that `splits` accepts becomes a sibling file, parsed only when used. */
function bundle(name, entry, splits = () => true) {
  const sibling = (siblingName, file) => {
    bundle(siblingName, file);
    return { path: `./${siblingName}.cjs`, external: true };
  };
  const setup = (build) => {
    build.onResolve({ filter: /^yaml$/ }, ({ kind }) => (kind === 'entry-point' ? null : sibling('yaml', 'yaml')));
    build.onResolve({ filter: /^\./ }, (request) => {
      if (request.kind !== 'dynamic-import' || request.importer.includes('node_modules')) return null;
      const file = path.relative('.', path.resolve(request.resolveDir, request.path)).replaceAll('\\', '/');
      return splits(file) ? sibling(file.replace(/^src\//, '').replaceAll('/', '-'), `${file}.ts`) : null;
    });
  };
  if (builds.has(name)) return;
  const plugins = [{ name: 'siblings', setup }];
  builds.set(name, esbuild.build({ ...shared, entryPoints: [entry], outfile: `dist/${name}.cjs`, plugins }));
}

/** Lets the plugin write the files of `dist/` without downloading them. */
const companion = {
  name: 'companion',
  setup(build) {
    const files = fs
      .readdirSync('dist', { recursive: true })
      .filter((name) => fs.statSync(`dist/${name}`).isFile())
      .map((name) => [name.replaceAll('\\', '/'), fs.readFileSync(`dist/${name}`, 'utf8')]);
    build.onResolve({ filter: /^casebook:companion$/ }, () => ({ path: 'companion', namespace: 'casebook' }));
    build.onLoad({ filter: /./, namespace: 'casebook' }, () => ({
      contents: `export default ${JSON.stringify(Object.fromEntries(files))}`,
    }));
  },
};

fs.rmSync('dist', { recursive: true, force: true });
// With these files beside the bundles, `dist/` is a Claude Code plugin.
fs.cpSync('hook/plugin', 'dist', { recursive: true });
const { name, version, description, license } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const author = { name: JSON.parse(fs.readFileSync('manifest.json', 'utf8')).author };
fs.mkdirSync('dist/.claude-plugin');
fs.writeFileSync('dist/.claude-plugin/plugin.json', JSON.stringify({ name, version, description, author, license }));

bundle('hook', 'hook/main.ts');
bundle('casebook', 'src/cli/main.ts', (file) => file.startsWith('hook/'));
// A Map's iterator also visits the siblings that are added while it runs.
for (const build of builds.values()) await build;

await esbuild.build({
  ...shared,
  entryPoints: ['src/main.ts'],
  outfile: 'main.js',
  external: ['obsidian', 'electron'],
  plugins: [companion],
});
