// What Claude Code's own memory gives a session: the start of MEMORY.md, which links to a file for each memory.
import path from 'node:path';
import { readJson, readText } from '../../machine/files';
import { expandHome, type Machine } from '../../machine/machine';
import { sentencesOf } from '../../text/sentences';
import type { IndexedLesson } from '../../recall/note-index';
import type { Place } from '../../recall/place';
import { wordsOf } from '../../recall/tokens';
import { isNegation } from '../../recall/word-lists';

const LOADED = { lines: 200, characters: 25_000 };
const LINKED_FILE = /\]\(([^()/\\\n]{1,200}\.md)\)/g;
const NEXT_PASSAGE = /\n(?=[ \t]*(?:[-*#]|\r?\n))/;
/** A fix of fewer words, such as "use spaces", could be said of anything. */
const SHORT_FIX = 4;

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
  wordsOf(text.replace(LINKED_FILE, ']')).flatMap(({ stem, isStop }) => (!isStop || isNegation(stem) ? stem : []));

/** Whether `passage` has all of `words` in order, and denies nothing more just before or among them. */
function says(passage: string[], words: string[]): boolean {
  return passage.some((_, start) => {
    if (passage[start] !== words[0] || isNegation(passage[start - 1] ?? '')) return false;
    let found = 0;
    for (const word of passage.slice(start)) {
      if (word === words[found]) found++;
      else if (isNegation(word)) return false;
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
  const texts = [index, ...linked.flatMap((file) => readText(file)?.slice(0, LOADED.characters) ?? [])];
  const passages = texts.flatMap((text) => text.split(NEXT_PASSAGE).map(keyWords));
  return ({ summary: { heading, fix } }) => {
    const stated = keyWords(fix).length < SHORT_FIX ? [`${heading} ${fix}`] : sentencesOf(fix);
    const wanted = stated.map(keyWords).filter((words) => words.length > 0);
    return wanted.length > 0 && wanted.every((words) => passages.some((passage) => says(passage, words)));
  };
}
