import fs from 'node:fs';
import path from 'node:path';
import { readText } from './files';

/** The line on which a shim of npm or pnpm starts its package's program, by itself or through Node. */
const START = /(?:^@?|("%_prog%"|\bnode) +)"%(?:~dp0|dp0%)\\?([^"%]*node_modules\\[^"%]+)" +%\*/im;
/** A file that sets other variables or calls other files is the user's own, and must run as it is. */
const OWN_STEP = /^\s*@?(?:set +(?!"?(?:dp0|_prog|PATHEXT|NODE_PATH)=)|call +(?!:))/im;

/**
 * The program, and its first argument, that a package manager's `.cmd` shim starts. Started through the shim it would
 * be the command interpreter's child, which Windows leaves running when this process is killed.
 */
export function behindShim(shim: string): string[] | undefined {
  const text = (path.isAbsolute(shim) && /\.cmd$/i.test(shim) && readText(shim)) || '';
  const [, node, relative] = START.exec(text) ?? [];
  if (!relative || OWN_STEP.test(text)) return undefined;
  const folder = path.dirname(shim);
  const target = path.join(folder, ...relative.split('\\'));
  if (!node) return [target];
  const nodeBeside = path.join(folder, 'node.exe');
  return [fs.existsSync(nodeBeside) ? nodeBeside : 'node.exe', target];
}
