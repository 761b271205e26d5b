import { contentHash } from '../text/hash';
import { isSameRequest } from './requests/intent';
import type { Suggestion } from './suggestion';

/** What a suggestion is about. It stays the same while the name, type and score change with new sessions. */
export type Subject = { terms: string[] } | { id: string };

export function subjectOf({ recipe, project }: Suggestion): Subject {
  if (recipe.kind === 'request') return { terms: recipe.terms };
  const about = recipe.kind === 'guard' ? recipe.avoid : recipe.kind === 'reminder' ? recipe.note : '';
  return { id: contentHash(`${recipe.kind} ${about} ${project?.key ?? ''}`) };
}

export const isSameSubject = (a: Subject, b: Subject): boolean =>
  'terms' in a ? 'terms' in b && isSameRequest(a.terms, b.terms) : 'id' in b && a.id === b.id;
