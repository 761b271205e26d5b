// claude-distill's knowledge.md and gotchas.md: a heading for each entry, then `**Label**: text`, in English or Korean.
import { parseDate } from '../formats/date';
import { parseTags } from '../formats/markdown';
import { sectionsOf, sectionText } from '../formats/markup';
import type { Memory } from './memory';

const LABELS = {
  category: ['category', '카테고리'],
  confidence: ['confidence', '신뢰도'],
  date: ['date', '날짜'],
  source: ['source', '출처'],
  tags: ['tags', '태그'],
  context: ['context', '상황'],
  symptom: ['symptom', '증상'],
  insight: ['insight', '인사이트'],
  trap: ['trap', '함정'],
  basis: ['basis', 'cause', '근거', '원인'],
  application: ['application', 'workaround', '적용', '우회', '해결'],
};
type Fields = Partial<Record<keyof typeof LABELS, string>>;

const FIELD_OF = new Map(Object.entries(LABELS).flatMap(([field, labels]) => labels.map((label) => [label, field])));
const LABEL = new RegExp(String.raw`(?:^(?:[-*] )?|· )\*\*(${[...FIELD_OF.keys()].join('|')})(?:\*\*:|:\*\*)`, 'im');
const GOTCHA_FILE = /^# (?:Gotchas|사고 보고서)/im;
const FILE_NAME = /^(?:knowledge|gotchas)(?:[._-](?:ko|en)| ?\(?\d+\)?)?$/i;

/** By its name it takes two labels, because anyone's own knowledge.md may have one. */
export const isClaudeDistill = (body: string, name: string): boolean =>
  /^> .{0,80}\[claude-distill\]/m.test(body) ||
  /^\*\*(?:Category|카테고리)\*\*:.{1,80}\*\*(?:Confidence|신뢰도)\*\*:/im.test(body) ||
  (FILE_NAME.test(name) && LABEL.test(body.replace(LABEL, '')));

function fieldsOf(entry: string): Fields & { unlabelled: string } {
  const [unlabelled = '', ...pairs] = entry.split(LABEL);
  const fields: Record<string, string> = {};
  for (let index = 0; index < pairs.length; index += 2) {
    const field = FIELD_OF.get(pairs[index]?.toLowerCase() ?? '') ?? '';
    fields[field] = paragraphs(fields[field], pairs[index + 1]);
  }
  return { ...fields, unlabelled };
}

function paragraphs(...texts: (string | undefined)[]): string {
  return texts.flatMap((text) => text?.trim() || []).join('\n\n');
}

function memoryOf(heading: string, entry: string, inGotchas: boolean): Memory {
  const { unlabelled, context, symptom, insight, trap, basis, application, ...about } = fieldsOf(entry);
  const isGotcha = inGotchas || Boolean(symptom ?? trap);
  const sections = isGotcha
    ? {
        symptom: paragraphs(symptom, context),
        trap: paragraphs(unlabelled, trap, insight),
        cause: basis,
        workaround: application,
      }
    : { fact: paragraphs(unlabelled, insight), why: paragraphs(context, basis), how: application };
  return {
    kind: isGotcha ? 'gotcha' : 'knowledge',
    title: heading.replace(/^(?:⚠\ufe0f?|🧠)\s*/u, ''),
    sections,
    scope: 'global',
    date: parseDate(about.date),
    category: about.category?.replaceAll('`', ''),
    doubtful: /^(?:medium|low)/i.test(about.confidence ?? ''),
    topics: parseTags(about.tags?.replace(/[`·]/g, ' ')),
  };
}

export function readClaudeDistill(body: string, name: string): Memory[] {
  const inGotchas = GOTCHA_FILE.test(body) || /^gotchas/i.test(name);
  return sectionsOf(body, /^#{2,3} +(\S.*)/).flatMap(({ opening, lines }) => {
    const entry = sectionText(lines);
    return opening?.[1] && entry ? [memoryOf(opening[1].trim(), entry, inGotchas)] : [];
  });
}
