import { tagFor } from '../../notes/format/tags';
import { FOLDER } from '../../vault/folder';
import { t } from '../strings';
import { prose } from '../ui/elements';
import type { Services } from '../work/services';

interface GraphOptions {
  search?: string;
  colorGroups?: { query: string; color: { a: number; rgb: number } }[];
}

/** The graph has no public API. Obsidian's own bookmarks apply a saved graph through this. */
interface GraphEngine {
  getOptions?: () => GraphOptions;
  setOptions?: (options: GraphOptions) => void;
}

const HIDDEN = ['raw/', 'records/', 'prompts/', 'knowledge.md', 'gotchas.md'];
const FILTER = [`path:"${FOLDER}/"`, ...HIDDEN.map((path) => `-path:"${FOLDER}/${path}"`)].join(' ');

const COLOURS: [Parameters<typeof tagFor>[0], number][] = [
  ['gotcha', 0xe5484d],
  ['knowledge', 0x3e8ef7],
  ['feedback', 0x30a46c],
  ['procedure', 0x12a5b8],
  ['unconfirmed', 0xc9c19f],
  ['review', 0xf0b429],
  ['superseded', 0x8d8d8d],
  ['topic', 0xa882ff],
  ['project', 0xf08c2e],
];
const GROUPS = COLOURS.map(([name, rgb]) => ({ query: `tag:#${tagFor(name)}`, color: { a: 1, rgb } }));

/** Adds to the user's filter and groups, whose own come first and so win. Returns what takes the additions out again. */
function addOptions({ getOptions, setOptions }: Required<GraphEngine>): () => void {
  const { search = '', colorGroups = [] } = getOptions();
  const added = GROUPS.filter((group) => !colorGroups.some(({ query }) => query === group.query));
  const withoutFilter = (text = ''): string => text.replace(FILTER, '').trim();
  setOptions({ search: `${withoutFilter(search)} ${FILTER}`.trim(), colorGroups: [...colorGroups, ...added] });
  return () => {
    const now = getOptions();
    // A group that the user has recoloured since has become theirs.
    const isOurs = (group: (typeof GROUPS)[number]): boolean =>
      GROUPS.some(({ query, color }) => query === group.query && color.rgb === group.color.rgb);
    setOptions({ search: withoutFilter(now.search), colorGroups: now.colorGroups?.filter((group) => !isOurs(group)) });
  };
}

export async function openGraph({ app, dialogs }: Pick<Services, 'app' | 'dialogs'>): Promise<void> {
  const leaf = app.workspace.getLeaf('tab');
  await leaf.setViewState({ type: 'graph', active: true });
  const { dataEngine: engine } = leaf.view as { dataEngine?: GraphEngine };
  if (engine?.getOptions && engine.setOptions) {
    const bound = { getOptions: engine.getOptions.bind(engine), setOptions: engine.setOptions.bind(engine) };
    return leaf.view.register(addOptions(bound));
  }
  dialogs.ask({
    title: t.commands.graph,
    draw(content) {
      prose(content, t.graphByHand);
      content.createEl('pre', {
        cls: 'casebook-code',
        text: [FILTER, '', ...GROUPS.map(({ query }) => query)].join('\n'),
      });
    },
  });
}
