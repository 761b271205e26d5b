// Run by `npm version`, which has just changed package.json and will commit all three files.
import fs from 'node:fs';

const read = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const write = (file, value) => fs.writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);

const { version } = read('package.json');
const manifest = read('manifest.json');
write('manifest.json', { ...manifest, version });
write('versions.json', { ...read('versions.json'), [version]: manifest.minAppVersion });
