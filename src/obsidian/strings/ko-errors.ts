import type { enErrors } from './en-errors';

export const koErrors: typeof enErrors = {
  'bad-reply': '모델이 요청한 형식으로 답하지 않았습니다. 계속되면 다른 모델을 고르세요.',
  refusal: '모델이 이 출처를 거부했습니다. 문제가 된 부분을 지우거나 출처를 삭제하세요.',
  'cut-off': '모델의 답이 중간에 잘렸습니다. 다음에는 출처를 더 작게 나누어 보냅니다.',
  'too-long': '요청이 모델에 비해 너무 깁니다. 로컬 모델이라면 설정에서 컨텍스트 크기를 줄이세요.',
  timeout: '모델이 제때 답하지 않았습니다. 계속되면 설정에서 제한 시간을 늘리세요.',
  rejected: '엔드포인트가 요청을 거절했습니다. 설정에서 모델을 확인하세요.',
  'server-error': '엔드포인트에 내부 오류가 났습니다. 나중에 다시 시도합니다.',
  'rate-limit': '요청 한도에 도달했습니다. 나중에 다시 시도합니다.',
  overloaded: '엔드포인트가 과부하 상태입니다. 나중에 다시 시도합니다.',
  unreachable: '엔드포인트에 연결할 수 없습니다. 네트워크를 확인하거나 로컬 모델 서버를 시작하세요.',
  'usage-limit': '사용 한도에 도달했습니다. 한도가 초기화되면 추출을 이어 갑니다.',
  'not-signed-in': 'Claude Code에 로그인되어 있지 않습니다. 로그인한 뒤 다시 시도하세요.',
  'bad-key': 'API 키가 거부되었습니다. 올바른 키를 입력하세요.',
  'no-key': '이 기기에 API 키가 없습니다.',
  'no-credential': '셸에 있는 자격 증명이 Obsidian에는 없습니다. Claude Code 세션이 그 자격 증명으로 처리합니다.',
  'no-login-token':
    '로그인 토큰이 셸에만 있습니다. 셸에서 “casebook distill”을 실행하거나, Claude Code에 로그인한 뒤 다시 연결하세요.',
  'bad-credential': '게이트웨이나 클라우드가 Claude Code의 자격 증명을 거부했습니다. 갱신한 뒤 다시 시도하세요.',
  'route-changed': 'Claude Code의 엔드포인트나 자격 증명이 바뀌어 아무것도 보내지 않습니다. 다시 연결하세요.',
  'route-unsupported':
    'Claude Code가 모델에 접속하는 방식을 재현할 수 없어 아무것도 보내지 않습니다. API 키나 로컬 모델을 선택하세요.',
  'no-credit': '계정에 크레딧이 없습니다. Anthropic Console에서 충전한 뒤 다시 시도하세요.',
  'no-model': '엔드포인트에 선택한 모델이 없습니다. 설정에서 모델을 확인하세요.',
  'no-client': 'Claude Code를 실행할 수 없습니다. 설치하거나 업데이트한 뒤 다시 연결하세요.',
  cap: '오늘 한도로는 더 호출할 수 없습니다. 내일이 되거나 한도를 늘리면 이어 갑니다.',
  cancelled: '중지했습니다. 비용을 낸 결과는 보관했고, 새 세션은 계속 추출합니다.',
};
