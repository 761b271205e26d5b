import type { enShare } from './en-share';

export const koShare: typeof enShare = {
  title: (name) => `${name}의 교훈 공유`,
  intro: '고른 교훈을 저장소의 파일에 씁니다. Claude Code는 Casebook 없이도 이 파일을 읽습니다.',
  agents: 'AGENTS.md에도 쓰기',
  agentsHelp: 'Codex 등 다른 에이전트용입니다. 한 번 쓰고 나면 항상 함께 갱신합니다.',
  noFolder: (name) => `${name}에 속한 폴더를 입력하세요.`,
  writes: (files) => `${files}에 들어갈 내용:`,
  upToDate: '공유한 교훈이 최신 상태입니다:',
  nothing: '고른 교훈이 없습니다.',
  write: '쓰기',
  written: '교훈을 저장소에 썼습니다. 커밋하면 공유됩니다.',
  omissions: {
    declined: '직접 제외했거나 팀원에게서 가져온 교훈입니다.',
    preference: '개인 취향일 수 있습니다.',
    remembered: '직접 쓴 내용이라 개인 취향일 수 있습니다.',
    machine: '한 컴퓨터에만 해당합니다.',
    secret: '비밀 정보가 들어 있는 것 같습니다.',
    personal: '홈 폴더나 이메일 주소가 들어 있습니다.',
    long: '너무 길어 통째로 공유할 수 없습니다.',
  },
};
