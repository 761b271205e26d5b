import type { SessionEvents } from '../hook-input';

export const claudeCodeEvents: SessionEvents = {
  commandPrefix: '/casebook:',
  eventOf: ({ env }, input) => ({
    ...input,
    agent: 'claude-code',
    folder: env.CLAUDE_PROJECT_DIR || input.cwd,
    isAttended: env.CLAUDE_CODE_SESSION_ATTENDED !== '0' && env.CLAUDE_CODE_ENTRYPOINT !== 'sdk-cli',
  }),
  mayHoldFailure: (line) => line.includes('"is_error":true'),
};
