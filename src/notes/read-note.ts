import { CasebookError } from '../text/errors';
import { plain } from '../text/inert';
import { parseMarkdown, type Properties } from '../vault/frontmatter';
import { baseName, linkTarget } from '../vault/links';
import { asChoice, asFlag, asList, asText } from '../vault/values';
import { CATEGORIES, KINDS, PLATFORMS, STATUSES, type Lesson } from './lesson';

const HEADING = /^#{1,6}[ \t]+(\S.*)$/m;
const EVIDENCE_HEADING = /^## (?:Evidence|근거)[ \t]*$/m;

/** Scope and status fail closed: a value that cannot be understood withholds the note. */
function understood<T>(properties: Properties, name: string, value: T | undefined): T | undefined {
  if (value !== undefined || (properties[name] ?? '') === '') return value;
  throw new CasebookError('bad-properties', `Its \`${name}\` property has a value that Casebook does not know.`);
}

/** Throws `bad-properties` or `newer-format` for a note that must be withheld. */
export function readNote(path: string, markdown: string): Lesson {
  const { properties, body } = parseMarkdown(plain(markdown).normalize('NFC'));
  const [prose = '', evidence = ''] = body.split(EVIDENCE_HEADING);
  const project = understood(properties, 'project', asText(properties.project));
  const created = asText(properties.created)?.slice(0, 10) ?? '';
  return {
    id: asText(properties.id) ?? path.normalize('NFC'),
    path,
    title: HEADING.exec(prose)?.[1]?.trim() ?? baseName(path).normalize('NFC'),
    kind: asChoice(properties.kind, KINDS) ?? 'knowledge',
    status: understood(properties, 'status', asChoice(properties.status, STATUSES)) ?? 'active',
    category: asChoice(properties.category, CATEGORIES),
    text: prose.replace(HEADING, '').trim(),
    quotes: evidence.match(/(?<=^> ).+/gm) ?? [],
    project: project && linkTarget(project).replace(/^projects\//, ''),
    learnedIn: asText(properties.learned_in),
    platform: understood(properties, 'platform', asChoice(properties.platform, PLATFORMS)),
    avoid: asList(properties.avoid),
    error: asText(properties.error),
    triggers: asList(properties.applies_when),
    entities: asList(properties.entities),
    files: asList(properties.files),
    sources: asList(properties.sources).map(linkTarget),
    topics: asList(properties.topics).map(linkTarget),
    seen: Number(properties.seen) || 1,
    created,
    lastSeen: asText(properties.last_seen)?.slice(0, 10) ?? created,
    pinned: asFlag(properties.pinned),
    needsCheck: asFlag(properties.needs_check),
    reviewReason: asText(properties.review_reason),
  };
}
