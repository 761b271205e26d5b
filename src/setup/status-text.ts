import type { QueueStatus } from '../distill/queue/status';
import { explainReason } from '../distill/reasons';
import { dollars } from '../models/prices';
import { localDay, localTime } from '../text/dates';
import { counted } from '../text/shorten';
import type { StatusReport } from './status';

const when = (at: string): string => `${localDay(new Date(at))} ${localTime(new Date(at)).slice(0, 5)}`;

function summary(status: StatusReport): string[] {
  const { vault, payer, paused, lastCapture, pendingSessions, queue, lessons, counts, spend } = status;
  const waiting = queue.waiting.reduce((sum, { count }) => sum + count, 0);
  return Object.entries({
    Vault: vault,
    Capture: `${paused ? 'paused' : 'on'}, last ${lastCapture ? when(lastCapture) : 'never'}, ${counted(pendingSessions, 'session')} pending`,
    Queue: `${waiting} waiting, ${queue.parked.length} parked, ${queue.skipped.length} skipped${queue.running ? ', distilling now' : ''}`,
    Lessons: `${lessons.active} active, ${lessons.unconfirmed > 0 ? `${lessons.unconfirmed} unconfirmed, ` : ''}${lessons.review} to review, ${lessons.superseded} superseded`,
    Recall: `${counted(counts.recalls, 'recall')}, ${counted(counts.commandsStopped, 'command')} stopped, ${counted(counts.repeats, 'repeat')} got through`,
    Matching: status.matching,
    Spend: `${dollars(spend.today)} of ${dollars(spend.cap)} today, ${dollars(spend.total)} in all`,
    Payer: payer,
  }).map(([label, value]) => label.padEnd(10) + value);
}

const attention = ({ captureGap, problems, queue, withheld }: StatusReport): string[] => [
  ...new Set([
    ...(captureGap ? [captureGap] : []),
    ...problems.map(({ message }) => message),
    ...queue.parked.map(({ path, message }) => `${path} is parked. ${message}`),
    ...queue.unreadable.map(({ path, reason }) => `${path}: ${reason}`),
    ...queue.secrets.map((path) => `${path} holds a secret. It is never sent or copied, but it is still in that file.`),
    ...withheld.map(({ path, reason }) => `${path} is withheld. ${reason}`),
  ]),
];

function outcome({ path, skipped, lessons, dropped }: QueueStatus['recent'][number]): string {
  const none =
    dropped.length > 0
      ? `no lesson: ${dropped.map(explainReason).join('; ')}`
      : 'no lesson: the model found nothing worth keeping';
  const result = skipped
    ? `skipped. ${explainReason(skipped)}`
    : lessons.length === 0
      ? none
      : counted(lessons.length, 'lesson');
  const titles = lessons.map(({ title, status }) => (status === 'active' ? title : `${title} (${status})`));
  return [`${path}: ${result}`, ...titles].join('\n    ');
}

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [[`\n${title}`, ...lines].join('\n  ')] : [];

/** `sources` is how many of the latest sources to list, each with its lessons. */
export function formatStatus(status: StatusReport, { sources }: { sources: number }): string {
  const waiting = status.queue.waiting.map(({ count, message }) => `${counted(count, 'source')}: ${message}`);
  return [
    ...summary(status),
    ...section('Waiting', waiting),
    ...section('Latest sources', status.queue.recent.slice(0, sources).map(outcome)),
    ...section('Needs attention', attention(status)),
  ].join('\n');
}
