// A lesson about an action that is hard to take back has to arrive before the command that takes it.
import type { Lesson } from '../notes/lesson';
import { stemsOf } from './tokens';

interface Action {
  /** How a lesson names it. */
  name: RegExp;
  commands: string[];
}

const ACTIONS: Action[] = [
  { name: /(?<!-)\bcommit(?:s|ting)?\b|커밋/i, commands: ['git commit'] },
  { name: /\bpush(?:es|ing)?\b|푸시/i, commands: ['git push'] },
  {
    name: /^(?!.*\b(?:review|comment|merg(?:e|ing)\b(?! request))).*(?:\bPRs?\b|\b(?:pull|merge)[ -]request|풀 ?리퀘스트)/i,
    commands: ['gh pr create', 'glab mr create'],
  },
  {
    name: /^(?=.*\b(?:issue|PR|pull request)s?\b).*\b(?:comment|reply|replies)/i,
    commands: ['gh issue comment', 'gh pr comment', 'glab issue note', 'glab mr note'],
  },
  { name: /\bmerg(?:e|es|ing)\b(?! request)|머지|병합/i, commands: ['git merge', 'gh pr merge', 'glab mr merge'] },
  {
    name: /\b(?:releas(?:e|es|ing)|publish(?:ing)?)\b|릴리[스즈]/i,
    commands: ['git tag', 'gh release create', 'publish', 'run release'],
  },
  { name: /\bdeploy(?:s|ing|ments?)?\b|배포/i, commands: ['deploy', 'run deploy'] },
];

/** A request this short, such as "commit this refactor", is about its action and nothing else. */
const SHORT_REQUEST = 3;
/** A rule is stated early, and a long note mentions all sorts of things. */
const OPENING_CHARACTERS = 300;
const BEFORE = /\bbefore (?:[^\s.,;:]+ ?){1,5}|\S+\s?(?:하기 )?전에/gi;
const BEFORE_COMMAND = /\bbefore (?:you run |running |any |every )?`([a-z][\w./ -]{1,60})`/gi;

const isShort = (request: string): boolean => stemsOf(request).length <= SHORT_REQUEST;

/** The commands that a lesson must arrive before: those of its `before` property, or else of the actions that it is about. */
export function commandsToPrecede({ before, title, text, appliesWhen, kind, project, error, avoid }: Lesson): string[] {
  // A trap with an error or a guard is recalled by that instead.
  if (before.length > 0 || error || avoid.length > 0) return before;
  const opening = `${title}\n${text.slice(0, OPENING_CHARACTERS)}`;
  // A global fact is left out: it may be any clipped article that mentions commits.
  const isInstruction = kind === 'feedback' || kind === 'procedure';
  const isRule = kind !== 'knowledge' || project !== undefined;

  function isAbout({ name }: Action): boolean {
    const requests = appliesWhen.filter((request) => name.test(request));
    if (appliesWhen.length > 0)
      return requests.some((request) => isShort(request) || (isInstruction && name.test(title)));
    return (
      (isRule && name.test(title)) ||
      ((isRule ? opening : title).match(BEFORE) ?? []).some((clause) => name.test(clause))
    );
  }
  const named = [...(isRule ? opening : title).matchAll(BEFORE_COMMAND)].map(([, command = '']) => command);
  return [...new Set([...named, ...ACTIONS.filter(isAbout).flatMap(({ commands }) => commands)])];
}
