import { clip, oneLine } from '../../text/shorten';
import { addTo, byFrequency, groupBy } from '../../text/tally';
import { countProjects, projectsToShare } from '../suggestion';
import { withoutAcknowledgement } from './intent';
import { TERM_BY_TYPO } from './lexicon';
import type { Request } from './paraphrases';

const PHRASE_CHARACTERS = 60;
const PHRASES = 4;

/** How a group of paraphrases is put in words. */
export interface Wording {
  terms: string[];
  /** The commonest form, without the lines that were pasted below it only once. */
  request: string;
  phrases: string[];
}

const linesOf = (prompt: string): string[] => prompt.trim().split('\n');
const patternOf = (line: string): string => line.replace(/\d+/g, '0').trim();

/** The words of a request, and also its paths and addresses, which its terms leave out. */
const partsOf = ({ terms, prompt }: Request): string[] => [
  ...terms,
  ...(linesOf(prompt)[0] ?? '').split(/\s+/).filter((word) => /[\\/]/.test(word)),
];

/** Undefined for a request that spans projects, if each of its forms holds something that is one project's own. */
export function wordingOf(requests: Request[]): Wording | undefined {
  const projects = projectsToShare(requests);
  const uses = new Map<string, Request[]>();
  for (const request of requests) for (const part of partsOf(request)) addTo(uses, part, request);
  const shared = new Set([...uses].flatMap(([part, some]) => (countProjects(some) >= projects ? part : [])));
  const typical = requests.filter((request) => partsOf(request).every((part) => shared.has(part)));

  const byForm = groupBy(typical, ({ prompt }) => withoutAcknowledgement(prompt));
  const all = byFrequency([...byForm].flatMap(([form, some]) => some.map(() => form)));
  const correct = all.filter((form) => !TERM_BY_TYPO.has(form));
  const forms = correct.length > 0 ? correct : all;
  const [usual = ''] = forms;
  const terms = byForm.get(usual)?.[0]?.terms;
  if (!terms) return undefined;

  const withLine = new Map<string, Request[]>();
  for (const one of requests)
    for (const line of new Set(linesOf(one.prompt).map(patternOf))) addTo(withLine, line, one);
  const isUsual = (line: string): boolean => {
    const some = withLine.get(patternOf(line)) ?? [];
    return some.length > requests.length / 2 && countProjects(some) >= projects;
  };
  const request = linesOf(usual).filter((line, at) => at === 0 || isUsual(line));
  const phrases = new Set(forms.map((form) => clip(oneLine(linesOf(form)[0] ?? ''), PHRASE_CHARACTERS)));
  return { terms, request: request.join('\n').trim(), phrases: [...phrases].slice(0, PHRASES) };
}
