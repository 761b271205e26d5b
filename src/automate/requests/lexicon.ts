import { stem } from 'porter2';

const list = (words: string): string[] => words.trim().split(/\s+/);
const stems = (words: string): Set<string> => new Set(list(words).map((word) => stem(word)));

/** The chores of software work. Each line is one meaning: its name, then its other spellings. */
const ACTIONS = `
  commit 커밋
  push 푸시 푸쉬
  pr prs pullrequest mergerequest 피알 풀리퀘
  ship
  pull 풀받
  merge 머지 병합
  rebase 리베이스
  squash 스쿼시
  checkout 체크아웃
  conflict 충돌 컨플릭트
  changelog 체인지로그 변경이력
  release 릴리스 릴리즈 출시
  publish 퍼블리시
  deploy deployment 배포
  bump upgrade 업그레이드
  test 테스트
  lint linter 린트 린터
  format formatter 포맷 포매팅
  typecheck 타입체크
  build compile 빌드 컴파일
  benchmark 벤치마크
  migrate 마이그레이션
  restart 재시작
  refactor 리팩터 리팩토
  translate 번역
  summarize summarise summary 요약
  review 리뷰 검토
  audit 점검
  analyze analyse analysis 분석
  investigate 조사
  explain 설명
  assess evaluate critique 평가
`;

/** Other words whose Korean and English forms should meet. */
const TOPICS = `
  fix 고쳐 고치 수정
  update 업데이트 갱신
  add 추가
  check 확인 체크
  start 시작 띄워 켜줘
  apply 적용 반영
  implement 구현
  remove delete 삭제 지워
  error 에러 오류
  bug 버그
  issue 이슈 문제
  security 보안
  performance 성능
  docs documentation 문서
  readme 리드미
  branch 브랜치
  message 메시지 메세지
  version 버전
  dependency deps 의존성
  server 서버
  staging 스테이징
  comment 코멘트 주석
  not dont never without 말고 하지마 말아
`;

const spellingGroups = (table: string): [name: string, spellings: string[]][] =>
  table
    .trim()
    .split('\n')
    .map((line) => [list(line)[0] ?? '', list(line)]);

const ALL = [...spellingGroups(ACTIONS), ...spellingGroups(TOPICS)];
const isKorean = (word: string): boolean => /^[가-힣]/.test(word);

export const ACTION_TERMS = new Set(spellingGroups(ACTIONS).map(([name]) => name));

export const TERM_BY_STEM = new Map(
  ALL.flatMap(([name, spellings]) =>
    spellings.flatMap((word) => (isKorean(word) ? [] : [[stem(word), name] as const])),
  ),
);

/** A long action word with one letter missing, as in "comit". */
export const TERM_BY_TYPO = new Map(
  [...ACTION_TERMS]
    .filter((name) => name.length >= 6)
    .flatMap((name) => [...name].map((_, at) => [name.slice(0, at) + name.slice(at + 1), name] as const)),
);

export const TERM_BY_KOREAN = new Map(
  ALL.flatMap(([name, spellings]) => spellings.filter(isKorean).map((word) => [word, name] as const)),
);

export const JUDGEMENT_TERMS = new Set(list('review audit analyze investigate explain assess'));
export const EXPERTISE_TERMS = stems('architecture accessibility vulnerability design')
  .add('security')
  .add('performance');

/** Agreement, thanks, choices and nudges: answers to Claude, and never requests of their own. */
export const ACKNOWLEDGEMENTS = new Set(
  list(`
  yes yeah yep yup ya ok okay kk sure no nope nah fine good great nice perfect excellent awesome cool thanks thank thx ty
  lgtm right correct agreed agree approved approve confirm confirmed accept sounds looks alright hi hello hey sorry oh ah hmm
  please pls plz go ahead continue proceed carry keep going resume retry try again stop wait cancel done next option both
  first second third last one two three now then also just so well actually lets let and but claude
  네 넵 예 응 어 그래 좋아 좋아요 좋습니다 오케이 아니 아니요 아니오 고마워 고맙습니다 감사 감사합니다 맞아 맞아요 알겠어 알았어 계속 진행
  다시 다음 그렇게 이어서 번 번째 번으로 둘 그럼 이제 일단 그냥 그리고 멈춰 중단 부탁 마저 알아서 똑같이 그대로 그걸로
`),
);

/** Words that say nothing about which job is meant. */
export const FILLERS = stems(`
  the an this that these those it its them they there here all everything anything some any my our your me we you us im ive id
  to of for in on at by as with from into up out off about against or if when after before is are was were be been am have has had
  do does did can could would will should shall may might want need like help make create open run execute give get put use
  what which why how who where whats hows code change file stuff thing work current latest recent new only too very
  git origin remote more same other
  `);
export const KOREAN_FILLERS = new Set(
  list(`
  이 그 저 이거 그거 이것 이걸 그걸 좀 다 전부 모두 지금 현재 방금 한번 코드 변경 사항 변경사항 내용 파일 작업 전체
  해 하 줘 주세요 돌려 돌리 실행 만들어 만들 올려 생성 작성 봐 다른 보여
`),
);

/** "Fix it" and "update this" mean something else each time. */
export const VAGUE_TERMS = new Set([
  ...list('fix update add check start apply implement remove error bug issue not'),
  ...stems('undo revert finish begin problem plan look see clear exit quit save'),
]);

/** How an order begins, besides with an action. */
export const VERBS = new Set(
  list(`
  add address apply archive backup check clean clear close compare convert copy create debug delete document download draft
  execute export fetch find fix generate give implement import inspect install launch list look make move open optimize organize
  prepare print profile read rebuild refresh regenerate remove rename reset resolve restore revert rewrite run scan search seed
  send set show simplify sort split stage start switch sync tag tidy triage update upload validate verify write
`),
);
