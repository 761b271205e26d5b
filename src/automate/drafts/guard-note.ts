import { formatBody } from '../../notes/format/note-body';
import type { Platform } from '../../notes/lesson';
import { localDay } from '../../text/dates';
import { inert } from '../../text/inert';
import type { Language } from '../../text/language';
import { formatMarkdown } from '../../vault/frontmatter';
import { blamesSystem } from '../find/culprit';
import type { Recipe } from '../suggestion';

const WORDING: Record<Language, Record<'title' | 'trap' | 'instead' | 'otherwise', (command: string) => string>> = {
  en: {
    title: (command) => `${command} does not work here`,
    trap: (command) => `\`${command}\` has failed again and again, and has not worked since.`,
    instead: (command) => `\`${command}\` worked instead.`,
    otherwise: (command) => `Do the job without \`${command}\`.`,
  },
  ko: {
    title: (command) => `${command} 명령은 여기서 동작하지 않는다`,
    trap: (command) => `\`${command}\` 명령은 거듭 실패했고, 그 뒤로 성공한 적이 없다.`,
    instead: (command) => `대신 \`${command}\` 명령이 성공했다.`,
    otherwise: (command) => `\`${command}\` 없이 다른 방법으로 한다.`,
  },
};

interface GuardContext {
  id: string;
  /** Undefined for every project. */
  project?: string;
  learnedIn?: string;
  language: Language;
  system?: Platform;
}

/** A guard is a lesson with an `avoid`. The user approves every byte, so it is a note of theirs that nothing adds to. */
export function guardNote(
  { avoid, error, instead }: Extract<Recipe, { kind: 'guard' }>,
  { id, project, learnedIn, language, system }: GuardContext,
): { title: string; content: string } {
  const words = WORDING[language];
  const title = words.title(avoid);
  const workaround = instead ? words.instead(instead) : words.otherwise(avoid);
  const sections = { symptom: error, trap: words.trap(avoid), workaround };
  const properties = {
    kind: 'gotcha',
    status: 'active',
    project: project && inert(project),
    platform: blamesSystem(error) ? system : undefined,
    category: 'environment_quirk',
    avoid: [inert(avoid)],
    error: inert(error),
    created: localDay(),
    learned_in: learnedIn && inert(learnedIn),
    id,
  };
  return { title, content: formatMarkdown({ properties, body: formatBody({ title, language, sections }) }) };
}
