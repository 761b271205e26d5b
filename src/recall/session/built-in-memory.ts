// What Claude Code's own memory gives a session: the start of MEMORY.md, which links to a file for each memory.
import path from 'node:path';
import { readJson, readText } from '../../machine/files';
import { expandHome, type Machine } from '../../machine/machine';
import type { IndexedLesson } from '../note-index';
import type { Place } from '../place';
import { wordsOf } from '../tokens';

const LOADED = { lines: 200, characters: 25_000 };
const LINKED_FILE = /\]\(([^()/\\\n]{1,200}\.md)\)/g;
/** Leaving one of these out turns a sentence into its opposite. */
const NEGATION = /^(?:not?|never|nor|t|cannot|without|avoid|instead|안|못|않.*|없.*|말고|금지)$/;

interface Settings {
  autoMemoryEnabled?: boolean;
  autoMemoryDirectory?: string;
}

function memoryFolder(machine: Machine, { root, mainRoot = root }: Place): string | undefined {
  const { claudeDir, env } = machine;
  const [user, ...local] = [
    path.join(claudeDir, 'settings.json'),
    ...['settings.json', 'settings.local.json'].map((name) => path.join(root, '.claude', name)),
  ].map((file) => readJson<Settings | null>(file));
  const isOn = [user, ...local].reduce((before, settings) => settings?.autoMemoryEnabled ?? before, true);
  if (!isOn || /^(?:1|true|yes|on)$/i.test(env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? '')) return undefined;
  const moved = user?.autoMemoryDirectory;
  if (typeof moved === 'string') return expandHome(machine, moved);
  return path.join(claudeDir, 'projects', mainRoot.replace(/[^a-zA-Z0-9]/g, '-'), 'memory');
}

/** A link's target is no part of what a line says. */
const keyWords = (text: string): string[] =>
  wordsOf(text.replace(LINKED_FILE, ']')).flatMap(({ stem, isStop }) => (!isStop || NEGATION.test(stem) ? stem : []));

/** Whether `passage` has all of `words` in order, and denies nothing more just before or among them. */
function says(passage: string[], words: string[]): boolean {
  return passage.some((_, start) => {
    if (passage[start] !== words[0] || NEGATION.test(passage[start - 1] ?? '')) return false;
    let found = 0;
    for (const word of passage.slice(start)) {
      if (word === words[found]) found++;
      else if (NEGATION.test(word)) return false;
      if (found === words.length) return true;
    }
    return false;
  });
}

/**
 * Tells whether the built-in memory states a lesson's fix. With `withLinked`, the files that it lists count too, which
 * Claude has been told of and can open. Undefined if the session has no such memory.
 */
export function builtInMemory(
  machine: Machine,
  place: Place,
  withLinked: boolean,
): ((lesson: IndexedLesson) => boolean) | undefined {
  const folder = memoryFolder(machine, place);
  const whole = folder && readText(path.join(folder, 'MEMORY.md'));
  if (!folder || !whole) return undefined;
  const index = whole.slice(0, LOADED.characters).split('\n', LOADED.lines).join('\n');
  const linked = withLinked ? [...index.matchAll(LINKED_FILE)].map(([, name = '']) => path.join(folder, name)) : [];
  const passages = [
    ...index.split(/\n(?=\s*(?:[-*#]|\r?\n))/),
    ...linked.flatMap((file) => readText(file)?.slice(0, LOADED.characters) ?? []),
  ].map(keyWords);
  return ({ summary: { heading, fix } }) => {
    const words = keyWords(fix || heading);
    // A fix as short as "use spaces" could be said of anything.
    const wanted = words.length < 4 && fix ? keyWords(`${heading} ${fix}`) : words;
    return wanted.length > 0 && passages.some((passage) => says(passage, wanted));
  };
}
