import { pacer } from '../../machine/pace';
import { clip, counted, oneLine } from '../../text/shorten';
import { jobOf, onlyReads } from '../history/command-kinds';
import type { Episode } from '../history/episode';
import { spellingOf, withoutAcknowledgement } from '../requests/intent';
import { ACTION_TERMS, EXPERTISE_TERMS, JUDGEMENT_TERMS, TERM_BY_TYPO } from '../requests/lexicon';
import { groupParaphrases, type Paraphrases, type Request } from '../requests/paraphrases';
import {
  countProjects,
  countSessions,
  HABIT_SESSIONS,
  latestFirst,
  slug,
  suggestionOf,
  type Point,
  type Suggestion,
} from '../suggestion';
import { byFrequency, groupBy } from '../tally';
import { usualCommands, workingCommands, type UsualCommand } from './usual-commands';

/** Nobody types this much twice by coincidence. */
const LONG_REQUEST = 200;
const STABLE_SHARE = 0.6;
/** Habits change, and this many answers are enough to show one. */
const LATEST_OBSERVED = 100;
const PHRASE_CHARACTERS = 60;
const PHRASES = 4;
const NAME_TERMS = 3;

const most = <Item>(items: Item[], holds: (item: Item) => boolean): boolean =>
  items.length > 0 && items.filter(holds).length >= items.length * STABLE_SHARE;

const changesNothing = (episode: Episode): boolean =>
  episode.steps?.every(({ extension }) => extension === undefined) === true &&
  workingCommands(episode).every((command) => onlyReads(jobOf(command)));

/** The commonest first. A mistyped word stands for the request only if nothing else does. */
function wordingsOf(requests: Request[]): string[] {
  const wordings = byFrequency(requests.map(({ prompt }) => withoutAcknowledgement(prompt)));
  const correct = wordings.filter((wording) => !TERM_BY_TYPO.has(wording));
  return correct.length > 0 ? correct : wordings;
}

/** The commonest wording, without the lines that were pasted below it only once. */
function usualWording(requests: Request[]): string {
  const linesOf = (prompt: string): string[] => prompt.trim().split('\n');
  const patternOf = (line: string): string => line.replace(/\d+/g, '0').trim();
  const patterns = groupBy(
    requests.flatMap(({ prompt }) => [...new Set(linesOf(prompt).map(patternOf))]),
    (pattern) => pattern,
  );
  return linesOf(wordingsOf(requests)[0] ?? '')
    .filter((line, at) => at === 0 || (patterns.get(patternOf(line))?.length ?? 0) > requests.length / 2)
    .join('\n')
    .trim();
}

function nameOf(terms: string[], request: string): string {
  // A request in another script gives no ASCII, so its letters are numbered instead.
  const words = terms.slice(0, NAME_TERMS).map((term) => spellingOf(term, request));
  return slug(...words) || slug('request', ...words.map((word) => (word.codePointAt(0) ?? 0).toString(36)));
}

function agentPoints(terms: string[], observed: Episode[]): Point[] {
  const points: Point[] = [{ points: 2, reason: 'asks for judgement' }];
  if (terms.some((term) => EXPERTISE_TERMS.has(term))) points.push({ points: 1, reason: 'needs expert knowledge' });
  if (observed.length > 0) points.push({ points: 3, reason: 'answered with read-only tools', bonus: true });
  return points;
}

function skillPoints(isOrder: boolean, usual: UsualCommand[]): Point[] {
  const points: Point[] = isOrder ? [{ points: 2, reason: 'a direct instruction' }] : [];
  const stable = usual.flatMap(({ command, share }) => (share >= STABLE_SHARE ? jobOf(command) : []));
  if (stable.length > 0)
    points.push({ points: 3, reason: `followed by the same commands: ${stable.join(', ')}`, bonus: true });
  return points;
}

const callsForJudgement = (terms: string[]): boolean =>
  !terms.includes('fix') &&
  terms.every((term) => !ACTION_TERMS.has(term) || JUDGEMENT_TERMS.has(term) || term === 'pr') &&
  terms.some((term) => JUDGEMENT_TERMS.has(term) || EXPERTISE_TERMS.has(term));

function suggestionFor({ terms, requests: all }: Paraphrases): Suggestion | undefined {
  const asksJudgement = callsForJudgement(terms);
  // "Did you commit?" is no wish for a commit.
  const requests = all.filter(({ mood }) => asksJudgement || mood !== 'question');
  const sessions = countSessions(requests);
  if (sessions < 2) return undefined;
  // Other wordings may hold one project's names, so a request that spans projects is told in the shared words alone.
  const isLocal = countProjects(requests) === 1;
  const typical = requests.filter((one) => isLocal || one.terms.every((t) => terms.includes(t)));
  const request = usualWording(typical);
  if (!request || (sessions < HABIT_SESSIONS && request.length < LONG_REQUEST)) return undefined;

  const observed = latestFirst(requests)
    .filter(({ steps = [] }) => steps.length > 0)
    .slice(0, LATEST_OBSERVED);

  const isAgent = asksJudgement && (observed.length === 0 || most(observed, changesNothing));
  const isOrder = requests.filter(({ mood }) => mood === 'order').length >= requests.length / 2;
  // A report such as "merged" counts if the same commands follow it, which its points decide.
  const isCue = terms.some((term) => ACTION_TERMS.has(term));
  if (!isAgent && !isOrder && !isCue) return undefined;

  const usual = usualCommands(observed, isLocal ? 1 : 2);
  const commands = usual.map(({ command }) => command).filter((command) => !isAgent || onlyReads(jobOf(command)));
  const earned = isAgent ? agentPoints(terms, observed) : skillPoints(isOrder, usual);
  if (earned.length === 0) return undefined;
  const phrases = [...new Set(wordingsOf(typical).map((wording) => clip(oneLine(wording), PHRASE_CHARACTERS)))].slice(
    0,
    PHRASES,
  );
  const repeated = `${sessions < HABIT_SESSIONS ? 'a long request, typed' : 'asked'} in ${counted(sessions, 'session')}`;
  return suggestionOf(
    {
      name: nameOf(terms, request) + (isAgent ? '-agent' : ''),
      type: isAgent ? 'agent' : 'skill',
      title: `“${phrases[0]}”`,
      points: [{ points: 3, reason: repeated }, ...earned],
      recipe: { kind: 'request', terms, request, phrases, commands },
    },
    requests,
    ({ prompt }) => prompt,
  );
}

/** A repeated instruction is a skill, and a repeated call for judgement that changes nothing is an agent. */
export async function findRepeatedRequests(episodes: Episode[]): Promise<Suggestion[]> {
  const pace = pacer();
  const found: Suggestion[] = [];
  for (const group of await groupParaphrases(episodes)) {
    const suggestion = suggestionFor(group);
    if (suggestion) found.push(suggestion);
    await pace();
  }
  return found;
}
