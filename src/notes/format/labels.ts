import type { Language } from '../../text/language';
import type { Draft } from '../change';

export type SectionName = Exclude<keyof Draft['sections'], 'text'>;

/** In the order in which a note gives them. */
export const SECTION_LABELS: Record<SectionName, Record<Language, string>> = {
  symptom: { en: 'Symptom', ko: '증상' },
  trap: { en: 'Trap', ko: '함정' },
  cause: { en: 'Cause', ko: '원인' },
  workaround: { en: 'Workaround', ko: '해결' },
  fact: { en: 'Fact', ko: '사실' },
  why: { en: 'Why', ko: '이유' },
  how: { en: 'How to apply', ko: '적용 방법' },
};

export const EVIDENCE_HEADINGS: Record<Language, string> = { en: '## Evidence', ko: '## 근거' };
