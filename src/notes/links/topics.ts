import { namesIn } from '../../machine/files';
import { pacer } from '../../machine/pace';
import { inert } from '../../text/inert';
import { absolute, type VaultFolder } from '../../vault/folder';
import { baseName, linkTo } from '../../vault/links';
import { isMarkdown } from '../../vault/listing';
import { originalOf } from '../conflict-copies';
import { sameItems, setProperties } from '../edit';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';
import type { PageWriter } from '../page-writer';
import { rankLessons } from '../rank';
import { isLinkable, leadsInto } from './link';
import { removeList, writeList } from './list-page';
import { topicKey, topicName } from './topic-name';

/** The lessons beyond these are tied to the hub by their own link, or listed as unfiled. */
const MAX_LISTED = 200;

export const pagesIn = (vaultFolder: VaultFolder, folder: string): string[] =>
  namesIn(absolute(vaultFolder, folder))
    .filter((name) => isMarkdown(name) && !name.startsWith('.'))
    .sort()
    .map((name) => `${folder}/${name}`);

interface Topic {
  spellings: string[];
  lessons: Set<Lesson>;
  /** To its hub, if it has one. */
  link?: string;
}

/** By spelling; the variants of a topic share one entry. */
async function gatherTopics(lessons: Lesson[]): Promise<Map<string, Topic>> {
  const pace = pacer();
  const byKey = new Map<string, Topic>();
  const bySpelling = new Map<string, Topic>();
  for (const lesson of lessons) {
    for (const spelling of lesson.topics) {
      let topic = bySpelling.get(spelling);
      if (!topic) {
        const key = topicKey(spelling) || spelling;
        topic = byKey.get(key) ?? { spellings: [], lessons: new Set() };
        topic.spellings.push(spelling);
        byKey.set(key, topic);
        bySpelling.set(spelling, topic);
      }
      topic.lessons.add(lesson);
      const pause = pace();
      if (pause) await pause;
    }
  }
  return bySpelling;
}

/** A topic is a link while it has a hub, and a plain word otherwise. Links that lead elsewhere are the user's. */
function topicsProperty({ topics, filing }: Lesson, bySpelling: Map<string, Topic>): string[] {
  const values = topics.map((spelling, at) => {
    const link = bySpelling.get(spelling)?.link;
    const written = filing.topics[at] ?? spelling;
    if (link) return link;
    return leadsInto('topics', written) ? inert(spelling) : written;
  });
  return [...new Set(values)];
}

/** Gives each topic that two lessons share one hub. Returns the ids of the lessons that are then tied to a hub. */
export async function writeTopics(noteStore: NoteStore, pages: PageWriter): Promise<Set<string>> {
  const { vaultFolder, lessons } = noteStore;
  const pace = pacer();
  const bySpelling = await gatherTopics(lessons);
  const present = pagesIn(vaultFolder, 'topics');
  const usable = present.filter((page) => isLinkable(page) && !originalOf(page));
  const existing = new Map(usable.toReversed().map((page) => [topicKey(baseName(page)), page]));
  const hubs = new Set<string>();
  const tied = new Set<string>();

  for (const topic of new Set(bySpelling.values())) {
    const [spelling = ''] = topic.spellings.toSorted();
    if (topic.lessons.size < 2 || !topicKey(spelling)) continue;
    const hub = existing.get(topicKey(spelling)) ?? `topics/${topicName(spelling)}.md`;
    topic.link = linkTo(hub).normalize('NFC');
    const all = [...topic.lessons];
    const listed = all.length > MAX_LISTED ? rankLessons(all).slice(0, MAX_LISTED) : all;
    await writeList(pages, hub, listed);
    hubs.add(hub);
    for (const { id } of listed) tied.add(id);
    await pace();
  }
  for (const lesson of lessons.filter(({ filing }) => filing.managed && filing.topics.length > 0)) {
    const topics = topicsProperty(lesson, bySpelling);
    if (!sameItems(topics, lesson.filing.topics)) await setProperties(noteStore, lesson, { topics });
    if (topics.some((topic) => leadsInto('topics', topic))) tied.add(lesson.id);
    await pace();
  }
  for (const page of present) if (!hubs.has(page)) await removeList(vaultFolder, page);
  return tied;
}
