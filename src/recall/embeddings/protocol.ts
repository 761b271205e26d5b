// One line of JSON each way, on a connection of its own.
import type { Machine } from '../../machine/machine';
import { embeddingsPath } from './models';

/** Written by the helper once it is ready, and readable by its user alone. */
export interface Address {
  socket: string;
  /** Windows lets other users open a named pipe. */
  token: string;
}

export interface HelperRequest {
  token: string;
  texts: string[];
  stop?: boolean;
}

/** A `Similarities`, with its bytes in base64. A text that the model cannot read is left out. */
export type Reply = [text: string, segments: [name: string, bytes: string][]][];

export const addressFile = (machine: Machine): string => embeddingsPath(machine, 'helper.json');
