import { statePath, type Machine } from '../../machine/machine';
import { CasebookError } from '../../text/errors';

export interface EmbeddingModel {
  /** On the Hugging Face hub. */
  repository: string;
  weights: string;
  downloadMegabytes: number;
  /** What the helper holds while it runs. */
  memoryMegabytes: number;
  /** To such a model all Korean or Russian text looks alike, so that text is left to the words. */
  latinOnly: boolean;
  /** Taken off each cosine, so that unrelated texts are equally far apart under every model. */
  offset: number;
}

export const MODELS = {
  english: {
    repository: 'Xenova/all-MiniLM-L6-v2',
    weights: 'onnx/model_quantized.onnx',
    downloadMegabytes: 24,
    memoryMegabytes: 170,
    latinOnly: true,
    offset: 0,
  },
  multilingual: {
    repository: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
    weights: 'onnx/model_quint8_avx2.onnx',
    downloadMegabytes: 128,
    memoryMegabytes: 600,
    latinOnly: false,
    offset: 0.06,
  },
} satisfies Record<string, EmbeddingModel>;

export type ModelName = keyof typeof MODELS;

export const TOKENIZER_FILE = 'tokenizer.json';
export const DIMENSIONS = 384;

/** Names the helper's lock and its problems. */
export const AREA = 'embeddings';

/** What a host runs, detached, to start the helper. */
export const HELPER_COMMAND = ['embeddings', 'helper'];

export const embeddingsPath = (machine: Machine, ...parts: string[]): string => statePath(machine, AREA, ...parts);

export function modelNamed(name: string): EmbeddingModel {
  if (Object.hasOwn(MODELS, name)) return MODELS[name as ModelName];
  throw new CasebookError('bad-setting', `"${name}" is not an embedding model. Run \`casebook embeddings on\` again.`);
}

const NOT_LATIN = /[\u0370-\u1dff\u3041-\ud7a3]/g;
const FOREIGN_SHARE = 0.1;

export const isLatin = (text: string): boolean => (text.match(NOT_LATIN)?.length ?? 0) <= FOREIGN_SHARE * text.length;
