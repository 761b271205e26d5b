import fs from 'node:fs';
import { createRequire } from 'node:module';
import type { Machine } from '../../machine/machine';
import { CasebookError, messageOf } from '../../text/errors';
import { DIMENSIONS, embeddingsPath, modelNamed, TOKENIZER_FILE } from './models';

/** A vector's length. No part of a unit vector with this many dimensions comes near a half, so each fits a byte. */
export const VECTOR_LENGTH = 254;
/** The start of a note says what it is about, and the cost grows with every token. */
export const EMBEDDED_CHARACTERS = 400;
const MAX_TOKENS = 128;

export type Embed = (text: string) => Promise<Int8Array>;

// The engine is installed on request and not bundled, so the little that is used of it is described here.
interface Runtime {
  Tensor: new (type: 'int64', data: BigInt64Array, shape: number[]) => unknown;
  InferenceSession: {
    create(
      file: string,
      options: object,
    ): Promise<{ run(inputs: object): Promise<{ last_hidden_state: { data: Float32Array } }> }>;
  };
}
interface Tokenizers {
  Tokenizer: new (definition: unknown, options: object) => { encode(text: string): { ids: number[] } };
}

/** The mean of the tokens' vectors, scaled to `VECTOR_LENGTH`. */
function pooled(tokens: Float32Array): Int8Array {
  const sum = new Float32Array(DIMENSIONS);
  for (let at = 0; at < tokens.length; at++) sum[at % sum.length]! += tokens[at]!;
  const scale = VECTOR_LENGTH / Math.hypot(...sum);
  return Int8Array.from(sum, (value) => Math.max(-127, Math.min(127, Math.round(value * scale))));
}

async function load(machine: Machine, name: string): Promise<Embed> {
  const installed = createRequire(embeddingsPath(machine, 'engine', 'package.json'));
  const { InferenceSession, Tensor } = installed('onnxruntime-node') as Runtime;
  const { Tokenizer } = installed('@huggingface/tokenizers') as Tokenizers;
  const tokenizer = new Tokenizer(
    JSON.parse(fs.readFileSync(embeddingsPath(machine, name, TOKENIZER_FILE), 'utf8')),
    {},
  );
  // One thread: this runs beside the user's own work.
  const session = await InferenceSession.create(embeddingsPath(machine, name, modelNamed(name).weights), {
    intraOpNumThreads: 1,
  });

  return async (text) => {
    const { ids } = tokenizer.encode(text.slice(0, EMBEDDED_CHARACTERS));
    const kept = ids.length > MAX_TOKENS ? [...ids.slice(0, MAX_TOKENS - 1), ...ids.slice(-1)] : ids;
    const tensor = (value: (id: number) => bigint): unknown =>
      new Tensor('int64', BigInt64Array.from(kept, value), [1, kept.length]);
    const inputs = { input_ids: tensor(BigInt), attention_mask: tensor(() => 1n), token_type_ids: tensor(() => 0n) };
    return pooled((await session.run(inputs)).last_hidden_state.data);
  };
}

/** Loads the model from disk and tries it once. It never uses the network. */
export async function loadEmbedder(machine: Machine, name: string): Promise<Embed> {
  try {
    const embed = await load(machine, name);
    await embed('ready');
    return embed;
  } catch (error) {
    const cause = messageOf(error).split('\n', 1)[0];
    const next = 'Recall goes by words alone. Run `casebook embeddings off`, then `casebook embeddings on`.';
    throw new CasebookError('model-failed', `The embedding model did not load (${cause}). ${next}`);
  }
}
