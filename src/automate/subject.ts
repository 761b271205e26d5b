import { contentHash } from '../text/hash';
import { isDecisive, isSameRequest } from './requests/intent';
import type { Suggestion } from './suggestion';

/**
 * What a suggestion is about, which stays the same while its name, type and score change with new sessions. It is
 * synced where the prompt log is not, so the user's own words are hashed.
 */
export type Subject = { terms: string[] } | { id: string };

export function subjectOf({ recipe, project }: Suggestion): Subject {
  if (recipe.kind === 'request')
    return { terms: recipe.terms.map((term) => (isDecisive(term) ? term : contentHash(term))) };
  const about = recipe.kind === 'guard' ? recipe.avoid : recipe.kind === 'reminder' ? recipe.note : '';
  return { id: contentHash(`${recipe.kind} ${about} ${project?.key ?? ''}`) };
}

export const isSameSubject = (a: Subject, b: Subject): boolean =>
  'terms' in a ? 'terms' in b && isSameRequest(a.terms, b.terms) : 'id' in b && a.id === b.id;
