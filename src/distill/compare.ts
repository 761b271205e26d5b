import * as z from 'zod/mini';
import type { Model } from '../models/model';
import type { Lesson } from '../notes/lesson';
import { RELATIONS } from './candidate';
import { fitting } from './extract';
import type { Known } from './known';
import { gistOf, hasSameTitle } from './likeness';
import { COMPARE_SYSTEM, knownId, knownLine, lessonLine } from './prompts';
import { askFor, choice, optionalList, text } from './schema';
import type { Verified } from './verify';

const NOTES_A_FINDING = 3;

const COMPARE_REPLY = z.object({
  matches: optionalList(z.object({ new: text('N…'), note: text('K…'), relation: choice(RELATIONS) })),
});

/** Of the nearest notes of any status, those that the extractor did not see. One rule may be put in few common words. */
async function unseenNear(finding: Verified, known: Known): Promise<Lesson[]> {
  const gist = gistOf(finding);
  const relatives = (await known.relativesOf(gist)).filter((lesson) => known.applies(lesson));
  if (relatives.some((lesson) => lesson.status !== 'superseded' && hasSameTitle(gist, lesson))) return [];
  // A superseded note is compared through the note that replaced it.
  const standing = new Set(relatives.map((lesson) => known.successorOf(lesson) ?? lesson));
  return [...standing]
    .filter((lesson) => known.applies(lesson))
    .slice(0, NOTES_A_FINDING)
    .filter((lesson) => !finding.shown.some(({ id }) => id === lesson.id));
}

/** Asks the model about the findings that it took for new although such a note exists. */
export async function compareWithUnseen(findings: Verified[], known: Known, model: Model): Promise<Verified[]> {
  const questions: { id: string; finding: Verified; notes: Lesson[]; lines: string[] }[] = [];
  for (const finding of findings) {
    const notes = finding.match ? [] : await unseenNear(finding, known);
    const id = `N${questions.length + 1}`;
    const lines = [lessonLine(id, gistOf(finding)), ...notes.map(knownLine)];
    if (notes.length > 0) questions.push({ id, finding, notes, lines });
  }

  const matched = new Map<Verified, Verified>();
  const room = model.maxInputCharacters - COMPARE_SYSTEM.length;
  while (questions.length > 0) {
    const asked = questions.splice(0, fitting(questions, ({ lines }) => lines.join('\n'), room).length || 1);
    const prompt = [...new Set(asked.flatMap(({ lines }) => lines))].join('\n').slice(0, room);
    const { matches } = await askFor(model, COMPARE_REPLY, { stage: 'extract', system: COMPARE_SYSTEM, prompt });
    for (const { new: id, note, relation } of matches) {
      const finding = asked.find((question) => question.id === id)?.finding;
      const lesson = asked.flatMap(({ notes }) => notes).find((one) => knownId(one) === note);
      if (finding && lesson) matched.set(finding, { ...finding, match: { relation, lesson } });
    }
  }
  return findings.map((finding) => matched.get(finding) ?? finding);
}
