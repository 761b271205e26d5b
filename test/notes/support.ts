import fs from 'node:fs';
import path from 'node:path';
import { applyChanges } from '../../src/notes/apply';
import { openNoteStore } from '../../src/notes/note-store';
import { refresh } from '../../src/refresh/refresh';
import { contentHash } from '../../src/text/hash';
import { withProperties } from '../../src/vault/frontmatter';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';

export const SHOP = 'github.com/acme/shop';
export const BLOG = 'github.com/acme/blog';

export const draft = (title, more = {}) => ({
  kind: 'gotcha',
  title,
  language: 'en',
  confidence: 'high',
  sections: { symptom: `What ${title} looks like.`, workaround: 'Do it the other way.' },
  avoid: [],
  appliesWhen: [],
  entities: [],
  files: [],
  topics: [],
  ...more,
});

/** Ways to teach a sandbox's vault, and to treat it as a user or a sync tool would. */
export async function notesOf(box) {
  const noteStore = await openNoteStore(box.vaultFolder());
  const file = (name) => path.join(box.folder, name);
  let sessions = 0;

  /** A new source on disk, and the evidence that cites it. */
  function evidence(more = {}) {
    const source = `raw/2026-03-01/session ${++sessions}.md`;
    box.write(file(source), `Session ${sessions} of ${box.root}\n`);
    const date = new Date(Date.UTC(2026, 2, 1, 12, sessions)).toISOString();
    return {
      quote: `output of session ${sessions}`,
      source,
      hash: contentHash(box.root + source),
      date,
      project: SHOP,
      ...more,
    };
  }

  async function apply(...changes) {
    const lessons = await applyChanges(noteStore, changes);
    await refresh(noteStore, { thorough: true });
    return lessons.map(({ id }) => noteStore.byId(id));
  }

  const edit = (name, change) => fs.writeFileSync(file(name), change(box.read(name)));
  return {
    box,
    noteStore,
    file,
    evidence,
    apply,
    edit,
    refreshNow: (options?) => refresh(noteStore, { thorough: true, ...options }),
    async learn(title, more: Record<string, unknown> = {}, { replaces = undefined, ...from } = {}) {
      const [lesson] = await apply({
        type: 'add',
        draft: draft(title, more),
        evidence: evidence({ project: more.project ?? SHOP, ...from }),
        replaces,
      });
      return lesson;
    },
    now: ({ id }) => noteStore.byId(id),
    set: (name, properties) => edit(name, (text) => withProperties(text, properties)),
    remove: (name) => fs.rmSync(file(name), { recursive: true }),
    move(from, to) {
      fs.mkdirSync(path.dirname(file(to)), { recursive: true });
      fs.renameSync(file(from), file(to));
    },
  };
}

export const scratchNotes = async (options?) => notesOf(await scratch(options));

export const withoutLine = (words) => (text) =>
  text
    .split('\n')
    .filter((line) => !line.includes(words))
    .join('\n');

/** The titles of a digest's entries, in order. */
export const entryTitles = (digest) =>
  [...digest.matchAll(/^- \[\[(?!Casebook\/raw\/)(?:[^|\]]*\|)?([^\]]*)/gm)].map(([, title]) => title);

/** Every file of Casebook's folder, with its text and the inode that any rewrite would change. */
export const snapshot = (box) =>
  Object.fromEntries(
    filesUnder(box.folder).map((file) => [file, [fs.statSync(file).ino, fs.readFileSync(file, 'utf8')]]),
  );

/** Reads the vault's links as Obsidian would, without any of Casebook's code. */
export function graphOf(box) {
  const files = box.list('.').filter((file) => !/^records\/|(^|\/)\./.test(file));
  const targets = new Map(files.map((file) => [`Casebook/${file.replace(/\.md$/, '')}`, file]));
  const linked = new Set();
  const dead = [];
  for (const file of files) {
    for (const [, link] of box.read(file).matchAll(/\[\[([^\]|#]+)/g)) {
      const target = link.includes('/') ? link : `Casebook/notes/${link}`;
      if (targets.has(target)) linked.add(file).add(targets.get(target));
      else dead.push(`${file} → ${target}`);
    }
  }
  return { dead, orphans: files.filter((file) => file.startsWith('notes/') && !linked.has(file)) };
}

export const WHOLE = { dead: [], orphans: [] };
