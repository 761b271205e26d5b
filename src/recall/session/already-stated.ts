// Whether a session has a lesson without Casebook: from Claude Code's own memory, or from the team's shared file.
import { builtInMemory } from '../../agents/claude-code/built-in-memory';
import { sharedText } from '../../agents/claude-code/project-instructions';
import { projectInstructions } from '../../agents/codex/project-instructions';
import type { Agent } from '../../machine/agents';
import type { Machine } from '../../machine/machine';
import { sentencesOf } from '../../text/sentences';
import type { IndexedLesson } from '../note-index';
import type { Place } from '../place';
import { wordsOf } from '../tokens';
import { isNegation } from '../word-lists';

const LINK_TARGET = /\]\([^()\n]{1,200}\)/g;
const NEXT_PASSAGE = /\n(?=[ \t]*(?:[-*#]|\r?\n))/;
/** A fix of fewer words, such as "use spaces", could be said of anything. */
const SHORT_FIX = 4;

/** The texts that an agent loads by itself. At the start, those that it is only told of count too. */
const LOADED_BY: Record<Agent, (machine: Machine, place: Place, isStart: boolean) => string[]> = {
  'claude-code': (machine, place, isStart) => [...builtInMemory(machine, place, isStart), ...sharedText(place.root)],
  codex: (_, { root }) => projectInstructions(root),
};

/** A link's target is no part of what a line says. */
const keyWords = (text: string): string[] =>
  wordsOf(text.replace(LINK_TARGET, ']')).flatMap(({ stem, isStop }) => (!isStop || isNegation(stem) ? stem : []));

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

/** Tells whether such a text states a lesson's fix. Undefined if the session has none. */
export function alreadyStated(
  machine: Machine,
  place: Place,
  isStart: boolean,
): ((lesson: IndexedLesson) => boolean) | undefined {
  const texts = place.agent ? LOADED_BY[place.agent](machine, place, isStart) : [];
  if (texts.length === 0) return undefined;
  const passages = texts.flatMap((text) => text.split(NEXT_PASSAGE).map(keyWords));
  return ({ summary: { heading, fix } }) => {
    const stated = keyWords(fix).length < SHORT_FIX ? [`${heading} ${fix}`] : sentencesOf(fix);
    const wanted = stated.map(keyWords).filter((words) => words.length > 0);
    return wanted.length > 0 && wanted.every((words) => passages.some((passage) => says(passage, words)));
  };
}
