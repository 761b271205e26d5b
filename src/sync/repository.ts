import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../machine/files';
import { statePath } from '../machine/machine';
import { codeOf } from '../text/errors';
import { contentHash } from '../text/hash';
import type { VaultFolder } from '../vault/folder';
import { runGit, type GitPlace } from './git';

/** A branch of its own, so that the remote may be one that holds other work. */
export const BRANCH = 'casebook';

const REMOTE_BRANCH = `refs/heads/${BRANCH}`;
/** The last commit that this machine's files were built from, or that it made of them. */
const LOCAL = 'refs/casebook/local';
const FETCHED = `refs/fetched/${BRANCH}`;
const ORDINARY_FILE = /^100(?:644|755)$/;

/** A commit's ordinary files by path. */
export type Tree = Map<string, { blob: string; size: number }>;

export interface Heads {
  ours?: string;
  /** The remote's latest commit; undefined until some machine has pushed. */
  theirs?: string;
}

/** Written last, so that it also shows that the git directory is complete. */
const attributesIn = (gitFolder: string): string => path.join(gitFolder, 'info', 'attributes');

const items = (output: Buffer): string[] => output.toString().split('\0').filter(Boolean);

/** The length of a blob's name tells the repository's hash algorithm. */
export const isBlobOf = (text: string, blob = ''): boolean =>
  createHash(blob.length === 64 ? 'sha256' : 'sha1')
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest('hex') === blob;

/**
 * A git directory under `~/.casebook` whose work tree is Casebook's folder. The vault gets no `.git`, and a repository
 * around it is never opened. Only plumbing is used, so there is no merge or rebase that could be left half done.
 */
export class Repository {
  private constructor(
    private readonly place: GitPlace,
    private readonly remote: string,
  ) {}

  /** Call it under the `sync` lock: any lock file of git's is then left from a process that was killed. */
  static async open({ machine, root }: VaultFolder, signal?: AbortSignal): Promise<Repository> {
    const { remote } = machine.config;
    const gitFolder = statePath(machine, 'sync', contentHash(`${root}\n${remote}`));
    const repository = new Repository({ env: machine.env, gitFolder, workTree: root, signal }, remote);
    for (const name of ['index', 'config', 'HEAD', LOCAL, FETCHED, 'packed-refs']) {
      fs.rmSync(path.join(gitFolder, `${name}.lock`), { force: true });
    }
    if (!fs.existsSync(attributesIn(gitFolder))) await repository.create('sha1');
    return repository;
  }

  /** Both sides must use one hash algorithm, and an empty remote tells its own only by refusing a push. */
  async switchHashAlgorithm(): Promise<void> {
    const current = await this.line(['rev-parse', '--show-object-format']);
    await this.create(current === 'sha1' ? 'sha256' : 'sha1');
  }

  async fetch(): Promise<Heads> {
    // A pattern, because a branch that is named exactly and is not there yet would be an error.
    const refspec = `+${REMOTE_BRANCH}*:${FETCHED}*`;
    await this.git(['fetch', '--quiet', '--prune', '--no-tags', '--no-recurse-submodules', '--', this.remote, refspec]);
    const listed = (await this.line(['for-each-ref', '--format=%(refname) %(objectname)'])).split('\n');
    const commitAt = (name: string): string | undefined =>
      listed.find((line) => line.startsWith(`${name} `))?.split(' ')[1];
    return { ours: commitAt(LOCAL), theirs: commitAt(FETCHED) };
  }

  /** The last commit that both sides have seen. */
  baseWith(theirs: string): Promise<string | undefined> {
    return this.optional(['merge-base', LOCAL, theirs]);
  }

  async treeOf(commit: string | undefined, folder = '.'): Promise<Tree> {
    const tree: Tree = new Map();
    for (const line of commit ? items(await this.git(['ls-tree', '-r', '-l', '-z', commit, '--', folder])) : []) {
      const tab = line.indexOf('\t');
      const [mode = '', , blob = '', size] = line.slice(0, tab).split(/ +/);
      if (ORDINARY_FILE.test(mode)) tree.set(line.slice(tab + 1), { blob, size: Number(size) });
    }
    return tree;
  }

