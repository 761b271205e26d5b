// A numbered list that the user was shown, so that "1, 3" means what they saw, even if the list has changed since.
import { parseJson, readJson, takeText, writeJson } from '../machine/files';
import type { Machine } from '../machine/machine';
import { sessionFile } from '../recall/session/session-log';
import { CasebookError } from '../text/errors';

type List = 'suggestions' | 'review';

const ALL = /^(?:all|전부|모두|전체)[.!]?$/i;
const NUMBERS = /^\d{1,3}번?(?:(?:[\s,&]|and){1,9}\d{1,3}번?){0,99}[.!]?$/i;

const listFile = (machine: Machine, session: string, list: List): string =>
  sessionFile(machine, session, `${list}.json`);

export const noteListed = (machine: Machine, session: string, list: List, ids: string[]): void =>
  writeJson(listFile(machine, session, list), { ids });

export const listed = (machine: Machine, session: string, list: List): string[] =>
  readJson<{ ids: string[] }>(listFile(machine, session, list))?.ids ?? [];

export const takeListed = (machine: Machine, session: string, list: List): string[] =>
  parseJson<{ ids: string[] }>(takeText(listFile(machine, session, list)))?.ids ?? [];

export const isPick = (words: string): boolean => ALL.test(words) || NUMBERS.test(words);

/** The items that a pick such as "1, 3" or "all" names. */
export function picked(items: string[], pick: string): string[] {
  if (ALL.test(pick)) return items;
  return [...new Set(pick.match(/\d+/g)?.map(Number))].map((number) => {
    const item = items[number - 1];
    if (item === undefined) throw new CasebookError('bad-pick', `The list has no ${number}, so nothing was changed.`);
    return item;
  });
}
