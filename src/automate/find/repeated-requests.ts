import { pacer } from '../../machine/pace';
import { counted } from '../../text/shorten';
import { groupBy } from '../../text/tally';
import { jobOf, isReadOnly } from '../command-kinds';
import type { Episode } from '../episodes';
import { spellingOf } from '../requests/intent';
import { ACTION_TERMS, EXPERTISE_TERMS, JUDGEMENT_TERMS } from '../requests/lexicon';
import { groupParaphrases, type Request } from '../requests/paraphrases';
import { wordingOf, type Wording } from '../requests/wording';
import { slug } from '../slug';
import {
  countSessions,
  HABIT_SESSIONS,
  latestFirst,
  projectsToShare,
  suggestionOf,
  type Proposal,
  type Point,
  type Suggestion,
} from '../suggestion';
import { usualCommands, workingCommands, type UsualCommand } from './usual-commands';

/** Nobody types this much twice by coincidence. */
const LONG_REQUEST = 200;
const STABLE_SHARE = 0.6;
/** Habits change, and this many answers are enough to show one. */
const LATEST_OBSERVED = 100;
const NAME_TERMS = 3;

const most = <Item>(items: Item[], holds: (item: Item) => boolean): boolean =>
  items.filter(holds).length >= items.length * STABLE_SHARE;

const changesNothing = (episode: Episode): boolean =>
  episode.steps?.every(({ extension }) => extension === undefined) === true &&
  workingCommands(episode).every((command) => isReadOnly(jobOf(command)));

/** "Is this secure?" does, and "the design is fine" does not. */
const callsForJudgement = ({ terms, mood }: Request): boolean =>
  !terms.includes('fix') &&
  terms.every((term) => !ACTION_TERMS.has(term) || JUDGEMENT_TERMS.has(term) || term === 'pr') &&
  terms.some((term) => JUDGEMENT_TERMS.has(term) || (mood !== 'statement' && EXPERTISE_TERMS.has(term)));

function agentPoints(terms: string[], observed: Episode[]): Point[] {
  const points: Point[] = [{ points: 2, reason: 'asks for judgement' }];
  if (terms.some((term) => EXPERTISE_TERMS.has(term))) points.push({ points: 1, reason: 'needs expert knowledge' });
  if (observed.length > 0) points.push({ points: 3, reason: 'answered with read-only tools', bonus: true });
  return points;
}

/** A report such as "merged", or a lone word such as "shorter", earns points only if the same commands follow it. */
function skillPoints(terms: string[], requests: Request[], usual: UsualCommand[]): Point[] {
  const isOrder = requests.filter(({ mood }) => mood === 'order').length >= requests.length / 2;
  const namesChore = terms.some((term) => ACTION_TERMS.has(term));
  const stable = usual.flatMap(({ command, share }) => (share >= STABLE_SHARE ? jobOf(command) : []));
  const points: Point[] = [];
  if (isOrder && (namesChore || terms.length > 1)) points.push({ points: 2, reason: 'a direct instruction' });
  if ((isOrder || namesChore) && stable.length > 0) {
    points.push({ points: 3, reason: `followed by the same commands: ${stable.join(', ')}`, bonus: true });
  }
  return points;
}

function suggestionFor(requests: Request[], wording: Wording): Suggestion[] {
  const { terms, request, phrases } = wording;
  const sessions = countSessions(requests);
  if (sessions < HABIT_SESSIONS && request.length < LONG_REQUEST) return [];

  const observed = latestFirst(requests)
    .filter(({ steps = [] }) => steps.length > 0)
    .slice(0, LATEST_OBSERVED);
  const isAgent = most(requests, callsForJudgement) && most(observed, changesNothing);
  const usual = usualCommands(observed, projectsToShare(requests));
  const earned = isAgent ? agentPoints(terms, observed) : skillPoints(terms, requests, usual);
  if (earned.length === 0) return [];

  const commands = usual.map(({ command }) => command).filter((command) => !isAgent || isReadOnly(jobOf(command)));
  const name = slug(...terms.slice(0, NAME_TERMS).map((term) => spellingOf(term, request)));
  const repeated = `${sessions < HABIT_SESSIONS ? 'a long request, typed' : 'asked'} in ${counted(sessions, 'session')}`;
  const proposal: Proposal = {
    name: isAgent ? `${name}-agent` : name,
    type: isAgent ? 'agent' : 'skill',
    title: `“${phrases[0]}”`,
    points: [{ points: 3, reason: repeated }, ...earned],
    recipe: { kind: 'request', ...wording, commands },
  };
  return [suggestionOf(proposal, requests, ({ prompt }) => prompt)];
}

/** Projects that share no wording of a request are each judged alone. */
function suggestionsFor(requests: Request[]): Suggestion[] {
  if (countSessions(requests) < 2) return [];
  const wording = wordingOf(requests);
  if (wording) return suggestionFor(requests, wording);
  return [...groupBy(requests, ({ project }) => project.key).values()].flatMap(suggestionsFor);
}

/** A repeated instruction is a skill, and a repeated call for judgement that changes nothing is an agent. */
export async function findRepeatedRequests(episodes: Episode[]): Promise<Suggestion[]> {
  const pace = pacer();
  const found: Suggestion[] = [];
  for (const requests of await groupParaphrases(episodes)) {
    // "Did you commit?" is no wish for a commit.
    found.push(...suggestionsFor(requests.filter((one) => one.mood !== 'question' || callsForJudgement(one))));
    await pace();
  }
  return found;
}
