// npm run demo [-- --requests DIR]
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { openNoteStore } from '../src/notes/note-store';
import { installPlugin } from '../src/setup/obsidian-plugin';
import { counted } from '../src/text/shorten';
import { CHECKOUT, openSandbox } from '../test/support/sandbox';
import { buildDemoVault } from './build';

const VAULT = path.join(CHECKOUT, 'demo-vault');
const { values: options } = parseArgs({ options: { requests: { type: 'string' } } });

function describe({ status, kind, title, project = 'every project', seen }) {
  return `  ${status.padEnd(10)} ${kind.padEnd(9)} ${title} [${project}${seen > 1 ? `, met ${seen} times` : ''}]`;
}

const box = await openSandbox();
try {
  console.log('The real pipeline, on sessions written for this demo. No model is called: its replies are recorded.\n');
  const outcomes = await buildDemoVault(box, options);
  const { lessons } = await openNoteStore(box.vaultFolder());
  console.log(lessons.map(describe).sort().join('\n'));

  // Only Casebook's own folder is replaced, so that Obsidian's settings for this vault last from one run to the next.
  fs.rmSync(path.join(VAULT, 'Casebook'), { recursive: true, force: true });
  fs.cpSync(box.folder, path.join(VAULT, 'Casebook'), { recursive: true });
  installPlugin(CHECKOUT, VAULT);
  console.log(`\n${counted(outcomes.length, 'session')} gave ${counted(lessons.length, 'lesson')}.`);
  console.log(`In Obsidian, choose "Open folder as vault", pick ${VAULT}, and open the graph view.`);
  console.log('Casebook is installed there: turn it on under Settings, Community plugins.');
} finally {
  box.close();
}
