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

/** Kind, topic, title and advice. `%` is the part. */
const LESSONS = [
  [
    'gotcha',
    'docker',
    'Rebuilding the % image keeps a stale lockfile layer unless the cache is pruned first',
    'Prune the cache, then build:\n\n```sh\ndocker builder prune --force\ndocker compose build --pull\n```',
  ],
  [
    'gotcha',
    'testing',
    'Integration tests of the % hang for ever when Redis is left over from an earlier run',
    'Stop the old container before the suite starts.',
  ],
  [
    'gotcha',
    'postgres',
    'A migration that adds an index to the % tables blocks writes without CONCURRENTLY',
    'Create the index concurrently, outside a transaction.',
  ],
  [
    'gotcha',
    'ci',
    'The % deploy job reports success although its health check has timed out',
    'Read `/healthz` yourself after each deploy.',
  ],
  [
    'knowledge',
    'queues',
    'The % retries a failed message five times and then parks it in the dead-letter queue',
    'Look there before sending anything again.',
  ],
  [
    'knowledge',
    'dates',
    'Timestamps in the % are stored in UTC and converted only at the edge of the API',
    'Never convert inside a query.',
  ],
  [
    'knowledge',
    'configuration',
    'Feature flags of the % are read once at start-up, so a change needs a restart',
    'Restart it after changing a flag.',
  ],
  [
    'feedback',
    'git',
    'Keep refactoring of the % out of pull requests that change its behaviour',
    'Open the refactoring first, on its own.',
  ],
  [
    'procedure',
    'secrets',
    'Rotate the credentials of the % in staging first, and production a day later',
    'Keep both valid until production has restarted.',
  ],
  [
    'gotcha',
    '배포',
    '% 배포 직후에는 이전 버전의 캐시가 남아 있어 마감 집계가 하루 늦게 반영된다',
    '배포가 끝나면 집계 캐시를 비운다.',
  ],
  [
    'knowledge',
    '로그',
    '%의 요청 로그는 개인정보를 가린 뒤 30일 동안만 보관한다',
    '더 오래된 기록은 감사 테이블에서 찾는다.',
  ],
];

const DOUBTS = ['page', 'medium', 'retold', 'unconfirmed', 'notUsers'];

function changeFor(box, number, { project, part, lesson: [kind, topic, pattern, advice] }) {
  const title = pattern.replace('%', part);
  const language = /[가-힣]/.test(title) ? 'ko' : 'en';
  const date = new Date(Date.now() - ((number * 37) % 90) * DAY_MS);
  const source = `raw/${localDay(date)}/${localDay(date)}-0900-${number}.md`;
  const quote = `${title}. ${advice.split('\n')[0]}`;
  const turns = [
    { speaker: 'user', text: `What is going on with the ${part}?` },
    { speaker: 'assistant', text: quote },
  ];
  const slice = { source: 'claude-code', arrival: 'live', device: 'laptop', date: date.toISOString(), project, turns };
  box.write(path.join(box.folder, source), formatSlice(slice));
  const draft = {
    ...{ kind, title, language, confidence: 'high', topics: [topic, part] },
    ...{ avoid: [], appliesWhen: [], entities: [], files: [] },
    project: number % 7 === 3 ? undefined : project,
    sections: kind === 'gotcha' ? { symptom: `${title}.`, workaround: advice } : { fact: `${title}.`, how: advice },
    reviewReason: number % 6 === 0 ? reasonFor(DOUBTS[(number / 6) % DOUBTS.length], language) : undefined,
  };
  return { type: 'add', draft, evidence: { quote, source, hash: contentHash(source), date: slice.date, project } };
}

export async function growVault(box) {
  const noteStore = await openNoteStore(box.vaultFolder());
  const changes = Object.entries(PROJECTS)
    .flatMap(([project, parts]) => parts.flatMap((part) => LESSONS.map((lesson) => ({ project, part, lesson }))))
    .map((subject, number) => changeFor(box, number, subject));
  const [proposal, ...rest] = changes;
  const lessons = await applyChanges(noteStore, rest);
  const replaces = lessons.find(
    ({ project, status, topics }) => !project && status === 'active' && topics.includes('docker'),
  );
  const draft = { ...proposal.draft, reviewReason: reasonFor('wider') };
  const earlier = [1, 2].map((at) => changes[at].evidence);
  await applyChanges(noteStore, [{ ...proposal, draft, earlier, replaces }]);
  await refresh(noteStore, { thorough: true });
}
