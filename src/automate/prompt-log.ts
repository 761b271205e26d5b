import { mayCapture } from '../capture/privacy/consent';
import { userWords } from '../capture/prompt';
import { ownWords } from '../capture/quoted';
import { keptPrompt } from '../capture/prompt-text';
import { asksForSecret, secretInAnswer } from '../text/secrets/answers';
import type { VaultFolder } from '../vault/folder';
import { isAnalysisDue, takeNotice } from './notice-state';
import { appendPrompt } from '../capture/prompt-file';

export interface Logged {
  /** For the user: what the last analysis found. */
  notice?: string;
  /** The host must have `prepareNotice` run where no prompt waits for it. */
  analysisDue?: boolean;
}

/** A bare password is known only by the question before it. The transcript is read only if the prompt could be one. */
export async function answersWithSecret(prompt: string, transcript: string): Promise<boolean> {
  if (!transcript || !secretInAnswer(userWords(prompt) ?? '')) return false;
  const { lastReply } = await import('../capture/transcript/lag');
  return asksForSecret(lastReply(transcript));
}

/** Runs on every prompt. */
export function logPrompt(
  vaultFolder: VaultFolder,
  { prompt: typed, sessionId, cwd }: { prompt: string; sessionId: string; cwd: string },
): Logged {
  const { machine } = vaultFolder;
  const words = machine.config.promptLog ? userWords(typed) : undefined;
  const prompt = words && ownWords(words) && keptPrompt(machine.config, words);
  if (!prompt || !mayCapture(machine, { sessionId, cwd })) return {};
  appendPrompt(vaultFolder, { prompt, session: sessionId, cwd });
  return { notice: takeNotice(machine), analysisDue: isAnalysisDue(machine) };
}
