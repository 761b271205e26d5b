import fs from 'node:fs';
import { cachePath, configure, type Machine } from '../../machine/machine';
import { clearProblem } from '../../machine/problems';
import { readFile, type VaultFolder } from '../../vault/folder';
import { isMarkdown, listFiles } from '../../vault/listing';
import { stopHelper } from './client';
import { loadEmbedder } from './embedder';
import { installModel } from './install';
import { AREA, embeddingsPath, isLatin, type ModelName } from './models';
import { refreshVectors } from './note-vectors';

const SAMPLED_NOTES = 200;
const FOREIGN_NOTES = 0.05;

/** The English model takes under a third of the memory, so the other is for those who write another script. */
export async function suitableModel(vaultFolder: VaultFolder): Promise<ModelName> {
  const { config, env } = vaultFolder.machine;
  if ([config.language, env.CASEBOOK_LANG, env.LANG].some((name) => name?.startsWith('ko'))) return 'multilingual';
  const notes = (await listFiles(vaultFolder, 'notes')).filter(({ path }) => isMarkdown(path));
  const sample = notes.filter((_, number) => number % Math.ceil(notes.length / SAMPLED_NOTES) === 0);
  const foreign = sample.filter(({ path }) => !isLatin(readFile(vaultFolder, path)?.normalize('NFC') ?? ''));
  return foreign.length > FOREIGN_NOTES * sample.length ? 'multilingual' : 'english';
}

/** The setting changes only once the model has been seen to work. Refresh the index first. */
export async function turnOn(
  vaultFolder: VaultFolder,
  name: ModelName,
  { from, onProgress }: { from?: string; onProgress?: (done: number, total: number) => void },
): Promise<void> {
  const { machine } = vaultFolder;
  await stopHelper(machine);
  await installModel(machine, name, from);
  const embed = await loadEmbedder(machine, name);
  configure(machine, { embeddings: name });
  clearProblem(machine, AREA);
  await refreshVectors(vaultFolder, { embed, onProgress });
}

/** Also removes the engine, the models and the vectors. */
export async function turnOff(machine: Machine): Promise<void> {
  configure(machine, { embeddings: '' });
  await stopHelper(machine);
  for (const folder of [embeddingsPath(machine), cachePath(machine, 'vectors')])
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  clearProblem(machine, AREA);
}
