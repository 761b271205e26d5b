import { AGENTS } from '../../machine/agents';
import { withoutPrivate } from '../../capture/privacy/private';
import { withoutColours } from '../../capture/slice/failure';
import { hasConflictMarkers } from '../../ingest/formats/markup';
import { CasebookError } from '../../text/errors';
import { plain } from '../../text/inert';
import { redactNote } from '../../text/redact';
import type { Properties } from '../../vault/frontmatter';
import { baseName, linkTarget } from '../../vault/links';
import { asChoice, asFlag, asList, asText } from '../../vault/values';
import { CATEGORIES, KINDS, PLATFORMS, STATUSES, type Filing, type Lesson, type Status } from '../lesson';
import { checksumOf, parseBody } from './note-body';
import { parseScoped } from './parse-scoped';
import { tagFor } from './tags';

/** What people type into `status` when they review by hand. */
const STATUS_WORDS = new Map<string | undefined, Status>([
  ['accept', 'active'],
  ['accepted', 'active'],
  ['approved', 'active'],
  ['reviewing', 'review'],
  ['reject', 'rejected'],
  ['retire', 'retired'],
  ['archived', 'retired'],
]);

/** Every value of the `status` property that means `status`. */
export const spellingsOf = (status: Status): string[] => [
  status,
  ...[...STATUS_WORDS].flatMap(([word = '', meaning]) => (meaning === status ? word : [])),
];

const asStatus = (value: unknown): Status | undefined =>
  asChoice(value, STATUSES) ?? STATUS_WORDS.get(asText(value)?.toLowerCase());

/** Scope and status fail closed: a value that cannot be understood withholds the note. */
function understood<T>(properties: Properties, name: string, value: T | undefined, expected: string): T | undefined {
  if (value !== undefined || /^(""|\[\])$/.test(JSON.stringify(properties[name] ?? ''))) return value;
  throw new CasebookError('bad-properties', `Its \`${name}\` property must be ${expected}.`, { name });
}

const asPublicList = (value: unknown): string[] => asList(value).flatMap((item) => withoutPrivate(item).trim() || []);

/** A note written by hand may hold a secret, which must reach neither a digest nor the index. */
const asWords = (value: unknown): string[] => asPublicList(value).map((item) => redactNote(plain(item)));

const hubName = (value: string): string => (value.startsWith('[[') ? baseName(linkTarget(value)) : plain(value));

const DATE = /^(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)(?:[T ](\d\d:[\d:.]+)([+-]\d\d:?\d\d)?)?/;

/** A time without a zone is read as UTC, so that machines in different zones agree. */
function asTime(value: unknown): number | undefined {
  const [, year, month = '', day = '', time = '00:00', zone = 'Z'] = DATE.exec(asText(value) ?? '') ?? [];
  return Date.parse(`${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}T${time}${zone}`) || undefined;
}

const dayOf = (time: number | undefined): string => (time ? new Date(time).toISOString().slice(0, 10) : '');

const readFiling = (properties: Properties): Filing => ({
  managed: properties.casebook !== undefined,
  tags: asList(properties.tags),
  project: asText(properties.project),
  projectKey: asWords(properties.project_key ?? properties.learned_in)[0],
  topics: asList(properties.topics),
  sources: asList(properties.sources),
  otherSources: asList(properties.other_sources),
  evidence: asList(properties.evidence),
  related: asList(properties.related),
  supersedes: asList(properties.supersedes),
  supersededBy: asText(properties.superseded_by),
});

/** Throws for a note that must be withheld, with a message that says what to do. */
export function readNote(path: string, markdown: string): Lesson {
  if (hasConflictMarkers(markdown)) {
    throw new CasebookError(
      'conflict',
      'It holds two versions between conflict markers. Keep one, and delete the markers.',
    );
  }
  const { properties, body } = parseScoped(markdown.normalize('NFC'));
  if (asList(properties.tags).includes(tagFor('project'))) {
    throw new CasebookError('bad-properties', "It is a project's hub, not a lesson. Move it to projects/.");
  }
  const { heading, text, quotes } = parseBody(withoutPrivate(withoutColours(body)));
  const filing = readFiling(properties);
  const project = understood(properties, 'project', hubName(filing.project ?? '') || undefined, 'one project');
  const created = asTime(properties.created);
  const seenAt = asTime(properties.last_seen) ?? created;
  const pinned = asFlag(properties.pinned);
  const written = {
    title: heading || baseName(path).normalize('NFC'),
    text,
    avoid: asPublicList(properties.avoid).map(plain),
  };
  const wording = { title: redactNote(written.title), text: redactNote(text), avoid: written.avoid.map(redactNote) };
  // The release that made the note may have redacted less, which is no edit.
  const checksum = asText(properties.checksum);
  return {
    id: asText(properties.id) ?? path.normalize('NFC'),
    path,
    ...wording,
    kind: asChoice(properties.kind, KINDS) ?? 'knowledge',
    status: understood(properties, 'status', asStatus(properties.status), `one of ${STATUSES.join(', ')}`) ?? 'active',
    category: asChoice(properties.category, CATEGORIES),
    quotes: quotes.map((quote) => redactNote(quote)),
    project,
    learnedIn: asWords(properties.learned_in)[0],
    platform: understood(
      properties,
      'platform',
      asChoice(properties.platform, PLATFORMS),
      `one of ${PLATFORMS.join(', ')}`,
    ),
    machine: understood(properties, 'machine', asText(properties.machine), 'one device'),
    agent: asChoice(properties.agent, AGENTS),
    avoidIn: asWords(properties.avoid_in),
    before: asWords(properties.before),
    error: asWords(properties.error)[0],
    appliesWhen: asWords(properties.applies_when),
    entities: asWords(properties.entities),
    files: asWords(properties.files),
    sources: filing.sources.map((source) => plain(linkTarget(source))),
    topics: asPublicList(filing.topics).map(hubName),
    seen: Math.max(Math.floor(Number(properties.seen)) || 1, 1),
    created: dayOf(created),
    lastSeen: dayOf(seenAt),
    seenAt,
    pinned,
    share: asText(properties.share) === undefined ? undefined : asFlag(properties.share),
    needsCheck: asFlag(properties.needs_check),
    reviewReason: asWords(properties.review_reason)[0],
    edited: pinned || !checksum || (checksum !== checksumOf(wording) && checksum !== checksumOf(written)),
    replaces: asList(properties.replaces),
    filing,
  };
}
