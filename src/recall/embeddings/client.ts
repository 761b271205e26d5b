import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseJson, readJson } from '../../machine/files';
import { isLocked } from '../../machine/lock';
import type { Machine } from '../../machine/machine';
import { listProblems } from '../../machine/problems';
import { questionsIn } from '../questions';
import type { Similarities } from './closeness';
import { AREA } from './models';
import { addressFile, type Address, type Reply, type HelperRequest } from './protocol';

const PROMPT_PATIENCE_MS = 300;
const SEARCH_PATIENCE_MS = 20_000;
/** A model that failed to load is not tried again on every prompt. */
const RETRY_MS = 10 * 60_000;

/** Undefined when the helper is not there, fails, or is slower than `patienceMs`. */
function send(machine: Machine, request: Omit<HelperRequest, 'token'>, patienceMs: number): Promise<Reply | undefined> {
  const address = readJson<Address>(addressFile(machine));
  if (typeof address?.socket !== 'string') return Promise.resolve(undefined);
  return new Promise((resolve) => {
    let received = '';
    const socket = net.connect(address.socket).setEncoding('utf8');
    socket.setTimeout(patienceMs, () => socket.destroy());
    socket.on('data', (text: string) => (received += text));
    socket.on('error', () => undefined).on('close', () => resolve(parseJson<Reply>(received)));
    socket.write(`${JSON.stringify({ ...request, token: address.token })}\n`);
  });
}

async function ask(machine: Machine, texts: string[], patienceMs: number): Promise<Similarities | undefined> {
  const reply = await send(machine, { texts }, patienceMs);
  const decoded = reply?.map(([text, segments]) => {
    return [text, new Map(segments.map(([name, bytes]) => [name, Buffer.from(bytes, 'base64')]))] as const;
  });
  return decoded && new Map(decoded);
}

const failedLately = (machine: Machine): boolean =>
  listProblems(machine).some(({ area, at }) => area === AREA && Math.abs(Date.now() - Date.parse(at)) < RETRY_MS);

/** Calls `start` unless embeddings are off, or the helper is running or has just failed. */
export function wakeHelper(machine: Machine, start: () => void): void {
  if (machine.config.embeddings && !isLocked(machine, AREA) && !failedLately(machine)) start();
}

/** For `NoteIndex.forPrompt`. It never waits for the model: it starts the helper for a later prompt, and gives nothing. */
export async function promptSimilarities(
  machine: Machine,
  prompt: string,
  start: () => void,
): Promise<Similarities | undefined> {
  const similarities = await ask(machine, questionsIn(prompt), PROMPT_PATIENCE_MS);
  if (!similarities) wakeHelper(machine, start);
  return similarities;
}

/** For `NoteIndex.search`. With `start` it waits for the model, as a person at a terminal would want. */
export async function querySimilarities(
  machine: Machine,
  query: string,
  start?: () => void,
): Promise<Similarities | undefined> {
  const deadline = performance.now() + SEARCH_PATIENCE_MS;
  if (start) wakeHelper(machine, start);
  for (;;) {
    const similarities = await ask(machine, [query], SEARCH_PATIENCE_MS);
    if (similarities || !start || failedLately(machine) || performance.now() > deadline) return similarities;
    await sleep(50);
  }
}

/** Resolves when no helper is running. One that is still loading is told as soon as it listens. */
export async function stopHelper(machine: Machine): Promise<void> {
  const deadline = performance.now() + SEARCH_PATIENCE_MS;
  while (isLocked(machine, AREA) && performance.now() < deadline) {
    await send(machine, { texts: [], stop: true }, SEARCH_PATIENCE_MS);
    await sleep(50);
  }
}
