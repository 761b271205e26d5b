import { tryLock, withLock } from '../../machine/lock';
import { clearProblem } from '../../machine/problems';
import { codeOf } from '../../text/errors';
import { contentHash } from '../../text/hash';
import type { VaultFolder } from '../../vault/folder';
import type { Segment } from '../index/segment';
import { closeStore, discardStore, openStore } from '../index/store';
import { asByte, type BySegment } from './closeness';
import { EMBEDDED_CHARACTERS, loadEmbedder, VECTOR_LENGTH, type Embed } from './embedder';
import { AREA, isLatin, modelNamed, type EmbeddingModel } from './models';
import { removeOtherVectors, VectorCache } from './vector-cache';

export const VECTORS_LOCK = 'vectors';

type Progress = (done: number, total: number) => void;

/** A lesson of the index. Its text is kept only until it has a vector. */
interface Slot {
  entry: number;
  hash: string;
  text?: string;
  vector?: Int8Array;
}

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  // Four at a time: this loop is most of what a prompt costs in a large vault.
  for (let at = 0, { length } = a; at < length; at += 4) {
    sum += a[at]! * b[at]! + a[at + 1]! * b[at + 1]! + a[at + 2]! * b[at + 2]! + a[at + 3]! * b[at + 3]!;
  }
  return sum;
}

/** The vectors of the lessons in the index. Segments never change, so following an edit reads only the new one. */
export class NoteVectors {
  private segments = new Map<string, { entries: number; slots: Slot[] }>();
  private readonly cache: VectorCache;
  private readonly model: EmbeddingModel;
  private waiting: Slot[] = [];

  constructor(private readonly vaultFolder: VaultFolder) {
    this.cache = new VectorCache(vaultFolder);
    this.model = modelNamed(vaultFolder.machine.config.embeddings);
  }

  get total(): number {
    return this.slots().length;
  }

  get missing(): number {
    return this.waiting.length;
  }

  understands(text: string): boolean {
    return !this.model.latinOnly || isLatin(text);
  }

  /** Catches up with the index and the cache. Cheap when neither has changed. */
  follow(): this {
    const store = openStore(this.vaultFolder);
    if (!store) return this;
    try {
      this.segments = new Map(
        store.segments.map((segment) => [segment.name, this.segments.get(segment.name) ?? this.read(segment)]),
      );
    } catch (error) {
      if (codeOf(error) !== 'index-damaged') throw error;
      discardStore(this.vaultFolder);
    } finally {
      closeStore(store);
    }
    if (this.waiting.length > 0) this.cache.read();
    this.settle();
    return this;
  }

  /** Embeds the lessons that have no vector. Each is stored at once, so an interruption loses none. */
  async fill(embed: Embed, onProgress?: Progress): Promise<void> {
    const { waiting } = this;
    this.cache.read();
    for (const [done, slot] of waiting.entries()) {
      if (slot.text !== undefined && !this.cache.vectors.has(slot.hash))
        this.cache.add(slot.hash, await embed(slot.text));
      onProgress?.(done + 1, waiting.length);
    }
    this.settle();
  }

  /** Whoever has embedded ends with this, because a project may have been forgotten while it held the lock. */
  prune(): void {
    this.follow();
    this.cache.read();
    this.cache.keepOnly(new Set(this.slots().map(({ hash }) => hash)));
  }

  compare(query: Int8Array): BySegment {
    const bySegment: BySegment = new Map();
    for (const [name, { entries, slots }] of this.segments) {
      const bytes = new Uint8Array(entries);
      for (const { entry, vector } of slots)
        if (vector) bytes[entry] = asByte(dot(query, vector) / VECTOR_LENGTH ** 2 - this.model.offset);
      bySegment.set(name, bytes);
    }
    return bySegment;
  }

  private read(segment: Segment): { entries: number; slots: Slot[] } {
    const { entries, ranges } = segment.header;
    const dropped = new Set(segment.dropped);
    const slots: Slot[] = [];
    for (let entry = 0; entry < (ranges.at(-1)?.to ?? 0); entry++) {
      const text = segment.text(entry).slice(0, EMBEDDED_CHARACTERS);
      if (!dropped.has(entry) && this.understands(text)) slots.push({ entry, hash: contentHash(text), text });
    }
    this.waiting = this.waiting.concat(slots);
    return { entries, slots };
  }

  private settle(): void {
    this.waiting = this.waiting.filter((slot) => {
      slot.vector = this.cache.vectors.get(slot.hash);
      if (slot.vector) slot.text = undefined;
      return !slot.vector;
    });
  }

  private slots(): Slot[] {
    return [...this.segments.values()].flatMap(({ slots }) => slots);
  }
}

/** Fills the cache for the index as it stands, and prunes it. Does nothing when recall is by words alone. */
export async function refreshVectors(
  vaultFolder: VaultFolder,
  options: { embed?: Embed; onProgress?: Progress } = {},
): Promise<void> {
  const { machine } = vaultFolder;
  if (!machine.config.embeddings) return;
  await withLock(machine, VECTORS_LOCK, async () => {
    const vectors = new NoteVectors(vaultFolder).follow();
    if (vectors.missing > 0) {
      await vectors.fill(options.embed ?? (await loadEmbedder(machine, machine.config.embeddings)), options.onProgress);
      clearProblem(machine, AREA);
    }
    vectors.prune();
  });
}

/** Leaves only the vectors of lessons in the index, and loads no model. False if that is left to a process which is embedding. */
export function pruneVectors(vaultFolder: VaultFolder): boolean {
  removeOtherVectors(vaultFolder);
  if (!vaultFolder.machine.config.embeddings) return true;
  const release = tryLock(vaultFolder.machine, VECTORS_LOCK);
  if (!release) return false;
  try {
    new NoteVectors(vaultFolder).prune();
    return true;
  } finally {
    release();
  }
}
