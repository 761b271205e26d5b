import { withoutPrivate } from '../capture/privacy/private';
import { withoutSliceWords, withSliceWords } from '../capture/slice/name';
import { parseBody } from '../notes/format/note-body';
import { isUnwritten } from '../notes/format/parse-scoped';
import { hasPrivateText } from '../notes/format/private-text';
import { mergeNote, parsed } from './merge-note';

/** One file's text when the machines last agreed, here, and on the remote. Undefined where it is absent. */
export interface Versions {
  base?: string;
  ours?: string;
  theirs?: string;
}

export interface Resolution {
  /** What the file holds afterwards; undefined if it goes to the trash. */
  text: string | undefined;
  /** Our version must first be kept beside it: as a conflict copy, or as another lesson that took the same name. */
  aside?: 'copy' | 'renumbered';
}

const isDerived = (path: string): boolean => /^(?:knowledge\.md$|gotchas\.md$|topics\/|projects\/)/.test(path);

/** A count or a link that Casebook changed by itself must not bring back a lesson that the user deleted. */
function saysMore(path: string, base: string | undefined, edited: string): boolean {
  const [before, after] = [base, edited].map(parsed).map((note) => note && parseBody(withoutPrivate(note.body)));
  return !path.startsWith('notes/') || !before || before.heading !== after?.heading || before.text !== after?.text;
}

function resolveTexts(path: string, { base: agreed, ours, theirs }: Versions): Resolution {
  // The remote never gets private text, so its lack there is no edit. Release 0.1 did push it.
  const base = agreed && theirs && !hasPrivateText(theirs) ? withoutPrivate(agreed) : agreed;
  if (ours && hasPrivateText(ours) && withoutPrivate(ours) === theirs) return { text: ours };
  if (path.startsWith('records/') && ours !== undefined) {
    const known = new Set(theirs?.split('\n'));
    const added = ours.split('\n').filter((line) => !known.has(line));
    return { text: theirs === undefined ? ours : [theirs, ...added].join('\n') };
  }
  if (ours === base || ours === theirs || (ours !== undefined && theirs && isUnwritten(ours))) return { text: theirs };
  if (ours === undefined || theirs === undefined) {
    const edited = ours ?? theirs ?? '';
    return { text: saysMore(path, base, edited) ? edited : undefined };
  }
  if (base === undefined) {
    const isOtherLesson = path.startsWith('notes/') && parsed(ours)?.properties.id !== parsed(theirs)?.properties.id;
    return { text: theirs, aside: isOtherLesson ? 'renumbered' : 'copy' };
  }
  // The refresh takes whatever the user typed out of a digest's or hub's copy, and then writes the file afresh.
  const merged = isDerived(path) ? undefined : mergeNote(base, ours, theirs);
  return merged === undefined ? { text: theirs, aside: 'copy' } : { text: merged };
}

/** The remote's links to slices may lack their words, which is no edit either. */
export function resolve(path: string, versions: Versions): Resolution {
  const [base, ours, theirs] = [versions.base, versions.ours, versions.theirs].map(
    (text) => text && withoutSliceWords(text),
  );
  const { text, aside } = resolveTexts(path, { base, ours, theirs });
  return { text: text && withSliceWords(text, [versions.theirs ?? '', versions.ours ?? '']), aside };
}
