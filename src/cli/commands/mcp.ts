import { createRequire } from 'node:module';
import path from 'node:path';
import type { Define } from '../command';

/** The server is a program of its own, which is always installed beside the command line. */
export const define: Define = (command) => {
  const server = path.join(__dirname, 'hook-server.cjs');
  command.action(() => void createRequire(server)(server));
};
