import type { Reason } from '../../distill/reasons';

export const koReasons: Record<Reason, string> = {
  routine: '실패, 정정, 결정, 논의가 없는 일상 작업입니다.',
  triage: '선별 결과 추출할 만한 부분이 없습니다.',
  empty: '내용이 없습니다.',
  duplicate: '같은 내용을 이미 추출했습니다.',
  excluded: '제외된 프로젝트의 출처입니다.',
  ownRun: '기억 도구 자체의 실행 기록입니다.',
  unchanged: '지난번 이후 새로 추가된 내용이 없습니다.',
  secret: '비밀 값이 들어 있는 것 같음',
  untitled: '제목 없음',
  low: '모델의 확신이 낮음',
  noQuote: '인용문이 출처에 없음',
  shortQuote: '인용문이 근거가 되기에는 너무 짧음',
  notUsers: '사용자의 규칙인데 사용자의 말이 아님',
  toolOutput: '인용문이 실패와 무관한 도구 출력임',
  echo: '이미 아는 교훈을 되풀이했을 뿐임',
  dismissed: '전에 거절, 폐기 또는 삭제됨',
  outdated: '더 새로운 교훈과 어긋남',
  gone: '노트가 그 뒤에 삭제되거나 보류됨',
};
