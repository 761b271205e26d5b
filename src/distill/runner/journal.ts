import fs from 'node:fs';
import { namesIn, readJson, writeJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';
import type { Model } from '../../models/model';
import { contentHash } from '../../text/hash';
import { holdsSecret } from '../../text/redact';
import type { Distilled } from '../distill';

/** What has been paid for on one source, kept until the vault records it as finished. */
export interface Journal {
  /** Answers a request that was answered before, without a call. */
  remembering(model: Model): Model;
  /**
   * The changes are kept whole as well as the replies: once some of them have been applied, the same source would be
   * shown its own lessons, and that is another request.
   */
  decided(decide: () => Promise<Distilled>): Promise<Distilled>;
  close(): void;
}

const journals = (machine: Machine, ...parts: string[]): string => statePath(machine, 'queue', 'unfinished', ...parts);

export function openJournal(machine: Machine, hash: string): Journal {
  return {
    remembering: (model) => ({
      maxInputCharacters: model.maxInputCharacters,
      async ask(request) {
        const { stage, system, prompt, schema, accepts } = request;
        const file = journals(machine, hash, `${contentHash(JSON.stringify([stage, system, prompt, schema]))}.json`);
        const earlier = readJson<unknown>(file);
        if (earlier && (accepts?.(earlier) ?? true)) return earlier;
        const reply = await model.ask(request);
        if (!holdsSecret(JSON.stringify(reply))) writeJson(file, reply);
        return reply;
      },
    }),

    async decided(decide) {
      const file = journals(machine, hash, 'changes.json');
      const earlier = readJson<Distilled | null>(file);
      if (Array.isArray(earlier?.changes) && Array.isArray(earlier.dropped)) return earlier;
      const distilled = await decide();
      // The title of a dropped candidate is unverified text, which may be the very secret that it was dropped for.
      const dropped = distilled.dropped.map(({ reason }) => ({ title: '', reason }));
      if (distilled.changes.length > 0) writeJson(file, { ...distilled, dropped });
      return distilled;
    },

    close: () => fs.rmSync(journals(machine, hash), { recursive: true, force: true }),
  };
}

/** Removes what was kept for sources that have since been finished or deleted. */
export function pruneJournals(machine: Machine, queued: ReadonlySet<string>): void {
  for (const hash of namesIn(journals(machine))) if (!queued.has(hash)) openJournal(machine, hash).close();
}
