import type { Draft } from '../../notes/change';
import type { Platform } from '../../notes/lesson';
import type { Language } from '../../text/language';
import { blamesSystem } from '../history/failures';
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

/** A guard is an ordinary lesson with an `avoid`. */
export function guardDraft(
  { avoid, error, instead }: Extract<Recipe, { kind: 'guard' }>,
  { project, language, system }: { project?: string; language: Language; system?: Platform },
): Draft {
  const words = WORDING[language];
  const workaround = instead ? words.instead(instead) : words.otherwise(avoid);
  return {
    kind: 'gotcha',
    title: words.title(avoid),
    language,
    confidence: 'high',
    category: 'environment_quirk',
    sections: { symptom: error, trap: words.trap(avoid), workaround },
    project,
    platform: blamesSystem(error) ? system : undefined,
    avoid: [avoid],
    error,
    triggers: [],
    entities: [],
    files: [],
    topics: [],
  };
}
