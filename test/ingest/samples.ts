// Small files in each format, written for these tests.
import fs from 'node:fs';
import path from 'node:path';
import { loadSource, scanRaw } from '../../src/ingest/scan';
import { scratch } from '../support/scratch';

export { chatGpt } from './chatgpt-builder';

export const SECRET = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;

export const rollout = (items, meta = {}) =>
  [
    { type: 'session_meta', payload: { id: 'r1', timestamp: '2026-03-01T10:00:00Z', cwd: '/work/shop', ...meta } },
    ...items.map((payload) => ({ type: 'response_item', payload })),
  ]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');

export const codexMessage = (role, ...texts) => ({ type: 'message', role, content: texts.map((text) => ({ text })) });

export const STANDARD = `---
title: Cache warm-up
status: done
source: meeting
tags: [ops, cache]
date: 2026-04-10
---
# Warming the cache

The cache must be warm before the first deploy step.

---

Otherwise the health check times out.
`;

export const SAVED = `---
tags: [llm-conversation, claude]
date: 2026-04-10
saved_at: 18:48:05
session_id: 7c1d
---
## User

빌드가 왜 실패하는지 봐줘

## Claude

확인하겠습니다.

> [Bash] npm run build
> Error: cannot find module 'left-pad'

의존성이 빠졌습니다.
`;

export const FREE_FORM = `# Sharding the orders table

We shard by customer, because sharding by date makes one shard hot.

Resharding needs a pause of the nightly export.
`;

export const DISTILL_GOTCHAS = `# Gotchas

## sed -i needs a suffix on macOS
**Category**: \`build_deploy\`  · **Confidence**: high  · **Date**: 2026-05-02
**Source**: session \`ab12cd34\` · project \`shop\`

**Symptom**: sed reports an invalid command code.

**Trap**: BSD sed takes the script as the backup suffix.

**Basis**: The two versions parse the flag differently.

**Application**: Pass an empty suffix.

**Tags**: \`sed\` · \`macos\`

---
`;

export const DISTILL_KNOWLEDGE_KO = `# 판례

## 큐는 한 번에 하나씩 처리한다
**카테고리**: \`trade_off_decision\`  · **신뢰도**: high  · **날짜**: 2026-05-03

**상황**: 병렬 처리에서 순서가 뒤섞였다.

**인사이트**: 처리량보다 순서가 중요하다.

**근거**: 재처리 비용이 더 컸다.

**적용**: 동시성을 1로 둔다.

---
## 아마도 타임아웃 문제
**카테고리**: \`environment_quirk\`  · **신뢰도**: medium  · **날짜**: 2026-05-04

**인사이트**: 프록시가 연결을 끊는 것 같다.
`;

export const fact = (id, title, more = 'is_latest: true') =>
  `---\nid: ${id}\ntype: fact\ntitle: ${title}\ncreated: '2026-08-11T14:23:00.000Z'\n${more}\n---\n\n${title}, as measured.\n`;

/** A turn in one line: its speaker or call, then its text. */
export const spoken = (turns) =>
  turns.map(({ speaker, text, call }) =>
    call ? `${call.tool}${call.failed ? ' failed' : ''}: ${call.input}${text && ` => ${text}`}` : `${speaker}: ${text}`,
  );

export async function rawBox(options?) {
  const box = await scratch(options);
  const scan = (how = {}) => scanRaw(box.book(), { explicit: true, ...how });
  const sources = async () => Promise.all((await scan()).sources.map((entry) => loadSource(box.book(), entry)));
  /** Puts a file under raw/, as if that was `ageMs` ago. */
  function drop(name, content, ageMs = 3_600_000) {
    const file = box.write(path.join(box.folder, 'raw', name), content);
    const time = new Date(Date.now() - ageMs);
    fs.utimesSync(file, time, time);
    return file;
  }
  return { ...box, scan, sources, drop };
}

/** The sources of one dropped file. */
export async function sourcesOf(name, content) {
  const box = await rawBox();
  box.drop(name, content);
  return box.sources();
}

export const turnsOf = async (name, content) => spoken((await sourcesOf(name, content))[0].turns);
