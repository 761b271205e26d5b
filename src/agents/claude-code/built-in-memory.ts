// What Claude Code's own memory gives a session: the start of MEMORY.md, which links to a file for each memory.
import path from 'node:path';
import { readJson, readText } from '../../machine/files';
import { expandHome, type Machine } from '../../machine/machine';
import type { Place } from '../../recall/place';

const LOADED = { lines: 200, characters: 25_000 };
const LINKED_FILE = /\]\(([^()/\\\n]{1,200}\.md)\)/g;

interface Settings {
  autoMemoryEnabled?: boolean;
  autoMemoryDirectory?: string;
}

function memoryFolder(machine: Machine, { root, mainRoot = root }: Place): string | undefined {
  const { claudeDir, env } = machine;
  const all = [
    path.join(claudeDir, 'settings.json'),
    ...['settings.json', 'settings.local.json'].map((name) => path.join(root, '.claude', name)),
  ].map((file) => readJson<Settings | null>(file));
  const { autoMemoryEnabled: isOn, autoMemoryDirectory: moved } = Object.assign({}, ...all) as Settings;
  if (isOn === false || /^(?:1|true|yes|on)$/i.test(env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? '')) return undefined;
  if (typeof moved === 'string') return expandHome(machine, moved);
  return path.join(claudeDir, 'projects', mainRoot.replace(/[^a-zA-Z0-9]/g, '-'), 'memory');
}

/** With `withLinked`, also the files that it lists, which Claude has been told of and can open. */
export function builtInMemory(machine: Machine, place: Place, withLinked: boolean): string[] {
  const folder = memoryFolder(machine, place);
  const whole = folder && readText(path.join(folder, 'MEMORY.md'));
  if (!folder || !whole) return [];
  const index = whole.slice(0, LOADED.characters).split('\n', LOADED.lines).join('\n');
  const linked = withLinked ? [...index.matchAll(LINKED_FILE)].map(([, name = '']) => path.join(folder, name)) : [];
  return [index, ...linked.flatMap((file) => readText(file)?.slice(0, LOADED.characters) ?? [])];
}
