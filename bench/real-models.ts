// The real engine and weights, downloaded once and lent to each sandbox.
import fs from 'node:fs';
import path from 'node:path';
import { configure } from '../src/machine/machine';
import { installModel } from '../src/recall/embeddings/install';
import { embeddingsPath, MODELS, TOKENIZER_FILE } from '../src/recall/embeddings/models';
import { CHECKOUT } from '../test/support/sandbox';

const DOWNLOADS = path.join(CHECKOUT, 'node_modules/.cache/casebook');
/** What npm and the hub need in order to be reached. */
const NETWORK_SETTING = /^(?:PATH$|npm_config_|HF_ENDPOINT$|NODE_EXTRA_CA_CERTS$)|_PROXY$/i;

/** Turns a model on for the sandbox, and embeds no note yet. */
export async function lendModel(box, name) {
  const network = Object.entries(process.env).filter(([variable]) => NETWORK_SETTING.test(variable));
  const lender = { home: DOWNLOADS, env: { HOME: box.home, ...Object.fromEntries(network) } };
  await installModel(lender, name);

  const machine = box.machine();
  for (const part of ['engine', `${name}/${TOKENIZER_FILE}`, `${name}/${MODELS[name].weights}`]) {
    const link = embeddingsPath(machine, part);
    fs.mkdirSync(path.dirname(link), { recursive: true });
    if (!fs.existsSync(link)) fs.symlinkSync(embeddingsPath(lender, part), link);
  }
  configure(machine, { embeddings: name });
}
