import { requestKeys } from '../../history/meetings';
import type { Source } from '../../ingest/source';
import { isUnsure } from '../../notes/doubts';
import type { Candidate } from '../candidate';
import { fold } from '../quote';
import type { Dropped, Verified } from '../verify';
import type { Recurring, ShownMeeting } from './section';

type Verify = (candidate: Candidate) => Verified | Dropped;

/** The sources of every session in which the section showed the failure or request that `quote` is from. */
function sourcesMeeting(quote: string, { groups }: Recurring): Source[] {
  const words = fold(quote);
  const keys = new Set(requestKeys(quote));
  const holdsQuote = ({ turn, text }: ShownMeeting): boolean =>
    [turn.text, text].some((one) => fold(one).includes(words));
  // A request may ask for several things, and only one of them came back.
  const isAboutQuote = ({ turn, text }: ShownMeeting): boolean =>
    !!turn.call || requestKeys(text).some((key) => keys.has(key));
  const meetings = groups.filter((group) => group.some(holdsQuote)).flatMap((group) => group.filter(isAboutQuote));
  return [...new Set(meetings.map(({ source }) => source))];
}

/**
 * Verifies a quote against the source, or else against the earlier ones that the request showed. A lesson that two
 * sessions support is no longer unsure. A doubt about trust stays, because a planted text can come back too.
 */
export function recurringVerifier(
  source: Source,
  recurring: Recurring,
  verifierOf: (source: Source) => Verify,
): Verify {
  const verifiers = new Map<Source, Verify>();
  function verify(one: Source, candidate: Candidate): Verified | Dropped {
    if (!verifiers.has(one)) verifiers.set(one, verifierOf(one));
    return verifiers.get(one)!(candidate);
  }
  const earlier = new Set(recurring.groups.flatMap((group) => group.slice(1).map((meeting) => meeting.source)));

  return (candidate) => {
    let outcome = verify(source, candidate);
    for (const other of earlier) {
      if (!('reason' in outcome && outcome.reason === 'noQuote')) break;
      const there = verify(other, candidate);
      if ('reason' in there || sourcesMeeting(there.quote, recurring).includes(other)) outcome = there;
    }
    if ('reason' in outcome) return outcome;
    const alsoIn = sourcesMeeting(outcome.quote, recurring).filter((one) => one !== source);
    if (alsoIn.length === 0) return outcome;
    return { ...outcome, alsoIn, doubt: isUnsure(outcome.doubt) ? undefined : outcome.doubt };
  };
}
