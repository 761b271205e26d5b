// Apart from the other guard code, so that a hook loads the YAML library only when it writes a note.
import type { Machine } from '../../machine/machine';
import { withProperties } from '../../vault/frontmatter';
import { openWritableVaultFolder } from '../../vault/writer';
import type { IndexedLesson } from '../note-index';

export const markForCheck = (machine: Machine, { path }: IndexedLesson): Promise<void> =>
  openWritableVaultFolder(machine).writer.update(path, (text) => text && withProperties(text, { needs_check: true }));
