import { QUEUE_SKIPS } from '../../distill/runner/source';
import { REFUSALS, SKIPS } from '../../distill/reasons';

/** By the English words in which the vault's records keep them. */
export const koReasons: Record<string, string> = {
  [SKIPS.routine]: '실패, 정정, 결정, 논의가 없는 일상 작업입니다.',
  [SKIPS.triage]: '선별 결과 추출할 만한 부분이 없습니다.',
  [SKIPS.empty]: '내용이 없습니다.',
  [QUEUE_SKIPS.duplicate]: '같은 내용을 이미 추출했습니다.',
  [QUEUE_SKIPS.excluded]: '제외된 프로젝트의 출처입니다.',
  [QUEUE_SKIPS.ownRun]: '기억 도구 자체의 실행 기록입니다.',
  [QUEUE_SKIPS.unchanged]: '지난번 이후 새로 추가된 내용이 없습니다.',
  [REFUSALS.secret]: '비밀 값이 들어 있는 것 같음',
  [REFUSALS.untitled]: '제목 없음',
  [REFUSALS.low]: '모델의 확신이 낮음',
  [REFUSALS.noQuote]: '인용문이 출처에 없음',
  [REFUSALS.shortQuote]: '인용문이 근거가 되기에는 너무 짧음',
  [REFUSALS.notUsers]: '사용자의 규칙인데 사용자의 말이 아님',
  [REFUSALS.toolOutput]: '인용문이 실패와 무관한 도구 출력임',
  [REFUSALS.echo]: '이미 아는 교훈을 되풀이했을 뿐임',
  [REFUSALS.dismissed]: '전에 거절, 폐기 또는 삭제됨',
  [REFUSALS.outdated]: '더 새로운 교훈과 어긋남',
};
