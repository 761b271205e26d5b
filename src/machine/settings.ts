import { CasebookError } from '../text/errors';
import { CHOICES, DEFAULT_SETTINGS, type Settings } from './config';

const MINIMUM: Partial<Record<keyof Settings, number>> = { localContextTokens: 4096, timeoutSeconds: 1 };

const isSetting = (key: string): key is keyof Settings => Object.hasOwn(DEFAULT_SETTINGS, key);

const HOME_VARIABLE =
  /^(?:%(?:USERPROFILE|HOME)%|%HOMEDRIVE%%HOMEPATH%|\$\{?(?:env:)?(?:USERPROFILE|HOME)\}?)(?=[\\/]|$)/i;

/** Entries are separated by commas, semicolons or lines, and may be quoted, as Windows' "Copy as path" does. */
export const listEntries = (typed: string): string[] =>
  [...typed.matchAll(/\s*(?:"([^"\n]*)"|'([^'\n]*)'|“([^”\n]*)”|([^,;\n]+))/g)].flatMap(
    ([, ...forms]) => forms.find(Boolean)?.trim().replace(HOME_VARIABLE, '~') || [],
  );

/** Turns what a person typed into a change of settings, or says what is wrong with it. Lists are comma-separated. */
export function parseSetting(key: string, typed: string): Partial<Settings> {
  if (!isSetting(key)) {
    const known = Object.keys(DEFAULT_SETTINGS).join(', ');
    throw new CasebookError('bad-setting', `"${key}" is not a setting. The settings are: ${known}.`);
  }
  const invalid = (expected: string): Error => new CasebookError('bad-setting', `${key} must be ${expected}.`);
  const text = typed.trim();
  const fallback = DEFAULT_SETTINGS[key];

  if (Array.isArray(fallback)) {
    const items = listEntries(text);
    // Hooks run in every folder and with other variables, so such a path would silently exclude the wrong project.
    const unfixed = key !== 'savePhrases' && items.find((item) => /^\.\.?(?:[\\/]|$)|^[%$]/.test(item));
    if (unfixed) throw invalid(`given in full paths, such as ~/clients, and "${unfixed}" is not one`);
    return { [key]: items };
  }
  if (typeof fallback === 'boolean') {
    if (!/^(true|false)$/i.test(text)) throw invalid('true or false');
    return { [key]: text.toLowerCase() === 'true' };
  }
  if (typeof fallback === 'number') {
    const minimum = MINIMUM[key] ?? 0;
    if (!/^(?:\d*\.)?\d+$/.test(text) || Number(text) < minimum) throw invalid(`a number, ${minimum} or more`);
    return { [key]: Number(text) };
  }
  if (key === 'language' && !CHOICES.language.some((choice) => choice === text)) {
    throw invalid(`one of ${CHOICES.language.join(', ')}`);
  }
  if (!text && fallback) throw invalid('a model name');
  return { [key]: text };
}
