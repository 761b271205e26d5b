import type { App } from 'obsidian';
import { spellingsOf } from '../../notes/format/read-note';
import { tagFor } from '../../notes/format/tags';
import type { Status } from '../../notes/lesson';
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

/** Obsidian saves the graph's options, so the user's filter must outlast quitting with the lesson graph open. */
const OWN_FILTER = 'casebook-graph-filter';

const LESSONS = `path:"${FOLDER}/notes/"`;
const withStatus = (status: Status): string => `${LESSONS} [status:${spellingsOf(status).join(' OR ')}]`;

/** The first match wins. Lessons go by their properties, because one that was written by hand has no tag. */
const COLOURS: [string, number][] = [
  [withStatus('unconfirmed'), 0xe39ad0],
  [withStatus('review'), 0xf0c829],
  [withStatus('superseded'), 0x8d8d8d],
  [withStatus('retired'), 0x8f6a48],
  [withStatus('rejected'), 0x7a3045],
  [`${LESSONS} [kind:gotcha]`, 0xe5484d],
  [`${LESSONS} [kind:feedback]`, 0x30a46c],
  [`${LESSONS} [kind:procedure]`, 0x12a5b8],
  [LESSONS, 0x3e8ef7],
  [`tag:#${tagFor('topic')}`, 0xa882ff],
  [`tag:#${tagFor('project')}`, 0xf08c2e],
];
const GROUPS = COLOURS.map(([query, rgb]) => ({ query, color: { a: 1, rgb } }));

/** Sets the user's filter aside, and adds to their groups, which come first and so win. Returns what undoes both. */
function addOptions(app: App, { getOptions, setOptions }: Required<GraphEngine>): () => void {
  const { search = '', colorGroups = [] } = getOptions();
  const added = GROUPS.filter((group) => !colorGroups.some(({ query }) => query === group.query));
  if (search !== FILTER) app.saveLocalStorage(OWN_FILTER, search.replace(FILTER, '').trim());
  setOptions({ search: FILTER, colorGroups: [...colorGroups, ...added] });
  return () => {
    const now = getOptions();
    // A group that the user has recoloured since has become theirs.
    const isOurs = (group: (typeof GROUPS)[number]): boolean =>
      GROUPS.some(({ query, color }) => query === group.query && color.rgb === group.color.rgb);
    const own = (app.loadLocalStorage(OWN_FILTER) as string | null) ?? '';
    setOptions({
      search: now.search?.includes(FILTER) ? own : now.search,
      colorGroups: now.colorGroups?.filter((group) => !isOurs(group)),
    });
  };
}

export async function openGraph({ app, dialogs }: Pick<Services, 'app' | 'dialogs'>): Promise<void> {
  const leaf = app.workspace.getLeaf('tab');
  await leaf.setViewState({ type: 'graph', active: true });
  const { dataEngine: engine } = leaf.view as { dataEngine?: GraphEngine };
  if (engine?.getOptions && engine.setOptions) {
    const bound = { getOptions: engine.getOptions.bind(engine), setOptions: engine.setOptions.bind(engine) };
    return leaf.view.register(addOptions(app, bound));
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
