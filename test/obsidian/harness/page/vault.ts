// The mock's vault, on the sandbox's real folder, with the real app's refusals and a file list that trails the disk.
import { FileSystemAdapter, TFile, TFolder } from 'obsidian-test-mocks/obsidian';
import { host } from '../bridge/client';

export const normalizePath = (path) =>
  path
    .replace(/[\\/]+/g, '/')
    .replace(/^\/|\/$/g, '')
    .replace(/[\u00a0\u202f]/g, ' ')
    .normalize('NFC');

export function diskAdapter(fs, root) {
  const full = (path) => `${root}/${path}`;
  // Tests read the vault from another process, and must not catch a file between its truncation and its text.
  function replace(path, text) {
    fs.writeFileSync(full('.draft'), text);
    fs.renameSync(full('.draft'), full(path));
  }
  return Object.assign(new FileSystemAdapter(root), {
    exists: async (path) => fs.existsSync(full(path)),
    read: async (path) => fs.readFileSync(full(path), 'utf8'),
    write: async (path, text) => replace(path, text),
    mkdir: async (path) => void fs.mkdirSync(full(path), { recursive: true }),
    rename: async (from, to) => fs.renameSync(full(from), full(to)),
    async process(path, change) {
      const text = change(fs.readFileSync(full(path), 'utf8'));
      replace(path, text);
      return text;
    },
    async remove(path) {
      fs.mkdirSync(full('.trash'), { recursive: true });
      fs.renameSync(full(path), full(`.trash/${path.split('/').at(-1)}`));
    },
  });
}

/** Returns a switch: while it is on, the vault hears nothing of what others write to the disk. */
export function mendVault(vault, fs, root) {
  const { adapter } = vault;
  const [create, createFolder] = [vault.create.bind(vault), vault.createFolder.bind(vault)];
  const configFile = `${root}/${vault.configDir}/app.json`;
  const readConfig = () => (fs.existsSync(configFile) ? JSON.parse(fs.readFileSync(configFile, 'utf8')) : {});
  Object.assign(vault, {
    getName: () => root.split('/').at(-1),
    getConfig: (key) => readConfig()[key],
    setConfig: (key, value) => fs.writeFileSync(configFile, JSON.stringify({ ...readConfig(), [key]: value })),
    async create(path, text) {
      if (/[\\:]/.test(path)) throw new Error('File name cannot contain any of the following characters: \\ / :');
      if (await adapter.exists(path)) throw new Error('File already exists.');
      return create(path, text);
    },
    async createFolder(path) {
      if (await adapter.exists(path)) throw new Error('Folder already exists.');
      return createFolder(path);
    },
    async process(file, change) {
      const text = await adapter.process(file.path, change);
      vault.trigger('modify', file);
      return text;
    },
  });

  function notice(stamps) {
    for (const [name, stamp] of Object.entries(stamps)) {
      const path = normalizePath(name);
      const known = vault.getAbstractFileByPath(path);
      if (known && !stamp) {
        vault.deleteVaultAbstractFile__(path);
        vault.trigger('delete', known);
      } else if (known) {
        vault.trigger('modify', known);
      } else if (stamp && fs.existsSync(`${root}/${name}`)) {
        vault.trigger('create', list(path, stamp));
      }
    }
  }

  function list(path, stamp) {
    const file = (stamp === 'folder' ? TFolder : TFile).create__(vault, path);
    vault.setVaultAbstractFile__(path, file);
    return file;
  }

  let unheard;
  const stamps = host.watchVault(root, (changed) => (unheard ? Object.assign(unheard, changed) : notice(changed)));
  for (const [name, stamp] of Object.entries(stamps)) list(normalizePath(name), stamp);
  return function lag(on) {
    if (!on) notice(unheard);
    unheard = on ? {} : undefined;
  };
}
