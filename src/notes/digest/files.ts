import { namesIn } from '../../machine/files';
import { pacer } from '../../machine/pace';
import { CasebookError, codeOf, messageOf } from '../../text/errors';
import { contentHash } from '../../text/hash';
import { FORMAT, readFile } from '../../vault/book';
import { formatMarkdown, parseMarkdown } from '../../vault/frontmatter';
import { originalOf, type Withheld } from '../copies';
import { rewrite } from '../edit';
import type { Lesson } from '../lesson';
import type { Library } from '../library';
import type { Pages } from '../pages';
import { setHubProperties } from '../project/hub';
import type { Project } from '../projects';
import { rankLessons } from '../rank';
import { MAX_NOTE_BYTES } from '../read-entry';
import { confidentialHome } from '../project/scope';
import { honourEdits, type DigestScope } from './edits';
import { formatDigest, looksCutShort, opensDigest, readDigest, type DigestName } from './format';
import { TOP_DIGESTS } from './listed';

/** A file that holds a digest, as it was when its edits were honoured. */
interface DigestFile {
  path: string;
  name: DigestName;
  text: string | undefined;
  /** What stands before the digest and is kept: the properties, and in a hub the user's own words. */
  head: string;
  hash: string;
}

export interface OpenDigests {
  files: DigestFile[];
  /** Left alone, because rewriting them could lose text. */
  refused: Withheld[];
}

/** Properties that a merge has broken are dropped from a top digest, and what is not Casebook's in them is kept as text. */
function splitProperties(text: string): [head: string, body: string] {
  try {
    const { body } = parseMarkdown(text);
    return [text.slice(0, text.length - body.length), body];
  } catch (error) {
    if (codeOf(error) !== 'bad-properties') throw error;
    return ['', text];
  }
}

function split(name: DigestName, stored: string): [head: string, digest: string] {
  if (Buffer.byteLength(stored) > MAX_NOTE_BYTES / 2 || stored.includes('\0')) {
    throw new CasebookError('bad-digest', 'It is over 1 MB or not UTF-8. Move your own text out of it, and delete it.');
  }
  const [properties, body] = splitProperties(
    stored
      .replace(/^\ufeff/, '')
      .replace(/\r\n?/g, '\n')
      .replaceAll('\u00a0', ' '),
  );
  if (name !== 'project') return [properties, body.replace(/^(?:---\n)?casebook: \d+\n(?:---$)?/gm, '')];
  const lines = body.split('\n');
  const start = lines.findIndex((line) => opensDigest(line));
  const digest = lines.splice(start < 0 ? lines.length : start);
  return [properties + lines.join('\n'), digest.join('\n')];
}

/** Keeps what was typed into a conflict copy or a merged project's hub, and then moves the file to the trash. */
async function absorb(library: Library, copy: string, name: DigestName, scope: DigestScope): Promise<string> {
  const [head, digest] = split(name, readFile(library.book, copy) ?? '');
  await honourEdits(library, scope, { ...readDigest(digest), removed: [] });
  return parseMarkdown(head).body.trim();
}

async function foldHubs(library: Library, project: Project): Promise<void> {
  const { book } = library;
  const { keys, confidential } = project;
  const aliases = project.aliases.filter((alias) => !originalOf(`${alias}.md`));
  await setHubProperties(book, project, { keys, aliases, confidential });
  for (const copy of project.copies) {
    const words = await absorb(library, copy, 'project', { kind: 'knowledge', project: project.name });
    await rewrite(book, project.path, (text = '') => {
      const [head, digest] = split('project', text);
      return head.includes(words) ? undefined : `${head.trimEnd()}\n\n${words}\n\n${digest}`;
    });
    await book.writer.trash(copy);
  }
  library.reloadProjects();
}

