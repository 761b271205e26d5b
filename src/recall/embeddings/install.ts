import fs from 'node:fs';
import path from 'node:path';
import { runChild } from '../../machine/child';
import { readText, writeAtomically } from '../../machine/files';
import type { Machine } from '../../machine/machine';
import { CasebookError, messageOf } from '../../text/errors';
import { embeddingsPath, MODELS, TOKENIZER_FILE, type ModelName } from './models';

const ENGINE = ['onnxruntime-node@1.30.0', '@huggingface/tokenizers@0.2.0'];
const ENGINE_MEGABYTES = 114;
export const ENGINE_DISK_MEGABYTES = 290;

/** Written after the engine is whole, so that an interrupted installation is done again. */
const receipt = (machine: Machine): string => embeddingsPath(machine, 'engine', 'installed.txt');
const hasEngine = (machine: Machine): boolean => readText(receipt(machine)) === ENGINE.join(' ');

const missingFiles = (machine: Machine, name: ModelName): string[] =>
  [TOKENIZER_FILE, MODELS[name].weights].filter((file) => !fs.existsSync(embeddingsPath(machine, name, file)));

export const megabytesToDownload = (machine: Machine, name: ModelName, folder?: string): number =>
  (hasEngine(machine) ? 0 : ENGINE_MEGABYTES) +
  (folder === undefined && missingFiles(machine, name).length > 0 ? MODELS[name].downloadMegabytes : 0);

async function installEngine(machine: Machine): Promise<void> {
  const cwd = embeddingsPath(machine, 'engine');
  fs.rmSync(cwd, { recursive: true, force: true });
  writeAtomically(path.join(cwd, 'package.json'), '{ "private": true }');
  // The runtime's install script would fetch GPU libraries, which are not used.
  const args = [
    'install',
    '--prefix',
    cwd,
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--no-update-notifier',
    '--loglevel=error',
    ...ENGINE,
  ];
  const cause = await runChild('npm', args, { cwd, env: machine.env, tied: true }).then(
    ({ code, stderr }) => code !== 0 && (stderr.trim() || `exit code ${code}`),
    messageOf,
  );
  if (cause) {
    throw new CasebookError('engine-missing', `npm could not install the engine (${cause}). Mend that, and try again.`);
  }
  writeAtomically(receipt(machine), ENGINE.join(' '));
}

async function download({ env }: Machine, repository: string, file: string): Promise<Uint8Array> {
  const url = `${env.HF_ENDPOINT ?? 'https://huggingface.co'}/${repository}/resolve/main/${file}`;
  try {
    const response = await globalThis.fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    const next = `Try again, or fetch ${repository} another way and name its folder with --from.`;
    throw new CasebookError('model-missing', `${url} could not be downloaded (${messageOf(error)}). ${next}`);
  }
}

/** Gets whatever is missing. `folder` is a copy of the model's repository, for a machine that cannot reach the hub. */
export async function installModel(machine: Machine, name: ModelName, folder?: string): Promise<void> {
  for (const file of missingFiles(machine, name)) {
    const bytes = folder
      ? fs.readFileSync(path.join(folder, file))
      : await download(machine, MODELS[name].repository, file);
    writeAtomically(embeddingsPath(machine, name, file), bytes);
  }
  if (!hasEngine(machine)) await installEngine(machine);
}
