import { withoutPrivate } from '../../capture/privacy/private';
import { parseDocument } from '../../vault/frontmatter';

export const hasPrivateText = (text: string): boolean => withoutPrivate(text) !== text;

/** Nothing is left of a note's body once its private text is taken out. */
export function isAllPrivate(markdown: string): boolean {
  if (!hasPrivateText(markdown)) return false;
  const { body } = parseDocument(markdown);
  return hasPrivateText(body) && withoutPrivate(body).trim() === '';
}