/** iCloud and OneDrive name their copies in ways that only the content gives away. */
const copiesOf = ({ book }: Library, name: string): string[] =>
  namesIn(book.root).filter(
    (file) =>
      file.startsWith(name) &&
      file.endsWith('.md') &&
      file !== `${name}.md` &&
      (originalOf(file) ?? /^(?: \d+|-[A-Z\d][A-Z\d-]+)\.md$/.test(file.slice(name.length))) &&
      readFile(book, file)?.split('\n').some(opensDigest),
  );

/** A file that sync has delivered only in part ends in the start of an entry, which nobody typed. */
function withoutTornLine(library: Library, path: string, name: DigestName, digest: string): string {
  if (!looksCutShort(digest)) return digest;
  const lessons = library.lessons.filter((lesson) => digestOf(library, lesson) === path);
  const cut = digest.lastIndexOf('\n') + 1;
  return `\n${formatDigest(name, rankLessons(lessons))}`.includes(`\n${digest.slice(cut)}`)
    ? digest.slice(0, cut)
    : digest;
}

/** The first half of tending digests: carries out what the user did to each one, but those in `leave`. */
export async function openDigests(library: Library, pages: Pages, leave: string[]): Promise<OpenDigests> {
  const { book } = library;
  const pace = pacer();
  const open: OpenDigests = { files: [], refused: [] };

  async function take(path: string, name: DigestName, scope: DigestScope, tidy: () => Promise<void>): Promise<void> {
    if (leave.includes(path)) return;
    try {
      await tidy();
      const text = readFile(book, path);
      const [head, digest] = split(name, text ?? '');
      const hash = contentHash(text ?? '');
      if (!pages.isUntouched(path, hash)) {
        await honourEdits(library, scope, readDigest(withoutTornLine(library, path, name, digest)));
      }
      open.files.push({ path, name, text, head, hash });
    } catch (error) {
      if (codeOf(error) !== 'newer-format' && codeOf(error) !== 'bad-digest') throw error;
      open.refused.push({ path, reason: messageOf(error) });
    }
    await pace();
  }

  for (const { path, name, kind } of TOP_DIGESTS) {
    await take(path, name, { kind }, async () => {
      for (const copy of copiesOf(library, name)) {
        await absorb(library, copy, name, { kind });
        await book.writer.trash(copy);
      }
    });
  }
  for (const project of library.projects.all.filter(({ problem }) => !problem)) {
    await take(project.path, 'project', { kind: 'knowledge', project: project.name }, async () => {
      if (project.copies.length > 0) await foldHubs(library, project);
    });
  }
  return open;
}

/** The top digests are the same on every machine, so a lesson for one OS or shell is left to recall. */
function digestOf(library: Library, lesson: Lesson): string | undefined {
  const { project, kind, platform, learnedIn } = lesson;
  if (lesson.status !== 'active') return undefined;
  if (project) return library.projects.find(project)?.path;
  if (platform ?? confidentialHome(library, learnedIn)) return undefined;
  return kind === 'gotcha' ? 'gotchas.md' : 'knowledge.md';
}

/** The second half: writes each digest, unless it has been typed into since it was opened. */
export async function writeDigests(library: Library, pages: Pages, { files }: OpenDigests): Promise<void> {
  const pace = pacer();
  const lessons = new Map<string | undefined, Lesson[]>(files.map(({ path }) => [path, []]));
  for (const lesson of library.lessons) {
    lessons.get(digestOf(library, lesson))?.push(lesson);
    const pause = pace();
    if (pause) await pause;
  }
  for (const { path, name, text, head, hash } of files) {
    const own = lessons.get(path) ?? [];
    await pages.keep(path, hash, own, async () => {
      const top = head.trimEnd() || formatMarkdown({ properties: { casebook: FORMAT }, body: '' }).trimEnd();
      const written = `${top}\n\n${formatDigest(name, rankLessons(own))}`;
      await rewrite(library.book, path, (now) => (now === text ? written : undefined));
      return contentHash(written);
    });
    await pace();
  }
}
