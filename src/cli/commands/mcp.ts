import type { Define } from '../command';

export const define: Define = (command) => {
  command.action(async () => void (await import('../../../hook/server')));
};
