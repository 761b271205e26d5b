import { CasebookError } from '../text/errors';
import { CHOICES, DEFAULT_SETTINGS, type Settings } from './config';

const MINIMUM: Partial<Record<keyof Settings, number>> = { localContextTokens: 4096, timeoutSeconds: 1 };

const isSetting = (key: string): key is keyof Settings => Object.hasOwn(DEFAULT_SETTINGS, key);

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
    const items = text.split(/[,\n]/).flatMap((item) => item.trim() || []);
    // Hooks run in every folder, so a relative one would silently exclude the wrong project.
    const relative = key !== 'savePhrases' && items.find((item) => /^\.\.?(?:[\\/]|$)/.test(item));
    if (relative) throw invalid(`given in full paths, such as ~/clients, and "${relative}" is not one`);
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
