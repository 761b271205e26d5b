import type { Command } from 'commander';

/** Each file in `commands/` exports this: it adds arguments, options and an action to a command that has its name. */
export type Define = (command: Command) => void;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

export function warn(text: string): void {
  process.stderr.write(`${text}\n`);
}
