import fs from 'node:fs';
import { listTranscripts } from '../capture/transcript/listing';
import { ifPresent } from '../machine/files';
import { statePath, type Machine } from '../machine/machine';
import { counted } from '../text/shorten';
import { claudePluginFolder } from '../agents/claude-code/plugin';

/** One turn can take this long, and the hook runs only between turns. */
const SLACK_MS = 3_600_000;

const modifiedAt = (file: string): number => ifPresent(() => fs.statSync(file).mtimeMs) ?? 0;

/**
 * A hook that never starts reports no failure. It shows only as transcripts that grew after it last wrote a file.
 * Unless it is `thorough`, it looks only where a new session has begun.
 */
export async function captureGap(machine: Machine, { thorough = false } = {}): Promise<string | undefined> {
  const signs = [
    claudePluginFolder(machine),
    ...['pending', 'opt-outs', 'latest-session.json'].map((name) => statePath(machine, name)),
  ];
  const lastSign = Math.max(...signs.map(modifiedAt));
  if (Date.now() < lastSign + SLACK_MS) return undefined;
  const transcripts = await listTranscripts(machine, thorough ? 0 : lastSign);
  const unheard = transcripts.filter(({ modified }) => modified > lastSign + SLACK_MS);
  if (unheard.length === 0) return undefined;
  return `${counted(unheard.length, 'transcript')} grew after the hook last ran. Run \`casebook doctor\`, then \`casebook backfill\`.`;
}
