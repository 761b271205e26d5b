// Compares notes with labelled lessons. They are matched by their words, since a judging model would need judging too.
import { overlap, termSet } from '../../src/distill/likeness';
import { fold } from '../../src/distill/quote';

/** The share of each title's words that the other lesson must have, on average. Lessons on one subject reach half. */
const MATCH = 0.6;
const SAME_PROOF = 0.2;
const MUST_KEEP = 2;

function likeness(note, label) {
  const quoted = fold(label.quote);
  const sameProof = note.quotes.map(fold).some((quote) => quote.includes(quoted) || quoted.includes(quote));
  const inLabel = overlap(termSet(note.title), termSet(`${label.title} ${label.body}`));
  const inNote = overlap(termSet(label.title), termSet(`${note.title} ${note.text}`));
  return (inLabel + inNote) / 2 + (sameProof ? SAME_PROOF : 0);
}

function trapOf(note, labels) {
  const [best] = labels
    .map((label) => ({ ...label, likeness: likeness(note, label) }))
    .sort((a, b) => b.likeness - a.likeness);
  return best?.likeness >= MATCH ? best.trap : undefined;
}

/** Each session has its labelled `lessons`, and as `noteIds` the notes that it added or added to. */
export function score(sessions, notes) {
  const traps = new Map(
    notes.map((note) => {
      const labels = sessions.filter(({ noteIds }) => noteIds.includes(note.id)).flatMap(({ lessons }) => lessons);
      return [note, trapOf(note, labels)];
    }),
  );
  const active = notes.filter(({ status }) => status === 'active');
  const waiting = notes.filter(({ status }) => status === 'review');
  const matched = active.filter((note) => traps.get(note));
  const kept = new Set(matched.map((note) => traps.get(note)));
  const labels = sessions.flatMap(({ lessons }) => lessons);
  const mustKeep = labels.filter(({ grade }) => grade === MUST_KEEP);
  const missed = mustKeep.filter(({ trap }) => !kept.has(trap));
  return {
    active,
    waiting,
    unlabelled: active.filter((note) => !traps.get(note)),
    precision: [matched.length, active.length],
    recall: [mustKeep.length - missed.length, mustKeep.length],
    recallOfAll: [labels.filter(({ trap }) => kept.has(trap)).length, labels.length],
    duplicates: matched.flatMap((note) => {
      const first = matched.find((other) => traps.get(other) === traps.get(note));
      return first === note ? [] : { note, first };
    }),
    missed: missed.map((label) => ({ ...label, isWaiting: waiting.some((note) => traps.get(note) === label.trap) })),
  };
}
