import type { SearchScope } from '../place';
import { entryIn, type Audience, type IndexedLesson, type Owner, type Range } from './format';
import type { Segment } from './segment';
import type { Store } from './store';

/** A segment, with the number of its first entry among all entries. */
export interface Part {
  segment: Segment;
  offset: number;
  /** Its visible entries, as the first and the one past the last of each unbroken run. */
  runs: [from: number, to: number][];
}

/** The index as one scope sees it. Lessons are reached only through a view, so nothing outside the scope is served. */
export class View {
  /** For each entry of the index, 1 when it is a lesson in scope. */
  readonly visible: Uint8Array;
  /** The same, for traps, rules and procedures alone. */
  readonly visibleDirectives: Uint8Array;
  readonly parts: Part[] = [];
  /** How many lessons are in scope. */
  readonly size: number = 0;
  /** How many of those are traps, rules or procedures. */
  readonly directives: number = 0;
  private readonly owners: Map<string, Owner>;

  constructor(
    { manifest, segments }: Store,
    private readonly scope: SearchScope,
  ) {
    this.owners = new Map(manifest.owners);
    this.visible = new Uint8Array(segments.reduce((total, { header }) => total + header.entries, 0));
    this.visibleDirectives = new Uint8Array(this.visible.length);
    let offset = 0;
    for (const segment of segments) {
      const runs: Part['runs'] = [];
      for (const { from, to, directive } of segment.header.ranges.filter((range) => this.admits(range))) {
        const dropped = segment.dropped.filter((entry) => entry >= from && entry < to);
        let start = from;
        for (const end of [...dropped, to]) {
          runs.push([start, end]);
          this.visible.fill(1, offset + start, offset + end);
          if (directive) this.visibleDirectives.fill(1, offset + start, offset + end);
          start = end + 1;
        }
        this.size += to - from - dropped.length;
        if (directive) this.directives += to - from - dropped.length;
      }
      this.parts.push({ segment, offset, runs });
      offset += segment.header.entries;
    }
  }

  /** The visible entries that have a key: of each range, the first `perRange`, which are its best. */
  having(key: number, perRange = Infinity): number[] {
    const entries: number[] = [];
    for (const { segment, offset } of this.parts) {
      let end = 0;
      let taken = 0;
      for (const posting of segment.postings(key)) {
        const entry = offset + entryIn(posting);
        if (!this.visible[entry]) continue;
        if (entry >= end) [end, taken] = [offset + this.rangeOf(entry).to, 0];
        if (taken++ < perRange) entries.push(entry);
      }
    }
    return entries;
  }

  lesson(entry: number): IndexedLesson {
    const { segment, offset } = this.partOf(entry);
    return segment.record(entry - offset);
  }

  text(entry: number): string {
    const { segment, offset } = this.partOf(entry);
    return segment.text(entry - offset);
  }

  rangeOf(entry: number): Range {
    const { segment, offset } = this.partOf(entry);
    return segment.header.ranges.find(({ to }) => entry - offset < to)!;
  }

  isDirective(entry: number): boolean {
    return this.rangeOf(entry).directive;
  }

  /** Whether a lesson's quotes, files and sources may be served here. A note that names no project has no outside. */
  isAtHome({ project, learnedIn }: Audience): boolean {
    const home = project ?? learnedIn;
    return home === undefined || this.isHere(home);
  }

  private admits({ project, learnedIn, platform, machine, agent }: Audience): boolean {
    if (this.scope === 'everywhere') return true;
    if (platform && !this.scope.platforms.includes(platform)) return false;
    if (machine && machine !== this.scope.device) return false;
    if (agent && this.scope.agent && agent !== this.scope.agent) return false;
    if (project !== undefined) return this.isHere(project);
    return learnedIn === undefined || !this.owners.get(learnedIn)?.confidential || this.isHere(learnedIn);
  }

  private isHere(project: string): boolean {
    return this.scope !== 'everywhere' && (this.owners.get(project)?.keys.includes(this.scope.key) ?? false);
  }

  private partOf(entry: number): Part {
    return this.parts.findLast(({ offset }) => offset <= entry)!;
  }
}
