import type { enProblems } from './en-causes';
import { koSetup } from './ko-setup';
import type { MessagesByCode } from './wording';

const DISK_FULL = '디스크에 남은 공간이 없습니다. 공간을 확보하면 이어서 처리합니다.';
const REFUSED = '파일에 접근할 권한이 없습니다. 보관함과 ~/.casebook의 권한을 확인하세요.';

export const koCauses: MessagesByCode = {
  // Settings and connecting
  'bad-setting': '이 설정에 쓸 수 없는 값입니다.',
  'bad-number': ({ minimum }) => `${minimum} 이상의 숫자를 입력하세요.`,
  'bad-model': '모델 이름을 입력하세요.',
  'bad-path': ({ entry }) => `~/clients처럼 전체 경로를 입력하세요. “${entry}” 항목은 전체 경로가 아닙니다.`,
  'bad-endpoint': '엔드포인트는 비밀번호나 쿼리가 없는 http 또는 https 주소여야 합니다.',
  'config-damaged': ({ file, key }) =>
    `${file} 파일${key ? `의 “${key}” 값이 잘못되었습니다` : '이 올바른 JSON이 아닙니다'}. 고치거나, 삭제한 뒤 다시 연결하세요.`,
  'newer-format': '더 새로운 버전의 Casebook이 쓴 파일입니다. Casebook을 업데이트하세요.',
  'vault-missing': ({ root }) => `${root} 폴더가 없습니다. 폴더를 되돌려 놓거나, 다시 연결해 새로 시작하세요.`,
  'not-connected': koSetup.connection.none,
  'in-the-way': ({ path }) =>
    `${path} 위치에 Casebook의 것이 아닌 파일이 있습니다. 다른 곳으로 옮긴 뒤 다시 연결하세요.`,
  'imports-read-only': ({ lines }) =>
    `CLAUDE.md와 rules 폴더가 읽기 전용입니다. Claude가 요약 파일을 보게 하려면 둘 중 한 곳에 다음 줄을 추가하세요.\n${lines}`,
  'file-in-use': ({ file }) =>
    `${file} 파일이 다른 프로그램에서 열려 있거나 읽기 전용입니다. 파일을 닫거나 쓰기를 허용한 뒤 다시 시도하세요.`,
  busy: '다른 Casebook 프로세스가 작업 중입니다. 끝난 뒤 다시 시도하세요.',

  // Capture
  paused: '수집이 일시 중지되어 있습니다. 중지한 동안의 작업은 나중에도 수집하지 않습니다.',
  excluded: '수집하지 않는 프로젝트입니다. 설정의 “제외할 프로젝트”와 “허용할 프로젝트”를 확인하세요.',
  'opted-out': '그 세션에서는 수집을 껐습니다.',
  'nothing-to-save': '세션에 수집할 수 있는 대화가 없습니다.',
  'no-session': '세션의 대화 기록을 찾지 못했습니다.',
  disabled: 'CASEBOOK_DISABLE=1이 설정되어 있어 수집, 회상, 추출을 하지 않습니다.',

  // Dropped files
  empty: '추출할 내용이 없습니다. 텍스트를 선택하거나 다른 노트를 여세요.',
  'too-large': '크기 제한을 넘습니다. 파일을 나누거나 줄이세요.',
  'too-deep': '대화 내보내기 파일이라고 보기에는 JSON의 중첩이 너무 깊습니다.',
  'not-text': '바이너리이거나 UTF-8이 아닌 텍스트입니다. UTF-8로 다시 저장하세요.',
  'unknown-format':
    '읽을 수 없는 형식입니다. Markdown, 텍스트, JSONL 대화 기록이나 ChatGPT, claude.ai에서 내려받은 zip을 그대로 쓰세요.',
  'bad-shared-file':
    '공유 파일에 병합 충돌이 있거나, 닫는 주석이 없거나, 닫히지 않은 코드 블록이 있거나, 저장소 안의 UTF-8 파일이 아닙니다. 파일을 먼저 고치세요.',
  'shared-file-changed': '보여 준 뒤에 파일이 바뀌었습니다. 다시 공유하세요.',
  'bad-zip': 'zip이 불완전하거나 손상되었거나 암호가 걸려 있습니다. 다시 내려받으세요.',
  'inner-zip':
    '내보내기 파일이 이 zip 안에 또 다른 zip으로 들어 있습니다. 압축을 풀고 Conversations로 시작하는 zip을 쓰세요.',
  'not-downloaded':
    'claude.ai 내보내기의 목록 파일입니다. 그 안의 링크를 브라우저에서 열어 conversations zip을 같은 폴더에 저장하세요.',
  'bad-json': 'JSON이 손상되었습니다. 다시 내보내세요.',
  'bad-archive': '압축된 데이터가 손상되었거나 중간에 끊겼습니다. 다시 복사하세요.',
  'unfinished-json': 'JSON이 중간에 끊겼습니다. 복사가 끝나기를 기다리거나 다시 내보내세요.',
  'no-conversation': 'Claude Code나 Codex의 대화가 들어 있지 않습니다.',
  'partly-read': '손상되었거나 너무 긴 줄, 또는 YYYY-MM-DD 형식이 아닌 날짜를 뺐습니다. 나머지는 사용합니다.',
  unreadable: '파일을 읽지 못했습니다. 다시 저장하거나 내보내세요.',
  'source-changed': '그 사이에 파일이 바뀌었습니다. 다음번에 다시 읽습니다.',

  // Notes and projects
  'bad-properties': ({ name }) =>
    name
      ? `${name} 속성의 값을 이해할 수 없습니다. 값을 고치세요.`
      : '속성을 읽을 수 없습니다. 맨 위의 두 --- 줄 사이에 올바른 속성이 한 묶음만 있는지, project의 철자가 맞는지 확인하세요.',
  conflict: '충돌 표시 사이에 두 가지 버전이 있습니다. 하나만 남기고 표시를 지우세요.',
  copy: ({ original }) =>
    `${original}의 사본이어서 원본을 대신 사용합니다. 필요한 내용을 옮긴 뒤 삭제하거나, 제목과 파일 이름을 따로 붙이세요.`,
  'note-too-large': '2MB를 넘습니다. 노트를 나누거나 raw/로 옮기세요.',
  'text-missing': '본문이 없습니다. 동기화가 끝나기를 기다리거나 교훈을 작성하세요.',
  evicted: 'iCloud가 이 기기에서 파일을 내렸습니다. Finder에서 보관함에 “다운로드 유지”를 선택하세요.',
  'unlinked-project': ({ project }) =>
    `“${project}” 프로젝트에 연결된 폴더가 없습니다. 이름을 고치거나 “프로젝트에 폴더 연결”을 쓰세요.`,
  'empty-hub': '비어 있어 프로젝트를 기밀로 취급합니다. 동기화를 기다리거나 “프로젝트에 폴더 연결”을 쓰세요.',
  'missing-records': '비용을 낸 내역의 기록이 온전하지 않아 추출을 미룹니다. 사이드바를 확인하세요.',
  'no-lesson': '노트가 삭제되었거나 속성을 읽을 수 없습니다. 아무것도 바꾸지 않았습니다.',
  'bad-lesson': '교훈은 비어 있지 않고, 20,000자 이하이며, 비밀 값이 없어야 합니다.',
  dismissed: '전에 삭제한 교훈입니다.',
  'not-written': '노트를 쓰지 못했습니다. 다시 시도하세요.',
  'bad-digest': '요약 파일이 온전하지 않거나 너무 큽니다. 직접 쓴 내용을 옮긴 뒤 파일을 삭제하세요.',
  confidential: '기밀 프로젝트에서 나온 것은 그 프로젝트 밖에서 쓸 수 없습니다.',
  'no-project': '프로젝트를 하나로 정할 수 없습니다.',
  'no-folder': '이 기기에 그 폴더가 없습니다. Claude Code를 실행하는 폴더를 지정하세요.',
  'no-scope': '폐기 요청에는 범위가 없습니다. 수락하거나 거절하세요.',
  'folder-taken':
    '그 폴더는 다른 프로젝트에 속해 있습니다. 두 프로젝트를 합치거나, 그쪽 허브에서 폴더의 키를 지우세요.',
  'same-project': '서로 다른 두 프로젝트를 고르세요.',
  'index-damaged': '검색 색인이 손상되었습니다. 노트에는 영향이 없으며 곧 다시 만듭니다.',
  'not-found': '찾는 항목이 없습니다. 다시 검색하세요.',

  // Suggestions
  'file-exists': ({ file }) => `${file} 파일이 이미 있어 덮어쓰지 않습니다. 다른 곳으로 옮긴 뒤 다시 시도하세요.`,
  'codex-read-only': ({ file }) =>
    `${file} 파일이 읽기 전용이어서 Codex를 연결하지 않았습니다. 쓰기를 허용한 뒤 다시 시도하세요.`,
  'codex-inline-table': ({ file }) =>
    `${file}의 mcp_servers가 인라인 테이블이어서 추가할 수 없습니다. [mcp_servers.이름] 형식으로 고친 뒤 다시 시도하세요.`,
  'bad-settings': ({ file }) => `${file} 파일의 형식이 잘못되어 건드리지 않았습니다. 고친 뒤 다시 시도하세요.`,
  'not-installed': '설치되어 있지 않은 제안입니다.',
  'not-dismissed': '숨긴 적이 없는 제안입니다.',

  // Git sync
  'no-remote': '동기화가 꺼져 있습니다. 설정에서 Git 원격 저장소를 지정하세요.',
  'bad-remote': '비밀번호나 토큰이 없는 Git 원격 주소를 입력하세요. 인증에는 SSH나 Git 자격 증명 도우미를 쓰세요.',
  'no-git': 'git을 찾지 못했습니다. 설치하세요.',
  'git-failed': ({ said }) =>
    `잃은 것은 없습니다. Git이 아무것도 묻지 않고 원격 저장소에 접속하는지 확인하세요. (${said})`,
  'sync-failed': '동기화하지 못했습니다. 사이드바를 확인하세요.',
  'held-back': ({ path }) => `${path} 파일에 비밀 값이 있거나, 20MB를 넘거나, 본문이 사라져 보내지 않았습니다.`,

  // The system's own
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EACCES: REFUSED,
  EPERM: REFUSED,
  EROFS: '디스크가 읽기 전용입니다. 쓸 수 있게 되면 이어서 처리합니다.',
  EBUSY: '다른 프로그램이 파일을 사용 중입니다. 잠시 뒤 다시 시도하세요.',
};

export const koProblems: typeof enProblems = {
  capture: '세션을 수집하지 못했습니다.',
  'capture-gap': '세션의 일부를 수집하지 못했습니다.',
  digests: '요약 파일이 최신 상태가 아닙니다.',
  refresh: '요약 파일이나 색인이 최신 상태가 아닙니다.',
  runner: '추출이 멈췄습니다.',
  backlog: '추출이 며칠째 밀려 있습니다.',
  sync: '동기화를 마치지 못했습니다.',
  hook: 'Claude Code의 훅이 실패했습니다.',
  version: '훅과 이 플러그인의 버전이 다릅니다. 다시 연결하세요.',
  embeddings: '의미 기반 회상에 실패해 단어로 찾았습니다.',
  suggest: '제안을 찾다가 실패했습니다.',
  'missing-notes': '여러 노트가 사라졌습니다.',
  'missing-records': '일부 기록이 사라졌습니다.',
  'evicted-records': 'iCloud가 이 기기에서 일부 기록을 내렸습니다. Finder에서 보관함에 “다운로드 유지”를 선택하세요.',
  other: '백그라운드 작업에 문제가 생겼습니다.',
};
