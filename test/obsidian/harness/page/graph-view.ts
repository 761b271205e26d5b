// A stand-in for the graph view: the vault's real links, with the filter and colour groups that it is given.
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import { getAllTags, parseYaml, getFrontMatterInfo } from 'obsidian-test-mocks/obsidian';
import { detectLanguage } from '../../../../src/text/language';
import { clip } from '../../../../src/text/shorten';
import { ItemView } from './workspace';

const LABEL_LETTERS = 22;
/** Obsidian fades labels out as the graph is zoomed out. Beyond this many nodes, only hubs keep theirs here. */
const LABELLED_NODES = 50;

const TERM = /(-?)(?:(path|tag):(?:"([^"]*)"|(\S+))|\[(\w+):([^\]]*)\])/g;

/** Knows `path:`, `tag:`, `[property:one OR other]` and `-`. */
function matches(query, { path, tags, properties }) {
  return [...query.matchAll(TERM)].every(([, not, field, quoted, value = quoted, property, wanted]) => {
    let found;
    if (property)
      found = wanted.split(' OR ').some((one) => `${properties[property] ?? ''}`.toLowerCase().includes(one));
    else found = field === 'path' ? path.includes(value) : tags.some((tag) => `${tag}/`.startsWith(`${value}/`));
    return found !== Boolean(not);
  });
}

export class GraphView extends ItemView {
  getViewType() {
    return 'graph';
  }
  getDisplayText = () => 'Graph view';
  dataEngine = {
    getOptions: () => structuredClone(this.app.graphOptions),
    setOptions: (options) => {
      Object.assign(this.app.graphOptions, options);
      this.draw();
    },
  };

  async readNode(file) {
    const text = await this.app.vault.read(file);
    const properties = parseYaml(getFrontMatterInfo(text).frontmatter) ?? {};
    const tags = getAllTags({ frontmatter: properties }) ?? [];
    const targets = [...text.matchAll(/\[\[([^\]|#]+)/g)].map(
      ([, target]) => `${target.includes('/') ? '' : 'Casebook/notes/'}${target}.md`,
    );
    return { path: file.path, name: file.basename, tags, properties, targets: new Set(targets) };
  }

  async draw() {
    const { search, colorGroups } = this.app.graphOptions;
    const all = await Promise.all(this.app.vault.getMarkdownFiles().map((file) => this.readNode(file)));
    const nodes = all.filter((node) => matches(search, node));
    const links = nodes.flatMap((source) =>
      nodes.filter(({ path }) => source.targets.has(path)).map((target) => ({ source, target })),
    );
    const isLabelled = ({ path }) => nodes.length <= LABELLED_NODES || !path.includes('/notes/');
    const layout = forceSimulation(nodes).stop();
    layout.force('links', forceLink(links).distance(60)).force('charge', forceManyBody().strength(-600));
    layout.force('x', forceX().strength(0.2)).force('y', forceY().strength(0.3)).tick(300);
    // Room for the labels comes second, because nodes that collide cannot untangle.
    layout.force(
      'labels',
      forceCollide((node) => (isLabelled(node) ? 62 : 16)),
    );
    layout.alpha(0.2).tick(200);

    this.contentEl.empty();
    const svg = this.contentEl.createSvg('svg', 'graph');
    if (nodes.length > LABELLED_NODES) svg.addClass('mod-far');
    for (const { source, target } of links) {
      svg.createSvg('line', { attr: { x1: source.x, y1: source.y, x2: target.x, y2: target.y } });
    }
    for (const node of nodes) {
      const r = 5 + 1.6 * Math.sqrt(links.filter(({ source, target }) => source === node || target === node).length);
      const rgb = colorGroups.find(({ query }) => matches(query, node))?.color.rgb;
      const fill = rgb ? `#${rgb.toString(16).padStart(6, '0')}` : 'gray';
      svg.createSvg('circle', { attr: { cx: node.x, cy: node.y, r, fill, 'data-path': node.path } });
      if (!isLabelled(node)) continue;
      const label = clip(node.name, detectLanguage(node.name) === 'ko' ? LABEL_LETTERS * 0.6 : LABEL_LETTERS);
      svg.createSvg('text', { attr: { x: node.x, y: node.y + r + 15 } }).textContent = label;
    }
    const { x, y, width, height } = svg.getBBox();
    svg.setAttribute('viewBox', `${x - 20} ${y - 20} ${width + 40} ${height + 40}`);
  }
}
