// The real client's interactive interface, in a tmux server of its own.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import which from 'which';
import { CLIENT, DUMMY_KEY } from './sandbox';

export const hasTmux = which.sync('tmux', { nothrow: true }) !== null;

export function openTerminal(box, args = []) {
  box.write(path.join(box.claudeDir, '.claude.json'), {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
    projects: { [box.project]: { hasTrustDialogAccepted: true } },
  });
  const socket = path.join(box.root, 'tmux');
  const tmux = (...words) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...words], {
      env: { ...box.env, PATH: `${box.env.PATH}:${process.env.PATH}` },
      encoding: 'utf8',
    });
  tmux('new-session', '-d', '-x', '200', '-y', '60', '-c', box.project, 'env', `PATH=${box.env.PATH}`, CLIENT, ...args);
  onTestFinished(() => void tmux('kill-server'));

  const screen = () => tmux('capture-pane', '-p');
  const shows = (text) => expect.poll(screen, { timeout: 60_000 }).toContain(text);
  async function submit(text) {
    tmux('send-keys', '-l', text);
    await shows(text);
    tmux('send-keys', 'Enter');
  }
  return { shows, submit };
}
