// What "Check the set-up" finds.
import { koSetup } from './ko-setup';
import type { MessagesByCode } from './wording';

const { toolProblems, toolFixes } = koSetup.connect;
const BACKENDS: Record<string, string> = koSetup.backends;
const RECONNECT = '다시 연결하세요.';

const toolChecks = Object.entries(toolProblems).flatMap(([problem, say]) => [
  [`claude-${problem}`, `${say('Claude Code')} ${toolFixes.claude}`] as const,
  [`node-${problem}`, `${say('Node')} ${toolFixes.node}`] as const,
]);

const when = (time: string | number = ''): string => new Date(time).toLocaleString('ko');

export const koChecks: MessagesByCode = {
  ...Object.fromEntries(toolChecks),
  writable: ({ folder }) => String(folder),
  'tool-found': ({ path, version }) => `${path}, 버전 ${version}`,
  'tool-moved': ({ pinned, path }) => `${pinned} 파일이 더는 실행되지 않습니다. 다시 연결하면 ${path} 파일을 씁니다.`,
  payer: ({ backend = '', destination, spent }) => `${BACKENDS[backend]}, ${destination}. 오늘 비용은 ${spent}입니다.`,
  'capture-gap': 'Claude Code를 사용했는데 Casebook에는 아무것도 전달되지 않았습니다.',
  'capture-none': '아직 없습니다. 세션이 끝나면 조각을 만듭니다.',
  'capture-last': ({ last }) => `마지막 수집: ${when(last)}`,
  'capture-future': ({ last }) => `마지막 수집 시각(${when(last)})이 미래입니다. 이 기기의 시계를 확인하세요.`,
  'notes-read': ({ count }) => `노트 ${count}개`,
  'notes-withheld': ({ count, path }) =>
    `${path} 등 파일 ${count}개를 전달하지 않고 있습니다. 이유는 사이드바에 있습니다.`,
  'index-opens': '정상적으로 열립니다.',
  'index-missing': '없거나 손상되었습니다. 1분 안에 다시 만듭니다.',
  'not-checked': ({ said }) => `점검하지 못했습니다. Claude Code의 응답: ${said}`,
  'plugin-enabled': 'Claude Code가 불러옵니다.',
  'plugin-missing': `설치되어 있지 않습니다. ${RECONNECT}`,
  'plugin-disabled': '꺼져 있어 아무것도 수집하지 않습니다. “claude plugin enable casebook@skills-dir”을 실행하세요.',
  'plugin-not-checked': 'claude 명령이 없어 점검하지 못했습니다. 세션에서 /plugin으로 확인할 수 있습니다.',
  'plugin-blocked':
    'Claude Code가 불러오지 않아 아무것도 수집하지 않습니다. 관리자에게 “skills-dir” 소스를 허용해 달라고 요청하세요.',
  'plugin-errors': ({ said }) => `Claude Code가 일부를 불러오지 못합니다. ${RECONNECT} (${said})`,
  'hook-starts': ({ folder, installed }) => `${folder}, 버전 ${installed}`,
  'hook-missing': ({ folder }) => `${folder} 폴더가 없거나 손상되었습니다. ${RECONNECT}`,
  'hook-broken': ({ said }) => `시작되지 않습니다. ${RECONNECT} (${said})`,
  'hook-version': ({ installed, version }) =>
    `훅은 ${installed} 버전이고 이 플러그인은 ${version} 버전입니다. ${RECONNECT}`,
  'hooks-off': ({ file }) => `${file}의 “disableAllHooks” 때문에 수집과 회상이 꺼져 있습니다. 그 항목을 지우세요.`,
  'settings-invalid': ({ file }) =>
    `${file} 파일이 올바른 JSON이 아니어서 Claude Code가 무시합니다. 고친 뒤 ${RECONNECT}`,
  'server-starts': '정상적으로 시작하고 응답합니다.',
  'server-missing': `설치되어 있지 않아 세션 중에 아무것도 회상하지 않습니다. ${RECONNECT}`,
  'server-broken': ({ said }) => `시작되지 않습니다. ${RECONNECT} (${said})`,
  'server-unused': ({ file }) =>
    `시작은 되지만 지난 세션은 서버 없이 실행되어 아무것도 회상하지 못했습니다. 세션에서 /mcp를 확인하세요. --strict-mcp-config를 쓴다면 --mcp-config로 ${file} 파일도 지정하세요.`,
  'codex-trusted': ({ file }) => `${file}의 훅이 신뢰되어 있습니다.`,
  'exclusions-lost':
    '일부 프로젝트를 제외하던 설정이 사라져서 수집을 일시 중지했습니다. 설정에서 다시 제외한 뒤 수집을 재개하세요.',
  'codex-untrusted':
    'Codex는 신뢰하지 않은 훅을 실행하지 않습니다. codex를 시작해 /hooks를 입력하고 Casebook의 훅을 신뢰하세요.',
  'codex-hooks-missing': ({ file }) => `${file} 파일이 손상되었거나 Casebook의 훅이 없습니다. ${RECONNECT}`,
  'codex-hooks-off': ({ file }) =>
    `${file}의 [features]에서 훅이 꺼져 있어 수집과 회상을 하지 않습니다. 그 줄을 지우세요.`,
  'codex-server-missing': ({ file }) =>
    `Codex에 Casebook의 도구가 없습니다. ${file}에 [mcp_servers.casebook]이 있으면 지우고 ${RECONNECT}`,
  'digests-loaded': ({ file }) => `Claude Code가 ${file} 파일을 통해 둘 다 불러옵니다.`,
  'digests-at-start': '보관함이 네트워크 경로에 있어, 요약 파일의 교훈은 세션이 시작될 때 전달됩니다.',
  'digests-not-loaded': ({ file }) => `Claude Code가 ${file} 파일을 통해 요약 파일을 불러오지 않습니다. ${RECONNECT}`,
  'digests-not-checked': 'claude 명령이 없어 점검하지 못했습니다. 세션에서 /context로 확인할 수 있습니다.',
  'digest-missing': ({ file }) => `${file} 파일이 없습니다. 1분 안에 다시 만듭니다.`,
};
