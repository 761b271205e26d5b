import type { Turn } from '../../capture/turn';

export const EDITORS = /^(?:Edit|MultiEdit|Write|NotebookEdit)$/;

/** In the order in which they are listed. What a shell command did to a file that it names is not known. */
export const TOUCHES = ['changed', 'named', 'read'] as const;
export type Touch = (typeof TOUCHES)[number];

export const pathParts = (file: string): string[] =>
  file
    .normalize('NFC')
    .toLowerCase()
    .split(/[\\/]/)
    .filter((part) => part !== '' && part !== '.');

/** What a call did to files, and the parts of their paths. */
export function touchesOf({ call }: Turn): { touch: Touch; parts: string[] }[] {
  if (!call || call.failed) return [];
  const { tool, input, folder = '' } = call;
  if (EDITORS.test(tool) || tool === 'Read')
    return [{ touch: tool === 'Read' ? 'read' : 'changed', parts: pathParts(input) }];
  if (tool !== 'Bash' && tool !== 'PowerShell') return [];
  const files = input.split(/[\s'"`=<>|;&(),]+/).filter((word) => /\.[a-z]\w*$|[\\/]\w+$/i.test(word));
  return files.map((file) => ({ touch: 'named', parts: pathParts(`${folder}/${file}`) }));
}
