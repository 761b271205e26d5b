import type { Turn } from '../../capture/turn';
import type { Touch } from './index-files';

export const EDITORS = /^(?:Edit|MultiEdit|Write|NotebookEdit)$/;

/** What a call did to the file that is its input. */
export function touchOf({ call }: Turn): Touch | undefined {
  if (!call || call.failed) return undefined;
  if (EDITORS.test(call.tool)) return 'changed';
  return call.tool === 'Read' ? 'read' : undefined;
}
