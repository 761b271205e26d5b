// Edits the hooks of an agent's settings file as text. Adding only inserts characters and removing takes the same
// ones out, so the file comes back byte for byte, and no copy of it, which may hold a key, is ever kept.
import { findNodeAtLocation, getNodeValue, parseTree, type Node, type ParseError } from 'jsonc-parser';
import { CasebookError } from '../../text/errors';

export const EMPTY_SETTINGS = '{\n}\n';

/** One element of the list at `hooks.<event>`. */
export interface HookEntry {
  event: string;
  value: { matcher?: string; hooks: { type: 'command'; command: string; args?: string[]; timeout?: number }[] };
}

const endOf = (node: Node): number => node.offset + node.length;

function treeOf(file: string, text: string): Node {
  const errors: ParseError[] = [];
  // A space in place of the byte order mark keeps every offset.
  const tree = parseTree(text.replace(/^\ufeff/, ' '), errors, { disallowComments: true });
  if (errors.length === 0 && tree?.type === 'object') return tree;
  throw new CasebookError('bad-settings', `${file} is not a JSON object, so it was left alone. Fix it and try again.`, {
    file,
  });
}

function containerAt(file: string, tree: Node, location: string[]): Node | undefined {
  const node = findNodeAtLocation(tree, location);
  const expected = location.length < 2 ? 'object' : 'array';
  if (!node || node.type === expected) return node;
  throw new CasebookError(
    'bad-settings',
    `"${location.join('.')}" in ${file} is not an ${expected}. Fix it and try again.`,
    { file },
  );
}

/** Puts `value` first or last in an object or a list, in the file's own indentation and line ending. */
function insertInto(
  text: string,
  container: Node,
  depth: number,
  key: string | undefined,
  value: unknown,
  place = 'first',
): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineStart = (text.includes('\r\n') ? '\r\n' : '\n') + indent.repeat(depth);
  const source = `\n${key ? `${JSON.stringify(key)}: ` : ''}${JSON.stringify(value, null, indent)}`;
  const last = place === 'last' ? container.children?.at(-1) : undefined;
  if (last) return `${text.slice(0, endOf(last))},${source.replaceAll('\n', lineStart)}${text.slice(endOf(last))}`;
  const at = container.offset + 1;
  return (
    text.slice(0, at) + source.replaceAll('\n', lineStart) + (container.children?.length ? ',' : '') + text.slice(at)
  );
}

function removeFrom(text: string, container: Node, child: Node): string {
  const siblings = container.children ?? [];
  const before = siblings[siblings.indexOf(child) - 1];
  const [from, to] = before
    ? [endOf(before), endOf(child)]
    : [container.offset + 1, siblings.length > 1 ? text.indexOf(',', endOf(child)) + 1 : endOf(child)];
  return text.slice(0, from) + text.slice(to);
}

/** An entry is known by its script, so it is still found after the user has changed its timeout. */
const isEntry = (node: Node, { value }: HookEntry): boolean => {
  const { hooks } = (getNodeValue(node) ?? {}) as Partial<HookEntry['value']>;
  return (
    Array.isArray(hooks) &&
    hooks.length === 1 &&
    JSON.stringify(hooks[0]?.args ?? hooks[0]?.command) ===
      JSON.stringify(value.hooks[0]?.args ?? value.hooks[0]?.command)
  );
};

export function withHook(file: string, text: string, entry: HookEntry, place: 'first' | 'last' = 'first'): string {
  const { event, value } = entry;
  const tree = treeOf(file, text);
  const hooks = containerAt(file, tree, ['hooks']);
  if (!hooks) return insertInto(text, tree, 1, 'hooks', { [event]: [value] });
  const list = containerAt(file, tree, ['hooks', event]);
  if (!list) return insertInto(text, hooks, 2, event, [value]);
  return list.children?.some((node) => isEntry(node, entry))
    ? text
    : insertInto(text, list, 3, undefined, value, place);
}

/** `hooks` and those of its lists that are there. Given to `withoutHook`, they stay even when they are left empty. */
export function containersIn(file: string, text: string): string[] {
  const hooks = containerAt(file, treeOf(file, text), ['hooks']);
  return hooks ? ['hooks', ...Object.keys(getNodeValue(hooks) as object)] : [];
}

export function withoutHook(file: string, text: string, entry: HookEntry, kept: string[]): string {
  const tree = treeOf(file, text);
  const hooks = containerAt(file, tree, ['hooks']);
  const list = hooks && containerAt(file, tree, ['hooks', entry.event]);
  const node = list?.children?.find((child) => isEntry(child, entry));
  if (!hooks?.parent || !list?.parent || !node) return text;
  if (list.children?.length !== 1 || kept.includes(entry.event)) return removeFrom(text, list, node);
  if (hooks.children?.length !== 1 || kept.includes('hooks')) return removeFrom(text, hooks, list.parent);
  return removeFrom(text, tree, hooks.parent);
}
