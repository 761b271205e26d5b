import { SECRET_RULES, type SecretRule } from './secret-rules';

export const REDACTED = '[REDACTED]';

/** A value that was passed over may itself hold a name and a value, as a query string does. This much is read again. */
const REREAD_CHARACTERS = 200;

function applyRule(text: string, { hint, pattern, accepts }: SecretRule, secrets?: string[]): string {
  if (!hint.test(text)) return text;
  let result = '';
  let copied = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, lead = '', found = ''] = match;
    const quote = /^\\?["'`]/.exec(found)?.[0] ?? '';
    const value = found.slice(quote.length, quote && found.endsWith(quote) ? -1 : undefined);
    const start = match.index + lead.length + quote.length;
    if (value && accepts(value, { lead, quoted: quote !== '' })) {
      result += text.slice(copied, start) + REDACTED;
      copied = start + value.length;
      secrets?.push(value);
    } else {
      pattern.lastIndex = Math.max(match.index + 1, start, pattern.lastIndex - REREAD_CHARACTERS);
    }
  }
  return result + text.slice(copied);
}

/** Replaces keys, tokens and passwords, and keeps their names. Call it before clipping: half a secret has no shape. */
export const redact = (text: string): string => SECRET_RULES.reduce((rest, rule) => applyRule(rest, rule), text);

export function secretsIn(text: string): string[] {
  const secrets: string[] = [];
  SECRET_RULES.reduce((rest, rule) => applyRule(rest, rule, secrets), text);
  return secrets;
}

export const holdsSecret = (text: string): boolean => redact(text) !== text;
