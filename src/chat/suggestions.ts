// Listing and installing suggestions from the conversation.
import { install, planFiles, undoInstall, type Plan } from '../automate/install';
import { suggest, type Suggestion } from '../automate/suggest';
import { messageOf } from '../text/errors';
import { counted, printable } from '../text/shorten';
import { FOLDER } from '../vault/folder';
import type { WritableVaultFolder } from '../vault/writer';
import { isPick, noteListed, picked, takeListed } from './picks';

const LISTED = 9;

const filesOf = ({ files }: Plan): string => files.map(({ path }) => path).join(' and ');

/** The user agrees by number, so the entry says what would be written. */
function entryFor(vaultFolder: WritableVaultFolder, suggestion: Suggestion, at: number): string {
  const { name, type, title, sessions } = suggestion;
  let effect: string;
  try {
    effect = `Writes ${planFiles(vaultFolder, [suggestion]).map(filesOf).join()}`;
  } catch (error) {
    effect = messageOf(error);
  }
  const heading = `${at + 1}. ${name} (${type}, from ${counted(sessions, 'session')})`;
  return [heading, title, effect].map(printable).join('\n   ');
}

async function list(vaultFolder: WritableVaultFolder, session: string): Promise<string> {
  const { suggestions, sessions, path } = await suggest(vaultFolder);
  const shown = suggestions.slice(0, LISTED);
  const names = shown.map(({ name }) => name);
  noteListed(vaultFolder.machine, session, 'suggestions', names);
  if (shown.length === 0) return `Casebook has nothing new to suggest from ${counted(sessions, 'session')}.`;
  const more = suggestions.length > shown.length ? `${suggestions.length - shown.length} more, and the` : 'The';
  return [
    ...shown.map((suggestion, at) => entryFor(vaultFolder, suggestion, at)),
    `To install, reply with numbers, such as "1, 3", or "all". ${more} evidence: ${FOLDER}/${path}`,
  ].join('\n\n');
}

/** Installs from the list that the session was last shown. One that fails does not hold up the others. */
export async function installPicked(vaultFolder: WritableVaultFolder, session: string, pick: string): Promise<string> {
  const names = picked(takeListed(vaultFolder.machine, session, 'suggestions'), pick);
  const { suggestions } = await suggest(vaultFolder);
  const lines: string[] = [];
  for (const name of names) {
    try {
      const offered = suggestions.filter((suggestion) => suggestion.name === name);
      const plans = planFiles(vaultFolder, offered);
      await install(vaultFolder, plans);
      lines.push(
        plans[0]
          ? `Casebook installed ${name}: ${filesOf(plans[0])}. /casebook:suggest undo ${name} takes it back.`
          : `${name} is no longer suggested, and was not installed.`,
      );
    } catch (error) {
      lines.push(`${name} was not installed. ${messageOf(error)}`);
    }
  }
  return lines.join('\n') || 'See the list first, with /casebook:suggest.';
}

/** `/casebook:suggest`, with nothing, a pick, or `undo NAME`. */
export async function suggestInChat(vaultFolder: WritableVaultFolder, session: string, args: string): Promise<string> {
  if (!args) return list(vaultFolder, session);
  if (isPick(args)) return installPicked(vaultFolder, session, args);
  const name = /^undo\s+(\S+)$/.exec(args)?.[1];
  if (!name) return 'Use /casebook:suggest for the list, or /casebook:suggest undo NAME.';
  const edited = await undoInstall(vaultFolder, name);
  return [`Undid ${name}.`, ...edited.map((file) => `${file} was left in place, because you edited it.`)].join('\n');
}