  /** With one process for any number of files. */
  async read(blobs: string[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    const output = await this.git(['cat-file', '--batch'], blobs.map((blob) => `${blob}\n`).join(''));
    let at = 0;
    for (const blob of blobs) {
      const start = output.indexOf('\n', at) + 1;
      const end = start + Number(output.toString('ascii', at, start).split(' ')[2]);
      contents.set(blob, output.subarray(start, end));
      at = end + 1;
    }
    return contents;
  }

  /** Declares that the files now include everything in `commit`, so that the next one is built on it. */
  async standOn({ ours, theirs: commit }: Heads): Promise<void> {
    await this.git(commit ? ['read-tree', '--reset', commit] : ['read-tree', '--empty']);
    if (commit && commit !== ours) await this.git(['update-ref', LOCAL, commit]);
  }

  /** Files that are new, changed or gone. Casebook's `.gitignore` is honoured, except in the `forced` folders. */
  async changedFiles(forced: string[]): Promise<string[]> {
    await this.optional(['update-index', '-q', '--refresh']);
    const list = async (...args: string[]): Promise<string[]> =>
      items(await this.git(['ls-files', '-z', '--others', '--exclude=.*', ...args]));
    return [
      ...(await list('--modified', '--exclude-per-directory=.gitignore')),
      ...(forced.length > 0 ? await list('--', ...forced) : []),
    ];
  }

  /** Files of the last commit that are not there now. */
  async absentFiles(): Promise<string[]> {
    return items(await this.git(['ls-files', '-z', '--deleted']));
  }

  /** The text of those of the files that this machine has synced. */
  async lastSynced(files: string[]): Promise<Map<string, string>> {
    const tree = await this.treeOf(await this.optional(['rev-parse', '--quiet', '--verify', LOCAL]));
    const known = files.map((file) => ({ file, blob: tree.get(file)?.blob ?? '' })).filter(({ blob }) => blob);
    const contents = await this.read(known.map(({ blob }) => blob));
    return new Map(known.map(({ file, blob }) => [file, contents.get(blob)?.toString() ?? '']));
  }

  /** The blob of each file in the last commit. */
  async blobs(): Promise<Map<string, string>> {
    const lines = items(await this.git(['ls-files', '--stage', '-z']));
    return new Map(lines.map((line) => [line.slice(line.indexOf('\t') + 1), line.split(' ')[1] ?? '']));
  }

  /** Commits these files as they are on disk, except those for which `texts` has something else. */
  async commit(
    files: string[],
    texts: Map<string, string>,
    parent: string | undefined,
    device: string,
  ): Promise<string> {
    await this.git(
      ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
      files.map((file) => (texts.has(file) ? '' : `${file}\0`)).join(''),
    );
    if (texts.size > 0) await this.stageTexts(texts);
    const tree = await this.line(['write-tree']);
    const [name, email] = [`Casebook (${device})`, 'casebook@localhost'];
    const identity = {
      GIT_AUTHOR_NAME: name,
      GIT_AUTHOR_EMAIL: email,
      GIT_COMMITTER_NAME: name,
      GIT_COMMITTER_EMAIL: email,
    };
    const args = ['commit-tree', '--no-gpg-sign', '-m', `Sync from ${device}`, ...(parent ? ['-p', parent] : []), tree];
    const commit = (await runGit(this.place, args, '', identity)).toString().trim();
    // Before the push, so that a push that arrives without this process hearing of it is still known as ours.
    await this.git(['update-ref', LOCAL, commit]);
    return commit;
  }

  async push(commit: string): Promise<void> {
    await this.git(['push', '--quiet', '--no-follow-tags', '--', this.remote, `${commit}:${REMOTE_BRANCH}`]);
  }

  /** With two processes for any number of files. */
  private async stageTexts(texts: Map<string, string>): Promise<void> {
    const commands = [...texts.values()].map(
      (text) => `blob\nmark :1\ndata ${Buffer.byteLength(text)}\n${text}\nget-mark :1\n`,
    );
    const blobs = (await this.git(['fast-import', '--quiet'], commands.join(''))).toString().split('\n');
    const entries = [...texts.keys()].map((file, at) => `100644 ${blobs[at]}\t${file}\0`);
    await this.git(['update-index', '--add', '--replace', '-z', '--index-info'], entries.join(''));
  }

  private async create(algorithm: string): Promise<void> {
    const { gitFolder } = this.place;
    fs.rmSync(gitFolder, { recursive: true, force: true });
    fs.mkdirSync(gitFolder, { recursive: true });
    await runGit(this.place, ['init', '--quiet', '--template='], '', { GIT_DEFAULT_HASH: algorithm });
    writeAtomically(attributesIn(gitFolder), '* -text -filter -ident -working-tree-encoding\n');
  }

  private git(args: string[], input?: string): Promise<Buffer> {
    return runGit(this.place, args, input);
  }

  private async line(args: string[]): Promise<string> {
    return (await this.git(args)).toString().trim();
  }

  /** For a question that git answers with "no" by failing. */
  private optional(args: string[]): Promise<string | undefined> {
    return this.line(args).catch((error: unknown) => {
      if (codeOf(error) !== 'git-failed') throw error;
      return undefined;
    });
  }
}
