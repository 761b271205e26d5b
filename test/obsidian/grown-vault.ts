// Made-up lessons that bring the demo vault to the size, and the title lengths, of a few months' use.
import path from 'node:path';
import { formatSlice } from '../../src/capture/slice/format';
import { applyChanges } from '../../src/notes/apply';
import { reasonFor } from '../../src/notes/doubts';
import { openNoteStore } from '../../src/notes/note-store';
import { refresh } from '../../src/refresh/refresh';
import { DAY_MS, localDay } from '../../src/text/dates';
import { contentHash } from '../../src/text/hash';

/** Each project's key, and three of its parts. */
const PROJECTS = {
  'github.com/example/billing-platform': ['invoice worker', 'tax service', 'payout scheduler'],
  'github.com/example/storefront': ['checkout app', 'catalogue importer', 'image proxy'],
  'gitlab.example.com/data/warehouse-pipelines': ['nightly export', 'events loader', 'report builder'],
  '/home/demo/workspace/mobile-release-tooling': ['signing service', 'upload bot', 'crash symbolicator'],
};

/** Kind, topic, title, detail and advice. `%` is the part. */
const LESSONS = [
  [
    'gotcha',
    'docker',
    'Rebuilding the % image keeps a stale lockfile layer unless the cache is pruned first',
    'The container installs the old versions, although the lockfile has changed.',
    'Prune the cache, then build:\n\n```sh\ndocker builder prune --force\ndocker compose build --pull\n```',
  ],
  [
    'gotcha',
    'testing',
    'Integration tests of the % hang for ever when Redis is left over from an earlier run',
    'The suite prints nothing after “connecting to cache”, and CI ends it after an hour.',
    'Stop the old container before the suite starts.',
  ],
  [
    'gotcha',
    'postgres',
    'A migration that adds an index to the % tables blocks writes without CONCURRENTLY',
    'Requests time out for as long as the index is being built.',
    'Create the index concurrently, outside a transaction.',
  ],
  [
    'gotcha',
    'ci',
    'The % deploy job reports success although its health check has timed out',
    'The pipeline is green, and the old version is still serving.',
    'Read `/healthz` yourself after each deploy.',
  ],
  [
    'knowledge',
    'queues',
    'The % retries a failed message five times and then parks it in the dead-letter queue',
    'The waits double from two seconds, and nothing alerts when a message is parked.',
    'Look there before sending anything again.',
  ],
  [
    'knowledge',
    'dates',
    'Timestamps in the % are stored in UTC and converted only at the edge of the API',
    'Every column is `timestamptz`, and clients send their zone in a header.',
    'Never convert inside a query.',
  ],
  [
    'knowledge',
    'configuration',
    'Feature flags of the % are read once at start-up, so a change needs a restart',
    'The flag client caches for the life of the process.',
    'Restart it after changing a flag.',
  ],
  [
    'feedback',
    'git',
    'Keep refactoring of the % out of pull requests that change its behaviour',
    'A mixed diff is too hard to review, and cannot be reverted in part.',
    'Open the refactoring first, on its own.',
  ],
  [
    'procedure',
    'secrets',
    'Rotate the credentials of the % in staging first, and production a day later',
    'Staging finds the clients that cached the old credentials.',
    'Keep both valid until production has restarted.',
  ],
  [
    'gotcha',
    '배포',
    '% 배포 직후에는 이전 버전의 캐시가 남아 있어 마감 집계가 하루 늦게 반영된다',
    '배포 다음 날 아침까지 어제 마감 금액이 그대로 보인다.',
    '배포가 끝나면 집계 캐시를 비운다.',
  ],
  [
    'knowledge',
    '로그',
    '%의 요청 로그는 개인정보를 가린 뒤 30일 동안만 보관한다',
    '이메일과 전화번호는 저장하기 전에 가린다.',
    '더 오래된 기록은 감사 테이블에서 찾는다.',
  ],
];

const DOUBTS = ['page', 'medium', 'retold', 'unconfirmed', 'notUsers'];

/** Writes a session in which `quote` was said. */
function evidenceFor(box, { project, part }, quote, daysAgo) {
  const date = new Date(Date.now() - daysAgo * DAY_MS);
  const hash = contentHash(`${part} ${quote} ${daysAgo}`);
  const source = `raw/${localDay(date)}/${localDay(date)}-0900-${hash.slice(0, 8)}.md`;
  const turns = [
    { speaker: 'user', text: `What is going on with the ${part}?` },
    { speaker: 'assistant', text: quote },
  ];
  const { device } = box.machine().config;
  const slice = { source: 'claude-code', arrival: 'live', device, date: date.toISOString(), project, turns };
  box.write(path.join(box.folder, source), formatSlice(slice));
  return { quote, source, hash, date: slice.date, project };
}

function changeFor(box, subject, number) {
  const [kind, topic, pattern, detail, advice] = subject.lesson;
  const title = pattern.replace('%', subject.part);
  const language = /[가-힣]/.test(title) ? 'ko' : 'en';
  const draft = {
    ...{ kind, title, language, confidence: 'high', topics: [topic, subject.part] },
    ...{ avoid: [], appliesWhen: [], entities: [], files: [] },
    project: number % 7 === 1 ? undefined : subject.project,
    sections: kind === 'gotcha' ? { symptom: detail, workaround: advice } : { fact: detail, how: advice },
    reviewReason: number % 6 === 0 ? reasonFor(DOUBTS[(number / 6) % DOUBTS.length], language) : undefined,
  };
  const daysAgo = (number * 37) % 90;
  const earlier = number % 11 === 0 ? [evidenceFor(box, subject, 'It was the cached layer again.', daysAgo + 9)] : [];
  return { type: 'add', draft, evidence: evidenceFor(box, subject, detail, daysAgo), earlier };
}

/** The first lesson waits at the top of the inbox, and would replace a global one. The slices are left in the queue. */
export async function growVault(box) {
  const noteStore = await openNoteStore(box.vaultFolder());
  const [proposal, ...rest] = Object.entries(PROJECTS)
    .flatMap(([project, parts]) => parts.flatMap((part) => LESSONS.map((lesson) => ({ project, part, lesson }))))
    .map((subject, number) => changeFor(box, subject, number));
  const old = { ...proposal.draft, project: undefined, reviewReason: undefined };
  const title = 'Build every image with --no-cache after its lockfile has changed';
  const sections = { fact: 'A cached layer can hide the change.', how: 'Run `docker compose build --no-cache`.' };
  const [replaces] = await applyChanges(noteStore, [{ ...rest[0], draft: { ...old, title, sections } }]);
  const draft = { ...proposal.draft, reviewReason: reasonFor('wider') };
  await applyChanges(noteStore, [{ ...proposal, draft, replaces }, ...rest]);
  await refresh(noteStore, { thorough: true });
}
