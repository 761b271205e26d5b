import { pacer } from '../../machine/pace';
import { addTo } from '../../text/tally';
import { poolOf, type Episode } from '../episodes';
import { intentOf, SAME_REQUEST, similarity, weightOf, type Intent } from './intent';

export interface Request extends Episode, Intent {
  prompt: string;
}

interface Paraphrases {
  /** Those of the commonest wording. */
  terms: string[];
  requests: Request[];
}

/** Keeps the cost linear when thousands of unrelated prompts share their rarest word. */
const GROUPS_TRIED_PER_TERM = 32;

/** Two similar requests must share one of these, so no other pair needs comparing. */
function rarestTerms(terms: string[], frequency: Map<string, number>): string[] {
  const sorted = terms.toSorted((a, b) => (frequency.get(a) ?? 0) - (frequency.get(b) ?? 0) || (a < b ? -1 : 1));
  const needed = weightOf(terms) * SAME_REQUEST;
  return sorted.filter((_, at) => weightOf(sorted.slice(at)) >= needed);
}

/** The commonest wordings found the groups, and each other wording joins the nearest one, so groups never drift. */
export async function groupParaphrases(episodes: Episode[]): Promise<Request[][]> {
  const pace = pacer();
  const wordings = new Map<string, Request[]>();
  const frequency = new Map<string, number>();
  for (const episode of episodes) {
    const { prompt = '' } = episode;
    const intent = intentOf(prompt);
    if (!intent) continue;
    addTo(wordings, [poolOf(episode), ...intent.terms.toSorted()].join(' '), { ...episode, ...intent, prompt });
    for (const term of intent.terms) frequency.set(term, (frequency.get(term) ?? 0) + 1);
    await pace();
  }

  const groups: Paraphrases[] = [];
  const groupsByTerm = new Map<string, Paraphrases[]>();
  const sizeOf = ([first]: Request[]): number => first?.terms.length ?? 0;
  for (const requests of [...wordings.values()].sort((a, b) => b.length - a.length || sizeOf(a) - sizeOf(b))) {
    const [first] = requests;
    if (!first) continue;
    const keys = rarestTerms(first.terms, frequency).map((term) => `${poolOf(first)} ${term}`);
    const [nearest] = [...new Set(keys.flatMap((key) => groupsByTerm.get(key)?.slice(0, GROUPS_TRIED_PER_TERM) ?? []))]
      .map((group) => ({ group, closeness: similarity(group.terms, first.terms) }))
      .sort((a, b) => b.closeness - a.closeness);
    if (nearest && nearest.closeness > SAME_REQUEST) {
      for (const request of requests) nearest.group.requests.push(request);
    } else {
      const group = { terms: first.terms, requests };
      groups.push(group);
      for (const key of keys) addTo(groupsByTerm, key, group);
    }
    await pace();
  }
  return groups.map(({ requests }) => requests);
}
