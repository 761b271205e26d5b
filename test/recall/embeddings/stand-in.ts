// Stands in for npm, the hub and the engine. Its "model" knows a few synonyms, which is all that these tests need.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { stopHelper } from '../../../src/recall/embeddings/client';
import { scratch } from '../../support/scratch';

const SYNONYMS = [
  ['automobile', 'car', '자동차'],
  ['doctor', 'physician'],
];

const TOKENIZERS = `exports.Tokenizer = class {
  constructor(synonyms) { this.synonyms = synonyms; }
  encode(text) {
    const ids = this.synonyms.flatMap((words, id) => (words.some((word) => text.toLowerCase().includes(word)) ? id : []));
    return { ids: ids.length > 0 ? ids : [2 + (text.length % 20)] };
  }
};`;

// Each token lights up sixteen dimensions of its own. A file called "hold" beside the weights delays the loading.
const RUNTIME = `const fs = require('node:fs');
exports.Tensor = class { constructor(type, data) { this.data = data; } };
exports.InferenceSession = {
  async create(file) {
    while (fs.existsSync(file + '.hold')) await new Promise((resolve) => setTimeout(resolve, 20));
    if (fs.readFileSync(file, 'utf8') !== 'weights') throw new Error('bad weights');
    return {
      async run({ input_ids: { data: ids } }) {
        const data = new Float32Array(384 * ids.length);
        ids.forEach((id, at) => data.fill(1, 384 * at + 16 * Number(id), 384 * at + 16 * Number(id) + 16));
        return { last_hidden_state: { data } };
      },
    };
  },
};`;

export async function boxWithHub(options?) {
  const box = await scratch(options);
  onTestFinished(() => stopHelper(box.machine()));
  box.write('packages/onnxruntime-node/index.js', RUNTIME);
  box.write('packages/@huggingface/tokenizers/index.js', TOKENIZERS);
  const npm = box.write('bin/npm', `#!/bin/sh\ncp -R '${path.join(box.root, 'packages')}' node_modules\n`);
  fs.chmodSync(npm, 0o755);

  const hub = { requests: [], status: 200 };
  const server = http.createServer((request, response) => {
    hub.requests.push(request.url);
    response.writeHead(hub.status).end(request.url.endsWith('.json') ? JSON.stringify(SYNONYMS) : 'weights');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  box.env.HF_ENDPOINT = `http://127.0.0.1:${server.address().port}`;

  const status = async () => JSON.parse((await box.cli(['embeddings', 'status', '--json'])).stdout);
  return { ...box, hub, status, turnOn: (...args) => box.cli(['embeddings', 'on', '--yes', ...args]) };
}
