import { InvalidArgumentError } from 'commander';

export function parseBudget(typed: string): number {
  const amount = /^\$?(\d+\.?\d*|\.\d+)$/.exec(typed.trim())?.[1];
  if (amount === undefined) throw new InvalidArgumentError('Give an amount in US dollars, such as 2.50.');
  return Number(amount);
}
