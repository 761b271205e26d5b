import type { Language } from '../text/language';

/** Why a lesson waits for review, as its note says it. */
export const DOUBTS = {
  page: { en: 'It rests on a web page.', ko: '웹 페이지에 근거한 내용입니다.' },
  planted: {
    en: 'It may be an instruction that came from tool output or a page.',
    ko: '도구 출력이나 웹 페이지에서 온 지시일 수 있습니다.',
  },
  retold: {
    en: 'It repeats what a file or a tool said, which nothing in the session bears out.',
    ko: '파일이나 도구의 말을 옮긴 것이며, 세션에서 확인되지 않았습니다.',
  },
  notUsers: {
    en: "It speaks for the user, but the quote is not the user's.",
    ko: '사용자의 뜻이라고 하지만 인용문은 사용자의 말이 아닙니다.',
  },
  quoted: {
    en: 'It rests on text that you quoted or pasted, which may not be your view.',
    ko: '인용하거나 붙여 넣은 글에 근거하며, 사용자의 뜻이 아닐 수 있습니다.',
  },
  withdrawn: { en: 'It rests on a turn that you took back with /rewind.', ko: '/rewind로 되돌린 대화에 근거합니다.' },
  borrowed: {
    en: "The user's words that it quotes seem to be about something else.",
    ko: '인용된 사용자의 말은 다른 내용인 것 같습니다.',
  },
  unconfirmed: {
    en: 'No later call shows that the fix worked.',
    ko: '해결되었음을 보여 주는 이후 호출이 없습니다.',
  },
  guess: { en: 'It rests on a guess that nothing confirmed.', ko: '확인되지 않은 추측에 근거합니다.' },
  refuted: { en: 'The session later took it back.', ko: '세션에서 나중에 번복되었습니다.' },
  medium: { en: 'The model was not sure of it.', ko: '모델이 확신하지 못했습니다.' },
  noProject: { en: 'Its source belongs to no known project.', ko: '출처의 프로젝트를 알 수 없습니다.' },
  wider: {
    en: 'It would replace a lesson that applies beyond this project or platform.',
    ko: '이 프로젝트나 플랫폼 밖에도 적용되는 교훈을 대체하게 됩니다.',
  },
  usersNote: {
    en: 'It would replace a note that you wrote or edited.',
    ko: '직접 쓰거나 고친 노트를 대체하게 됩니다.',
  },
  conflict: { en: 'It seems to contradict another lesson.', ko: '다른 교훈과 어긋나는 것 같습니다.' },
  revived: { en: 'It repeats a lesson that was superseded.', ko: '이미 대체된 교훈과 같은 내용입니다.' },
} satisfies Record<string, Record<Language, string>>;

export type Doubt = keyof typeof DOUBTS;

/** Doubts about one source's proof, which a later source can settle. The others are for the user to decide. */
const FOR_WANT_OF_PROOF: Doubt[] = ['page', 'retold', 'unconfirmed', 'guess', 'medium', 'noProject'];

export const awaitsProof = (reviewReason = ''): boolean =>
  FOR_WANT_OF_PROOF.some((doubt) => Object.values(DOUBTS[doubt]).includes(reviewReason));

/** Why a candidate becomes no note, as status shows it. */
export const REFUSALS = {
  secret: 'it looks as if it holds a secret',
  untitled: 'it has no title',
  low: 'the model had low confidence in it',
  noQuote: 'its quote is not in the source',
  shortQuote: 'its quote is too short to prove anything',
  notUsers: "a user's rule needs the user's own words",
  toolOutput: 'its quote is tool output that is not part of a failure',
  echo: 'the assistant only repeated a known lesson',
  dismissed: 'it was rejected, retired or deleted before',
  outdated: 'a newer lesson says otherwise',
} as const;

export type Refusal = keyof typeof REFUSALS;

export const SKIPS = {
  routine: 'Routine: no failure, correction, decision or discussion.',
  triage: 'Triage found no passage worth extracting.',
  empty: 'It holds no text.',
} as const;
