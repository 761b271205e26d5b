import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, writeAtomically } from '../../machine/files';
import { cachePath } from '../../machine/machine';
import type { VaultFolder } from '../../vault/folder';
import { vaultKey } from '../index/store';
import { VECTOR_LENGTH } from './embedder';
import { DIMENSIONS, MODELS } from './models';

const HASH_BYTES = 8;
const RECORD_BYTES = HASH_BYTES + DIMENSIONS;
const LENGTH_TOLERANCE = 0.1;

const recordOf = (hash: string, vector: Int8Array): Buffer =>
  Buffer.concat([Buffer.from(hash, 'hex'), new Uint8Array(vector)]);

/** Every vector has the same length, which damage seldom keeps. */
function isSound(vector: Int8Array): boolean {
  let squares = 0;
  for (let at = 0; at < vector.length; at++) squares += vector[at]! * vector[at]!;
  return Math.abs(Math.sqrt(squares) / VECTOR_LENGTH - 1) < LENGTH_TOLERANCE;
}

/** A vector depends on its model and its text alone, so the file serves every build. */
const vectorFile = (vaultFolder: VaultFolder, model: string): string =>
  cachePath(vaultFolder.machine, 'vectors', `${vaultKey(vaultFolder)}-${model}`);

/** Removes the vault's vectors of the models that are not in use. */
export function removeOtherVectors(vaultFolder: VaultFolder): void {
  for (const model of Object.keys(MODELS)) {
    if (model !== vaultFolder.machine.config.embeddings) fs.rmSync(vectorFile(vaultFolder, model), { force: true });
  }
}

/** One model's vectors by the hash of their text, in an append-only file. Writers hold the `vectors` lock. */
export class VectorCache {
  readonly vectors = new Map<string, Int8Array>();
  private readonly file: string;
  private stamp?: number;

  constructor(vaultFolder: VaultFolder) {
    this.file = vectorFile(vaultFolder, vaultFolder.machine.config.embeddings);
  }

  /** Takes in what another process has written since the last call. */
  read(): void {
    const stamp = this.modified();
    if (stamp === this.stamp) return;
    this.stamp = stamp;
    this.vectors.clear();
    const bytes = ifPresent(() => fs.readFileSync(this.file)) ?? Buffer.alloc(0);
    for (let at = 0; at + RECORD_BYTES <= bytes.length; at += RECORD_BYTES) {
      const vector = new Int8Array(bytes.buffer, bytes.byteOffset + at + HASH_BYTES, DIMENSIONS);
      if (isSound(vector)) this.vectors.set(bytes.toString('hex', at, at + HASH_BYTES), vector);
    }
  }

  add(hash: string, vector: Int8Array): void {
    // A record torn by a crash would shift all later ones.
    const size = fs.statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
    if (size % RECORD_BYTES !== 0) fs.truncateSync(this.file, size - (size % RECORD_BYTES));
    fs.mkdirSync(path.dirname(this.file), { recursive: true });
    fs.appendFileSync(this.file, recordOf(hash, vector));
    this.vectors.set(hash, vector);
    this.stamp = this.modified();
  }

  keepOnly(hashes: Set<string>): void {
    for (const hash of this.vectors.keys()) if (!hashes.has(hash)) this.vectors.delete(hash);
    writeAtomically(this.file, Buffer.concat([...this.vectors].map(([hash, vector]) => recordOf(hash, vector))));
    this.stamp = this.modified();
  }

  private modified(): number | undefined {
    return fs.statSync(this.file, { throwIfNoEntry: false })?.mtimeMs;
  }
}
