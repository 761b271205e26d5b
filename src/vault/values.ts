/** A property as text. An unquoted `[[link]]`, which YAML reads as nested lists, is given back as it was typed. */
export function asText(value: unknown): string | undefined {
  if (Array.isArray(value) && value.length === 1) {
    return Array.isArray(value[0]) ? `[[${value[0].join(', ')}]]` : asText(value[0]);
  }
  const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return (isScalar && String(value).trim().normalize('NFC')) || undefined;
}

/** A property as a list, of which people often type a single item alone. */
export function asList(value: unknown): string[] {
  const isBareLink = Array.isArray(value) && value.length === 1 && asText(value[0])?.startsWith('[[') === false;
  const items: unknown[] = !Array.isArray(value) || (isBareLink && Array.isArray(value[0])) ? [value] : value;
  return items.flatMap((item) => asText(item) ?? []);
}

export const asFlag = (value: unknown): boolean => /^(true|yes|on|1)$/i.test(asText(value) ?? '');

export function asChoice<Choice extends string>(value: unknown, choices: readonly Choice[]): Choice | undefined {
  const text = asText(value)?.toLowerCase();
  return choices.find((choice) => choice === text);
}
