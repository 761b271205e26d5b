import { withoutPrivate } from '../../capture/privacy/private';
import { parseDocument, parseMarkdown } from '../../vault/frontmatter';
import { asText } from '../../vault/values';

export const hasPrivateText = (text: string): boolean => withoutPrivate(text) !== text;

/** Nothing is left of a note's body once its private text is taken out. */
export function isAllPrivate(markdown: string): boolean {
  if (!hasPrivateText(markdown)) return false;
  const { body } = parseDocument(markdown);
  return hasPrivateText(body) && withoutPrivate(body).trim() === '';
}

/** A file as it may leave this machine. Undefined if nothing would be left, or if it would lose a property. */
export function publicVersion(markdown: string): string | undefined {
  const open = withoutPrivate(markdown);
  try {
    const [before, after] = [parseMarkdown(markdown).properties, parseMarkdown(open).properties];
    const keepsProperties =
      Object.keys(before).every((name) => name in after) && asText(before.project) === asText(after.project);
    return keepsProperties && !isAllPrivate(markdown) ? open : undefined;
  } catch {
    return undefined;
  }
}
