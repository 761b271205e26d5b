// The prompt log: one Markdown file a day and device. Hooks append to it, and a rewind or `forget` removes entries.
import fs from 'node:fs';
import { appendLine, namesIn, parseJson } from '../machine/files';
import { localDay, localTime } from '../text/dates';
import { assertKnownFormat } from '../text/errors';
import { inert, plain } from '../text/inert';
import { absolute, assertPresent, FORMAT, readFile, type VaultFolder } from '../vault/folder';
import { escapeMarkup } from '../vault/records';

const FOLDER = 'prompts';
/** It quotes prompts, so it lives with the log, which git sync leaves on this machine. */
export const REPORT_NOTE = `${FOLDER}/Suggestions.md`;

const ENTRY = /^(?:## [\d:]+\s{1,9})?`(\{.*\})`\s{1,9}((?:>.*\r?\n?)+)/gm;

export interface LoggedPrompt {
  at: string;
  session: string;
  cwd: string;
  prompt: string;
}

export const promptFileOf = ({ machine }: VaultFolder, at: Date): string =>
  `${FOLDER}/${localDay(at)}-${machine.config.device}.md`;

const unquoted = (quote: string): string => plain(quote.replace(/\r\n?/g, '\n').replace(/^> ?/gm, '')).trim();

export function appendPrompt(vaultFolder: VaultFolder, { prompt, session, cwd }: Omit<LoggedPrompt, 'at'>): void {
  assertPresent(vaultFolder);
  const now = new Date();
  const file = absolute(vaultFolder, promptFileOf(vaultFolder, now));
  const origin = escapeMarkup(JSON.stringify({ at: now.toISOString(), session, cwd }));
  const quote = inert(prompt.replace(/\r\n?|[\u2028\u2029]/g, '\n')).replace(/^/gm, '> ');
  if (!fs.existsSync(file)) {
    fs.mkdirSync(absolute(vaultFolder, FOLDER), { recursive: true });
    fs.appendFileSync(file, `---\ncasebook: ${FORMAT}\n---\n`);
  }
  appendLine(file, `## ${localTime(now)}\n\`${origin}\`\n${quote}\n`);
}

/** The log's files, the latest day first. */
export const promptFiles = (vaultFolder: VaultFolder): string[] =>
  namesIn(absolute(vaultFolder, FOLDER))
    .filter((name) => /^\d{4}-.*\.md$/.test(name))
    .sort()
    .reverse()
    .map((name) => `${FOLDER}/${name}`);

export function assertNotNewer(text: string, file: string): void {
  assertKnownFormat(/^casebook: *(\d+)/m.exec(text)?.[1], FORMAT, file);
}

/** Entries that were torn by a crash, or that the user has taken apart, are left out. */
export function readPrompts(vaultFolder: VaultFolder, file: string): LoggedPrompt[] {
  const text = (readFile(vaultFolder, file) ?? '').replace(/\r\n?/g, '\n');
  assertNotNewer(text, file);
  return [...text.matchAll(ENTRY)].flatMap(([, origin, quote = '']) => {
    const { at, session, cwd } = parseJson<Record<string, unknown>>(origin) ?? {};
    if (typeof at !== 'string' || typeof session !== 'string' || typeof cwd !== 'string') return [];
    return { at, session, cwd, prompt: unquoted(quote) };
  });
}

/** A log file's text without some of its entries. */
export const withoutEntries = (text: string, isDropped: (entry: Partial<LoggedPrompt>) => boolean): string =>
  text.replace(ENTRY, (entry, origin: string, quote: string) =>
    isDropped({ ...parseJson<LoggedPrompt>(origin), prompt: unquoted(quote) }) ? '' : entry,
  );
