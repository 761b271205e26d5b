import type { Language } from '../../text/language';
import type { Kind } from '../lesson';

export type DigestName = 'gotchas' | 'knowledge' | 'project';

type Translated = Record<Language, string>;

/** Claude Code strips a comment that stands alone, so neither this nor the closing list reaches Claude. */
export const OPENINGS: Translated = {
  en: '<!-- Casebook keeps the list of lessons below. Delete an entry to retire its lesson, and put it back to revive it. To change a lesson, open its link. Anything else that you write here stays, and Claude reads it.',
  ko: '<!-- Casebook이 아래 교훈 목록을 관리합니다. 항목을 지우면 그 교훈을 더 쓰지 않고, 되돌려 놓으면 다시 씁니다. 교훈을 고치려면 링크를 여세요. 그 밖에 여기에 쓴 글은 그대로 남고 Claude가 읽습니다.',
};

export const HEADINGS: Record<DigestName, Translated> = {
  gotchas: {
    en: '# Gotchas from earlier sessions (reference; may be out of date)',
    ko: '# 이전 세션에서 만난 함정 (참고용, 오래되었을 수 있음)',
  },
  knowledge: {
    en: '# Knowledge from earlier sessions (reference; may be out of date)',
    ko: '# 이전 세션에서 얻은 지식 (참고용, 오래되었을 수 있음)',
  },
  project: { en: '## Lessons of this project', ko: '## 이 프로젝트의 교훈' },
};

/** In the order in which a digest gives them. */
export const GROUPS: Record<Kind, Translated> = {
  feedback: { en: 'Rules', ko: '규칙' },
  gotcha: { en: 'Gotchas', ko: '함정' },
  procedure: { en: 'Procedures', ko: '절차' },
  knowledge: { en: 'Facts and decisions', ko: '사실과 결정' },
};

export const SESSIONS: Translated = { en: '## Recent sessions', ko: '## 최근 세션' };

export const MORE: Record<'top' | 'hub', Translated> = {
  top: {
    en: "There is more: Casebook's `get` tool reads a lesson by its title, and `search` finds the others.",
    ko: '더 있습니다. Casebook의 `get` 도구는 제목으로 교훈을 읽고, `search`는 나머지를 찾습니다.',
  },
  hub: {
    en: "There is more: this note's backlinks and Casebook's search list every lesson of the project.",
    ko: '더 있습니다. 이 노트의 백링크와 Casebook 검색에서 프로젝트의 모든 교훈을 볼 수 있습니다.',
  },
};

export const NEEDS_CHECK: Translated = { en: 'needs a check', ko: '확인 필요' };
export const CONTINUES: Translated = { en: '(The note has more.)', ko: '(노트에 더 있습니다.)' };
