import path from 'node:path';

export interface FileEdit {
  file: string;
  isNew: boolean;
  before: string;
  after: string;
}

/** The rollout may be from another system, so `path.resolve` will not do. */
export const resolveIn = (folder: string, file: string): string =>
  path.win32.isAbsolute(file) || !folder
    ? file
    : (folder.startsWith('/') ? path.posix : path.win32).join(folder, file).replace(/(?<=.)[\\/]$/, '');

/** The first hunk stands for the edit. */
export function editOf(file: string, diff: string, isNew: boolean): FileEdit {
  const lines = (diff.split(/^@@.*\n/m).find((hunk) => /^[+-]/m.test(hunk)) ?? '').split('\n');
  const side = (sign: string): string => lines.flatMap((line) => (line[0] === sign ? line.slice(1) : [])).join('\n');
  return { file, isNew, before: isNew ? '' : side('-'), after: isNew ? '' : side('+') };
}

/** The files of an `apply_patch` text. */
export function editsIn(patch: string, folder: string): FileEdit[] {
  const [, ...parts] = patch.split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m);
  return parts.map((part) => {
    const [heading = '', file = ''] = /^\w+ File: (.*)\r?\n?/.exec(part) ?? [];
    return editOf(resolveIn(folder, file.trim()), part.slice(heading.length), heading.startsWith('Add'));
  });
}
