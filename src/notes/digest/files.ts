import { namesIn } from '../../machine/files';
import { pacer } from '../../machine/pace';
import { CasebookError, codeOf, messageOf } from '../../text/errors';
import { FORMAT, readFile } from '../../vault/folder';
import { formatMarkdown, parseMarkdown } from '../../vault/frontmatter';
import { originalOf, type Withheld } from '../copies';
import { rewrite } from '../edit';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';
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
async function absorb(noteStore: NoteStore, copy: string, name: DigestName, scope: DigestScope): Promise<string> {
  const [head, digest] = split(name, readFile(noteStore.vaultFolder, copy) ?? '');
  await honourEdits(noteStore, scope, { ...readDigest(digest), removed: [] });
  return parseMarkdown(head).body.trim();
}

async function foldHubs(noteStore: NoteStore, project: Project): Promise<void> {
  const { vaultFolder } = noteStore;
  const { keys, confidential } = project;
  const aliases = project.aliases.filter((alias) => !originalOf(`${alias}.md`));
  await setHubProperties(vaultFolder, project, { keys, aliases, confidential });
  for (const copy of project.copies) {
    const words = await absorb(noteStore, copy, 'project', { kind: 'knowledge', project: project.name });
    await rewrite(vaultFolder, project.path, (text = '') => {
      const [head, digest] = split('project', text);
      return head.includes(words) ? undefined : `${head.trimEnd()}\n\n${words}\n\n${digest}`;
    });
    await vaultFolder.writer.trash(copy);
  }
  noteStore.reloadProjects();
}

/** iCloud and OneDrive name their copies in ways that only the content gives away. */
const copiesOf = ({ vaultFolder }: NoteStore, name: string): string[] =>
  namesIn(vaultFolder.root).filter(
    (file) =>
      file.startsWith(name) &&
      file.endsWith('.md') &&
      file !== `${name}.md` &&
      (originalOf(file) ?? /^(?: \d+|-[A-Z\d][A-Z\d-]+)\.md$/.test(file.slice(name.length))) &&
      readFile(vaultFolder, file)?.split('\n').some(opensDigest),
  );

/** A file that sync has delivered only in part ends in the start of an entry, which nobody typed. */
function withoutTornLine(noteStore: NoteStore, path: string, name: DigestName, digest: string): string {
  if (!looksCutShort(digest)) return digest;
  const lessons = noteStore.lessons.filter((lesson) => digestOf(noteStore, lesson) === path);
  const cut = digest.lastIndexOf('\n') + 1;
  return `\n${formatDigest(name, rankLessons(lessons))}`.includes(`\n${digest.slice(cut)}`)
    ? digest.slice(0, cut)
    : digest;
}

/** The first half of refreshing digests: carries out what the user did to each one, but those in `leave`. */
export async function openDigests(noteStore: NoteStore, leave: string[]): Promise<OpenDigests> {
  const { vaultFolder } = noteStore;
  const pace = pacer();
  const open: OpenDigests = { files: [], refused: [] };

  async function take(path: string, name: DigestName, scope: DigestScope, tidy: () => Promise<void>): Promise<void> {
    if (leave.includes(path)) return;
    try {
      await tidy();
      const text = readFile(vaultFolder, path);
      const [head, digest] = split(name, text ?? '');
      await honourEdits(noteStore, scope, readDigest(withoutTornLine(noteStore, path, name, digest)));
      open.files.push({ path, name, text, head });
    } catch (error) {
      if (codeOf(error) !== 'newer-format' && codeOf(error) !== 'bad-digest') throw error;
      open.refused.push({ path, reason: messageOf(error) });
    }
    await pace();
  }

  for (const { path, name, kind } of TOP_DIGESTS) {
    await take(path, name, { kind }, async () => {
      for (const copy of copiesOf(noteStore, name)) {
        await absorb(noteStore, copy, name, { kind });
        await vaultFolder.writer.trash(copy);
      }
    });
  }
  for (const project of noteStore.projects.all.filter(({ problem }) => !problem)) {
    await take(project.path, 'project', { kind: 'knowledge', project: project.name }, async () => {
      if (project.copies.length > 0) await foldHubs(noteStore, project);
    });
  }
  return open;
}

/** The top digests are the same on every machine, so a lesson for one OS or shell is left to recall. */
function digestOf(noteStore: NoteStore, lesson: Lesson): string | undefined {
  const { project, kind, platform, machine, learnedIn } = lesson;
  if (lesson.status !== 'active') return undefined;
  if (project) return noteStore.projects.find(project)?.path;
  if (platform ?? machine ?? confidentialHome(noteStore, learnedIn)) return undefined;
  return kind === 'gotcha' ? 'gotchas.md' : 'knowledge.md';
}

/** The second half: writes each digest, unless it has been typed into since it was opened. */
export async function writeDigests(noteStore: NoteStore, { files }: OpenDigests): Promise<void> {
  const pace = pacer();
  const lessons = new Map<string | undefined, Lesson[]>(files.map(({ path }) => [path, []]));
  for (const lesson of noteStore.lessons) {
    lessons.get(digestOf(noteStore, lesson))?.push(lesson);
    const pause = pace();
    if (pause) await pause;
  }
  for (const { path, name, text, head } of files) {
    const own = lessons.get(path) ?? [];
    const top = head.trimEnd() || formatMarkdown({ properties: { casebook: FORMAT }, body: '' }).trimEnd();
    const written = `${top}\n\n${formatDigest(name, rankLessons(own))}`;
    await rewrite(noteStore.vaultFolder, path, (now) => (now === text ? written : undefined));
    await pace();
  }
}
