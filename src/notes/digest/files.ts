import { namesIn } from '../../machine/files';
import { pacer } from '../../machine/pace';
import { CasebookError, codeOf, messageOf } from '../../text/errors';
import { readFile } from '../../vault/folder';
import { originalOf, type Withheld } from '../conflict-copies';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';
import type { PageWriter } from '../page-writer';
import { setHubProperties } from '../project/hub';
import { confidentialHome } from '../project/scope';
import type { Project } from '../projects';
import { applyEdits, entryRecogniser, rewordedIn } from './edits';
import { fenceImports } from './fence-imports';
import type { DigestName } from './fixed-text';
import { fitEntries, formatDigest } from './format';
import { rememberKeysWithText } from './hubs-with-text';
import { movePrivateText } from './imported-text';
import { TOP_DIGESTS } from './listed';
import { mergeOwnText } from './merge-text';
import { isDigest, parseDigest, type ParsedDigest, type Recognise } from './parse';
import { splitDigestFile } from './split';

interface Target {
  path: string;
  name: DigestName;
  /** Conflict copies, and the hubs of projects that were merged into this one. */
  copies: string[];
}

/** A file that holds a digest, as it was when its edits were applied. */
interface DigestFile extends Target, ParsedDigest {
  text: string | undefined;
  properties: string;
}

export interface OpenDigests {
  files: DigestFile[];
  /** Left alone, because rewriting them could lose text. */
  refused: Withheld[];
}

const INCOMPLETE =
  'It ends before its list of lessons, as when sync has delivered only part of it. If nothing is missing, delete the comment at its top.';

/** iCloud and OneDrive name their copies in ways that only the content gives away. */
const copiesOf = ({ vaultFolder }: NoteStore, name: string): string[] =>
  namesIn(vaultFolder.root).filter(
    (file) =>
      file.startsWith(name) &&
      file.endsWith('.md') &&
      file !== `${name}.md` &&
      (originalOf(file) ?? /^(?: \d+|-[A-Z\d][A-Z\d-]+)\.md$/.test(file.slice(name.length))) &&
      isDigest(readFile(vaultFolder, file) ?? ''),
  );

function readDigestFile(
  { vaultFolder }: NoteStore,
  path: string,
  recognise: Recognise,
): Omit<DigestFile, keyof Target> {
  const text = readFile(vaultFolder, path);
  const { properties, body } = splitDigestFile(text ?? '');
  const digest = parseDigest(body, recognise);
  if (digest.lacksOwnText) throw new CasebookError('bad-digest', INCOMPLETE);
  return { ...digest, text, properties };
}

/** A copy gives the paragraphs that the user wrote in it alone. Its entries say nothing about any lesson. */
function openFile(noteStore: NoteStore, target: Target, recognise: Recognise): DigestFile {
  const file = readDigestFile(noteStore, target.path, recognise);
  for (const copy of target.copies) {
    file.ownText = mergeOwnText(file.ownText, readDigestFile(noteStore, copy, recognise).ownText);
  }
  return { ...file, ...target };
}

async function takeOverKeys({ vaultFolder }: NoteStore, project: Project): Promise<void> {
  const { keys, confidential } = project;
  const aliases = project.aliases.filter((alias) => !originalOf(`${alias}.md`));
  await setHubProperties(vaultFolder, project, { keys, aliases, confidential });
}

/** The first half of a refresh of the digests: applies what the user did to each one, except those in `leave`. */
export async function openDigests(noteStore: NoteStore, leave: string[]): Promise<OpenDigests> {
  const pace = pacer();
  const hubs = noteStore.projects.all.filter(({ problem, isEmpty }) => !problem && !isEmpty);
  for (const hub of hubs) if (hub.copies.length > 0 && !leave.includes(hub.path)) await takeOverKeys(noteStore, hub);
  const targets: Target[] = [
    ...TOP_DIGESTS.map((digest) => ({ ...digest, copies: copiesOf(noteStore, digest.name) })),
    ...hubs.map(({ path, copies }) => ({ path, name: 'project' as const, copies })),
  ];

  const open: OpenDigests = { files: [], refused: [] };
  const recognise = entryRecogniser(noteStore);
  for (const target of targets.filter(({ path }) => !leave.includes(path))) {
    try {
      open.files.push(openFile(noteStore, target, recognise));
    } catch (error) {
      if (codeOf(error) !== 'newer-format' && codeOf(error) !== 'bad-digest') throw error;
      open.refused.push({ path: target.path, reason: messageOf(error) });
    }
    await pace();
  }
  await applyEdits(noteStore, open.files);

  const withoutText = new Set(open.files.flatMap(({ path, ownText }) => (ownText ? [] : path)));
  rememberKeysWithText(
    noteStore.vaultFolder,
    noteStore.projects.all.flatMap(({ path, keys }) => (withoutText.has(path) ? [] : keys)),
  );
  return open;
}

/** The top digests are the same on every machine, so a lesson for one OS, shell or machine is left to the session's start. */
function digestOf(noteStore: NoteStore, lesson: Lesson): string | undefined {
  const { project, kind, platform, machine, agent, learnedIn } = lesson;
  if (lesson.status !== 'active') return undefined;
  if (project) return noteStore.projects.find(project)?.path;
  if (platform ?? machine ?? confidentialHome(noteStore, learnedIn)) return undefined;
  if (agent && agent !== 'claude-code') return undefined;
  return kind === 'gotcha' ? 'gotchas.md' : 'knowledge.md';
}

/** The second half: writes each digest that differs, unless it has been typed into since it was opened. */
export async function writeDigests(noteStore: NoteStore, { files }: OpenDigests, pages: PageWriter): Promise<void> {
  const { vaultFolder } = noteStore;
  const pace = pacer();
  const lessonsIn = new Map<string | undefined, Lesson[]>([...TOP_DIGESTS, ...files].map(({ path }) => [path, []]));
  const reworded = new Map(files.map(({ path, ownText }) => [path, new Set(rewordedIn(noteStore, ownText))]));
  for (const lesson of noteStore.served) {
    const path = digestOf(noteStore, lesson);
    if (path && !reworded.get(path)?.has(lesson)) lessonsIn.get(path)?.push(lesson);
  }
  await pace();
  const imported = fitEntries(
    TOP_DIGESTS.flatMap(({ path }) => lessonsIn.get(path) ?? []),
    true,
  );
  await pace();

  for (const { path, name, text, properties, copies, ownText: typed } of files) {
    const isHub = name === 'project';
    const lessons = lessonsIn.get(path) ?? [];
    const entries = isHub
      ? fitEntries(lessons, false)
      : imported.filter(({ lesson }) => digestOf(noteStore, lesson) === path);
    await pace();
    const ownText = isHub ? typed : fenceImports(await movePrivateText(vaultFolder, path, typed));
    const written = `${properties}\n\n${formatDigest({ name, ownText, lessons, entries })}`;
    await pages.rewrite(path, (now) => (now === text ? written : undefined));
    if (copies.length > 0 && readFile(vaultFolder, path) === written) {
      for (const copy of copies) await vaultFolder.writer.trash(copy);
      noteStore.reloadProjects();
    }
    await pace();
  }
}
