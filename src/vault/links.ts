import { FOLDER } from './folder';

export const baseName = (file: string): string => file.slice(file.lastIndexOf('/') + 1).replace(/\.md$/i, '');

/** A link by full path, which cannot be confused with one of the user's own notes of the same name. */
export const linkTo = (file: string): string => `[[${FOLDER}/${file.replace(/\.md$/i, '')}|${baseName(file)}]]`;

/** What a link points at, without Casebook's folder, `.md`, heading or label. Text that is no link is returned as it is. */
export function linkTarget(link: string): string {
  const target = /^\[\[([^\]|#]*)/.exec(link)?.[1]?.trim();
  if (target === undefined) return link;
  return (target.startsWith(`${FOLDER}/`) ? target.slice(FOLDER.length + 1) : target).replace(/\.md$/i, '');
}
