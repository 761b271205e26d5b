import { CasebookError, type Values } from '../text/errors';
import { CHOICES, DEFAULT_SETTINGS, type Settings } from './config';

const MINIMUM: Partial<Record<keyof Settings, number>> = { localContextTokens: 4096, timeoutSeconds: 1 };

const isSetting = (key: string): key is keyof Settings => Object.hasOwn(DEFAULT_SETTINGS, key);

const HOME_VARIABLE =
  /^(?:%(?:USERPROFILE|HOME)%|%HOMEDRIVE%%HOMEPATH%|\$\{?(?:env:)?(?:USERPROFILE|HOME)\}?)(?=[\\/]|$)/i;

const ENTRY = /\s*(?:"([^"\n]*)"|'([^'\n]*)'|“([^”\n]*)”|([^,;\n]+))/g;
const LINE = /^[^\S\n]*(?:(?:"([^"\n]*)"|'([^'\n]*)'|“([^”\n]*)”)[^\S\n]*|(.+))$/gm;

const entriesBy = (pattern: RegExp, typed: string): string[] =>
  [...typed.matchAll(pattern)].flatMap(([, ...forms]) => forms.find(Boolean)?.trim().replace(HOME_VARIABLE, '~') || []);

/** Entries are separated by commas, semicolons or lines, and may be quoted, as Windows' "Copy as path" does. */
export const listEntries = (typed: string): string[] => entriesBy(ENTRY, typed);

/**
 * Turns what a person typed into a change of settings, or says what is wrong with it. A list is comma-separated, unless
 * it comes from a field that takes `oneALine`, where a comma is part of its entry.
 */
export function parseSetting(key: string, typed: string, { oneALine = false } = {}): Partial<Settings> {
  if (!isSetting(key)) {
    const known = Object.keys(DEFAULT_SETTINGS).join(', ');
    throw new CasebookError('bad-setting', `"${key}" is not a setting. The settings are: ${known}.`);
  }
  const invalid = (expected: string, code = 'bad-setting', values?: Values): Error =>
    new CasebookError(code, `${key} must be ${expected}.`, values);
  const text = typed.trim();
  const fallback = DEFAULT_SETTINGS[key];

  if (Array.isArray(fallback)) {
    const items = listEntries(text);
    // Hooks run in every folder and with other variables, so such a path would silently exclude the wrong project.
    // A file: address, or a wildcard that is not the whole last name, would match nothing.
    const unfixed =
      key !== 'savePhrases' &&
      items.find((item) => /^\.\.?(?:[\\/]|$)|^[%$]|^file:|\*/.test(item.replace(/[\\/]\*+$/, '')));
    if (unfixed)
      throw invalid(`given in full paths, such as ~/clients, and "${unfixed}" is not one`, 'bad-path', {
        entry: unfixed,
      });
    return { [key]: oneALine ? entriesBy(LINE, text) : items };
  }
  if (typeof fallback === 'boolean') {
    if (!/^(true|false)$/i.test(text)) throw invalid('true or false');
    return { [key]: text.toLowerCase() === 'true' };
  }
  if (typeof fallback === 'number') {
    const minimum = MINIMUM[key] ?? 0;
    if (!/^(?:\d*\.)?\d+$/.test(text) || Number(text) < minimum)
      throw invalid(`a number, ${minimum} or more`, 'bad-number', { minimum });
    return { [key]: Number(text) };
  }
  if (key === 'language' && !CHOICES.language.some((choice) => choice === text)) {
    throw invalid(`one of ${CHOICES.language.join(', ')}`);
  }
  if (!text && fallback) throw invalid('a model name', 'bad-model');
  return { [key]: text };
}
