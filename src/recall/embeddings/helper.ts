// The model is too large to live in every session's server, so one process holds it for all of them.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { clearTimeout, setTimeout } from 'node:timers';
import { parseJson, writeAtomically } from '../../machine/files';
import { tryLock } from '../../machine/lock';
import { clearProblem, reportProblem } from '../../machine/problems';
import { messageOf } from '../../text/errors';
import type { VaultFolder } from '../../vault/folder';
import { loadEmbedder, type Embed } from './embedder';
import { AREA } from './models';
import { NoteVectors, VECTORS_LOCK } from './note-vectors';
import { addressFile, type Address, type Reply, type HelperRequest } from './protocol';

const IDLE_MS = 15 * 60_000;

class Helper {
  private readonly vectors: NoteVectors;
  private readonly token = randomUUID();
  private readonly server = net.createServer((socket) => this.accept(socket));
  private readonly idle: ReturnType<typeof setTimeout>;

  constructor(
    private readonly vaultFolder: VaultFolder,
    private readonly embed: Embed,
    idleMs: number,
  ) {
    this.vectors = new NoteVectors(vaultFolder);
    this.idle = setTimeout(() => this.server.close(), idleMs);
  }

  async serve(): Promise<void> {
    const { machine } = this.vaultFolder;
    // Only its user can enter this folder. Casebook's own may have a path too long for a socket.
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'casebook-'));
    const socket = process.platform === 'win32' ? `\\\\.\\pipe\\${path.basename(folder)}` : path.join(folder, 'socket');
    try {
      this.keepUp();
      await once(this.server.listen(socket), 'listening');
      writeAtomically(addressFile(machine), JSON.stringify({ socket, token: this.token } satisfies Address), 0o600);
      clearProblem(machine, AREA);
      await once(this.server, 'close');
    } finally {
      clearTimeout(this.idle);
      for (const leftover of [addressFile(machine), folder]) fs.rmSync(leftover, { recursive: true, force: true });
    }
  }

  private accept(socket: net.Socket): void {
    // A client that has timed out closes the connection.
    socket.on('error', () => undefined);
    const lines = createInterface({ input: socket }).on('error', () => undefined);
    lines.once('line', (line) => {
      const request = parseJson<HelperRequest>(line);
      if (request?.token !== this.token) return void socket.destroy();
      if (request.stop) this.server.close();
      this.idle.refresh();
      this.answer(request.texts).then(
        (reply) => socket.end(JSON.stringify(reply)),
        (error: unknown) => {
          this.report(error);
          socket.destroy();
        },
      );
    });
  }

  private async answer(texts: string[]): Promise<Reply> {
    this.keepUp();
    const reply: Reply = [];
    for (const text of texts.filter((asked) => this.vectors.understands(asked))) {
      const segments = [...this.vectors.compare(await this.embed(text))];
      reply.push([text, segments.map(([name, bytes]) => [name, Buffer.from(bytes).toString('base64')])]);
    }
    return reply;
  }

  /** New lessons are embedded between requests, and are found by their words until then. */
  private keepUp(): void {
    const release = this.vectors.follow().missing > 0 && tryLock(this.vaultFolder.machine, VECTORS_LOCK);
    if (!release) return;
    this.vectors
      .fill(this.embed, () => this.idle.refresh())
      .finally(() => this.vectors.prune())
      .catch((error: unknown) => this.report(error))
      .finally(release);
  }

  private report(error: unknown): void {
    reportProblem(this.vaultFolder.machine, AREA, `Recall by meaning failed, so it went by words: ${messageOf(error)}`);
  }
}

/** Serves until nobody has asked for `idleMs`. Returns at once if another helper is running. */
export async function runHelper(vaultFolder: VaultFolder, idleMs = IDLE_MS): Promise<void> {
  const { machine } = vaultFolder;
  const release = machine.config.embeddings && tryLock(machine, AREA);
  if (!release) return;
  try {
    await new Helper(vaultFolder, await loadEmbedder(machine, machine.config.embeddings), idleMs).serve();
  } catch (error) {
    reportProblem(machine, AREA, messageOf(error));
  } finally {
    release();
  }
}
