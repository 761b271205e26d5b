import type { enSetup } from './en-setup';

const CHECK_NAMES: Record<string, string> = {
  Vault: '보관함',
  State: '상태 폴더',
  Plugin: '플러그인',
  Hooks: '훅',
  'MCP server': 'MCP 서버',
  Backend: '백엔드',
  Capture: '수집',
  Digests: '요약 파일',
  Notes: '노트',
  Index: '색인',
  Reported: '보고된 문제',
};

export const koSetup: typeof enSetup = {
  backends: { cli: 'Claude Code', api: 'Anthropic API 키', local: '로컬 모델' },
  connection: {
    none: 'Casebook이 아직 Claude Code에 연결되지 않았습니다.',
    here: (vault) => `이 기기의 Claude Code는 이 보관함(${vault})을 사용합니다.`,
    elsewhere: (vault) =>
      `이 기기의 Claude Code는 다른 보관함(${vault})을 사용합니다. 이 보관함에서는 아무 작업도 하지 않습니다.`,
  },
  checkName: (english) => CHECK_NAMES[english] ?? english,
  checks: { ok: '정상', warning: '경고', failed: '실패' },
  connect: {
    open: '연결…',
    title: 'Claude Code 연결',
    action: '연결',
    intro: 'Casebook은 세션에서 얻은 교훈을 이 보관함에 노트로 남기고, 필요한 순간에 알맞은 교훈을 꺼내 줍니다.',
    switching: (vault) =>
      `다른 보관함(${vault})이 연결되어 있습니다. 연결하면 이 보관함으로 바뀌며, 그쪽 노트는 그대로 남습니다.`,
    looking: 'Claude Code와 Node를 찾는 중…',
    lookAgain: '다시 찾기',
    toolPath: '전체 경로',
    toolProblems: {
      missing: (tool) => `${tool}를 찾지 못했습니다.`,
      sandboxed: (tool) => `Flatpak에서는 시스템의 ${tool}가 보이지 않으므로 홈 폴더 아래에 있어야 합니다.`,
      broken: (tool) => `${tool}를 찾았지만 실행되지 않습니다.`,
      'too-old': (tool) => `찾은 ${tool}의 버전이 너무 낮습니다.`,
    },
    toolFixes: {
      claude: '설치하거나 경로를 입력하세요. API 키나 로컬 모델로 추출할 수도 있습니다.',
      node: 'nodejs.org에서 Node 20 이상을 설치하거나 경로를 입력하세요.',
    },
    payer: '비용 부담',
    cap: (cap) => `하루 한도는 ${cap}입니다.`,
    endpoint: '엔드포인트',
    endpointHelp: 'llama.cpp, Ollama, LM Studio 같은 OpenAI 호환 서버입니다.',
    recorded: '기록할 프로젝트',
    recordedAll:
      '새 프로젝트를 포함해 이 기기의 모든 프로젝트를 기록합니다. 제외하려면 선택을 해제하거나, 폴더나 Git 원격 주소를 한 줄에 하나씩 적으세요.',
    recordedOnly: (allowed) => `${allowed}만 기록합니다. 그중 제외할 것을 한 줄에 하나씩 적으세요.`,
    recordedCount: (recorded, known) => `프로젝트 ${known}개 중 ${recorded}개 기록`,
    findProject: '프로젝트 찾기',
    widened: (entry) =>
      `이 프로젝트를 포함하던 “${entry}” 항목을 그 안의 나머지 프로젝트로 바꿨습니다. 그곳의 새 프로젝트는 기록됩니다.`,
    excludeExample: '~/외주/고객사',
    codexHelp:
      'Codex에도 같은 교훈을 전달하고 Codex 세션에서도 배웁니다. 그 세션은 교훈을 추출하는 모델로 전송됩니다. 연결한 뒤 Codex에서 /hooks로 훅을 신뢰하세요.',
    synced: '보관함을 동기화하면 조각도 함께 복사됩니다',
    syncedHelp:
      '조각은 비밀 값만 가린, 원문에 가까운 세션의 일부입니다. Git은 무시하지만 Obsidian Sync, iCloud, Dropbox는 복사합니다.',
    files: '쓰게 될 파일',
    filesHelp:
      '훅은 이 플러그인에 들어 있어 아무것도 내려받지 않습니다. CLAUDE.md에는 기존 내용을 두고 가져오기 두 개만 추가합니다.',
    done: '연결했습니다. 이제부터 Claude Code 세션을 수집합니다. 열려 있는 세션은 다시 시작하세요.',
    donePaused: '연결했지만 수집은 아직 일시 중지 상태입니다. 사이드바에서 재개하세요.',
    removeInstalled: '설치한 제안도 제거',
    removeInstalledHelp: (names) =>
      `${names}. 직접 고친 파일은 남깁니다. 남겨 두면 나중에 사이드바에서 하나씩 되돌릴 수 있습니다.`,
    disconnect: '연결 해제',
    disconnectText: '훅과 CLAUDE.md의 가져오기를 제거하고, 수집과 회상을 멈춥니다. 노트는 그대로 남습니다.',
  },
  backfill: {
    none: '배울 수 있는 지난 세션이 남아 있지 않습니다.',
    start: '시작',
    resume: '이어 하기',
    unknownProject: '알 수 없는 프로젝트',
    budget: '예산(미국 달러)',
    budgetHelp: '이 예산(미국 달러)에 이르면 멈춥니다. 하루 한도와는 별개입니다.',
    intro: (sessions) =>
      `Claude Code에 **지난 세션 ${sessions}개**가 남아 있으며, 30일이 지나면 삭제됩니다. 시작하기 전에는 비용이 들지 않습니다.`,
    unfinished: (slices) => `지난번에 남은 조각 ${slices}개가 포함되어 있습니다.`,
    project: (sessions, cost) => `세션 ${sessions}개 · 약 ${cost}`,
    total: (cost) => `모두 약 ${cost}`,
  },
  settings: {
    groups: { distilling: '추출', capture: '수집', sync: '다른 기기' },
    connection: '연결',
    key: { name: 'API 키', desc: '이 기기의 Obsidian 비밀 저장소에만 보관합니다.' },
    dailyBudget: { name: '하루 한도', desc: '이 기기에서 하루에 쓸 금액입니다(미국 달러, 정가 기준).' },
    extractModel: { name: '추출 모델', desc: '교훈을 작성합니다.' },
    triage: { name: '선별', desc: '추출할 만한 부분을 작은 모델이 먼저 고릅니다.' },
    triageModel: { name: '선별 모델', desc: '모든 조각을 읽으므로 저렴한 모델이 좋습니다.' },
    localModel: { name: '로컬 모델', desc: '서버에 등록된 모델 이름입니다.' },
    localContextTokens: { name: '컨텍스트 크기', desc: '토큰 수입니다. 더 긴 조각은 나누어 보냅니다.' },
    timeoutSeconds: { name: '제한 시간', desc: '답 하나를 기다리는 시간(초)입니다.' },
    language: { name: '교훈 언어', desc: '화면 언어는 Obsidian의 언어를 따릅니다.' },
    languages: { auto: '대화 언어에 맞춤', en: 'English', ko: '한국어' },
    exclude: { name: '제외할 프로젝트', desc: '수집하지 않을 폴더나 Git 원격 주소를 한 줄에 하나씩 적습니다.' },
    allow: { name: '허용할 프로젝트', desc: '하나라도 적으면 적은 프로젝트만 수집합니다.' },
    savePhrases: {
      name: '저장 문구',
      desc: '한 줄에 하나씩 적습니다. 프롬프트에 이 문구만 입력하면 세션을 저장합니다.',
    },
    quietMinutes: { name: '대기 시간', desc: '열린 세션이나 수정한 출처가 이 시간(분) 동안 조용하면 읽습니다.' },
    promptLog: { name: '프롬프트 기록', desc: '제안에 쓰도록 내 프롬프트를 비밀 값을 가려 보관합니다.' },
    expireSlicesDays: {
      name: '오래된 조각 정리',
      desc: '추출이 끝난 조각을 이 일수가 지나면 휴지통으로 옮깁니다. 인용문은 남습니다. 0이면 모두 보관합니다.',
    },
    hideRaw: { name: '검색에서 조각 제외', desc: 'Obsidian의 제외된 파일에 Casebook/raw를 추가합니다.' },
    hideByHand: (folder) =>
      `여기서는 바꿀 수 없습니다. 설정의 파일 및 링크, 제외된 파일에서 ${folder} 항목을 직접 고치세요.`,
    device: '넣어 둔 파일',
    deviceHere: '이 기기가 추출합니다. 조각은 수집한 기기가 각각 추출합니다.',
    deviceOther: '비용이 한 번만 들도록 다른 기기가 추출합니다.',
    remote: {
      name: 'Git 원격 저장소',
      desc: '추출이 끝나면 교훈을 푸시합니다. 비공개 저장소를 쓰세요. 비워 두면 동기화하지 않습니다.',
    },
    remoteAddress: '주소',
    syncRaw: { name: '조각도 동기화', desc: '조각과 프롬프트 기록도 푸시합니다. 교훈은 이것 없이도 온전합니다.' },
  },
};
