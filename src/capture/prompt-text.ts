import { isSavePhrase } from './prompt';
import type { Settings } from '../machine/config';
import { redactNote } from '../text/redact';
import { looksRandom } from '../text/secrets/values';
import { clip } from '../text/shorten';

/** What lies beyond this is a paste. */
const KEPT_CHARACTERS = 2000;
/** Far more is redacted than is kept, so that no secret is cut in half before it is recognised. */
const REDACTED_CHARACTERS = 20_000;
const SLASH_COMMAND = /^\/[\w:\xc0-\uffff-]+(\s|$)/;

/** The user's words as they are kept. Undefined for a command to Claude Code or to Casebook. */
export function keptPrompt(config: Settings, words: string): string | undefined {
  if (SLASH_COMMAND.test(words) || isSavePhrase(config, words)) return undefined;
  // The question may not be in the transcript, so one word with a digit or a symbol in it may be a password.
  if (looksRandom(words) && !/[/\\]/.test(words)) return undefined;
  return clip(redactNote(words.slice(0, REDACTED_CHARACTERS)), KEPT_CHARACTERS);
}
