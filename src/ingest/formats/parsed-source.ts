import type { Turn } from '../../capture/turn';
import type { Properties } from '../../vault/frontmatter';

/** One conversation or document as its reader found it: nothing is redacted or condensed yet. */
export interface ParsedSource {
  /** The tool or the kind of file that it came from. */
  source: string;
  turns: Turn[];
  isCondensed?: boolean;
  /** The same in every export of one conversation. */
  id?: string;
  title?: string;
  /** ISO 8601. */
  date?: string;
  /** A project's key, or the name in a `project` property. */
  project?: string;
  /** The folder in which the conversation took place. */
  cwd?: string;
  /** What a Markdown file says about itself, which an imported copy keeps. */
  properties?: Properties;
  /** Tells the user of something in the file that could not be used, and how to fix it. */
  doubt?: string;
}

export const callTurn = (tool: string, input: string, output = '', failed = false): Turn => ({
  speaker: 'tool',
  text: output,
  call: { tool, input, failed },
});

/** Exports are other programs' data, in which any field may be null or of another type. */
export const itemsOf = <Item>(value: Item[] | null | undefined): NonNullable<Item>[] =>
  Array.isArray(value) ? value.filter((item) => item !== null && item !== undefined) : [];

/** The nodes from the root of a tree of messages down to `leaf`. A cycle ends the walk. */
export function branchTo<Node>(leaf: Node | undefined, parentOf: (node: Node) => Node | undefined): Node[] {
  const branch = new Set<Node>();
  for (let node = leaf; node && !branch.has(node); node = parentOf(node)) branch.add(node);
  return [...branch].reverse();
}
