// On Windows a hook names one program, with no shell that could try another. fnm, Volta and nvm delete a Node when its
// terminal closes or its version is removed, so hooks run a copy. Node is a single file there.
import fs from 'node:fs';
import { writeAtomically } from '../machine/files';
import { statePath, type Machine } from '../machine/machine';
import { codeOf } from '../text/errors';

/** A Node in a folder that is named for one version, or for one terminal. */
const MANAGED = /(?:\d+\.\d+\.\d+|fnm_multishells).*\\node\.exe$/i;

/** The path by which hooks start this Node: its own, or that of the copy which `keepNode` makes. */
export const lastingNodePath = (machine: Machine, nodePath: string): string =>
  MANAGED.test(nodePath) ? statePath(machine, 'node', 'node.exe') : nodePath;

export function keepNode(machine: Machine, nodePath: string): void {
  const copy = lastingNodePath(machine, nodePath);
  if (copy === nodePath) return;
  const earlier = fs.statSync(copy, { throwIfNoEntry: false });
  if (earlier?.size === fs.statSync(nodePath).size) return;
  try {
    writeAtomically(copy, fs.readFileSync(nodePath));
  } catch (error) {
    // An open session is running the earlier copy, which therefore still works.
    if (!earlier || codeOf(error) !== 'file-in-use') throw error;
  }
}
