import type { Language } from '../text/language';
import type { Lesson, Status } from './lesson';

/** Why a lesson is not active. A note's `review_reason` holds the code and then the sentence; only the code is acted on. */
export const DOUBTS = {
  medium: { en: 'The model was not sure of it.', ko: '모델이 확신하지 못했습니다.' },
  unconfirmed: {
    en: 'No later call shows that the fix worked.',
    ko: '해결되었음을 보여 주는 이후 호출이 없습니다.',
  },
  guess: { en: 'It rests on a guess that nothing confirmed.', ko: '확인되지 않은 추측에 근거합니다.' },
  toolUnsure: {
    en: 'The tool that it came from was not confident of it.',
    ko: '가져온 도구가 확신하지 못한 내용입니다.',
  },
  page: { en: 'It rests on a web page.', ko: '웹 페이지에 근거한 내용입니다.' },
  teammate: {
    en: "It comes from a team's shared file, in someone else's words.",
    ko: '팀의 공유 파일에서 온, 다른 사람이 쓴 내용입니다.',
  },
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
  unasked: { en: 'Claude stored this without being asked to.', ko: '요청하지 않았는데 Claude가 저장했습니다.' },
  saysMore: {
    en: 'It says more than the words of yours that Claude quoted for it.',
    ko: 'Claude가 근거로 든 사용자의 말보다 많은 내용을 담고 있습니다.',
  },
  retirement: {
    en: 'Claude asked to retire a lesson, and your words did not show that you want it. Accept to retire that lesson.',
    ko: 'Claude가 교훈의 폐기를 요청했지만 사용자의 말에서 확인되지 않았습니다. 수락하면 그 교훈을 폐기합니다.',
  },
  refuted: { en: 'The session later took it back.', ko: '세션에서 나중에 번복되었습니다.' },
  noProject: { en: 'Its source belongs to no known project.', ko: '출처의 프로젝트를 알 수 없습니다.' },
  whichProject: {
    en: 'It is the memory of one project, and which one is not known.',
    ko: '한 프로젝트의 기억이지만 어느 프로젝트인지 알 수 없습니다.',
  },
  toolReplaced: { en: 'The tool that it came from had replaced it.', ko: '가져온 도구에서 이미 대체된 내용입니다.' },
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
  secondProject: {
    en: 'It was met in a second project. Accept it to use it in every project.',
    ko: '다른 프로젝트에서도 나왔습니다. 수락하면 모든 프로젝트에서 사용합니다.',
  },
  narrowed: {
    en: 'You changed where it applies. Lessons that apply elsewhere stay as they are.',
    ko: '적용 범위를 바꿨습니다. 다른 곳에 적용되는 교훈은 그대로 둡니다.',
  },
  inboxFull: { en: 'The inbox was full.', ko: '검토함이 가득 찼습니다.' },
} satisfies Record<string, Record<Language, string>>;

export type Doubt = keyof typeof DOUBTS;

const CODES = Object.keys(DOUBTS) as Doubt[];

/** Doubts about whether a lesson is right, which a second session settles. The others are about trust, and need the user. */
export const isUnsure = (doubt: Doubt | undefined): boolean =>
  doubt === 'medium' || doubt === 'unconfirmed' || doubt === 'guess' || doubt === 'toolUnsure';

export const reasonFor = (doubt: Doubt, language: Language = 'en'): string => `${doubt}: ${DOUBTS[doubt][language]}`;

type Doubted = Pick<Lesson, 'reviewReason'>;

/** Undefined for a reason that somebody typed. */
export const doubtOf = ({ reviewReason }: Doubted): Doubt | undefined =>
  CODES.find((code) => reviewReason?.startsWith(`${code}:`));

export function explainDoubt(lesson: Doubted, language: Language = 'en'): string | undefined {
  const doubt = doubtOf(lesson);
  return doubt ? DOUBTS[doubt][language] : lesson.reviewReason;
}

/** The status of a lesson that the user has not decided on. */
export function undecidedStatus(lesson: Doubted): Status {
  if (lesson.reviewReason === undefined) return 'active';
  return isUnsure(doubtOf(lesson)) ? 'unconfirmed' : 'review';
}

/** It waited so long that it left the inbox: nobody has accepted it, and nobody has refused it. */
export const hasLapsed = ({ status, reviewReason }: Lesson): boolean =>
  status === 'retired' && reviewReason !== undefined;

/** Release 0.1 stored the sentence alone. */
const RELEASED = new Map<string | undefined, [Doubt, Language]>(
  CODES.flatMap((code) => (['en', 'ko'] as const).map((language) => [DOUBTS[code][language], [code, language]])),
);

/** Gives a note of release 0.1 its code, and takes it out of the inbox if it waited only because the model was unsure. */
export function migratedReason(lesson: Lesson): { review_reason?: string; status?: Status } {
  const [stored, language] = RELEASED.get(lesson.reviewReason) ?? [];
  if (!stored) return {};
  let doubt = stored;
  // That release named only the first doubt that it found.
  if (isUnsure(stored) && lesson.replaces.length > 0) doubt = 'conflict';
  else if (isUnsure(stored) && stored !== 'toolUnsure' && !(lesson.project ?? lesson.learnedIn)) doubt = 'noProject';
  const isFreed = isUnsure(doubt) && (lesson.status === 'review' || hasLapsed(lesson));
  return { review_reason: reasonFor(doubt, language), ...(isFreed && { status: 'unconfirmed' }) };
}
