import { readOptOuts } from '../capture/opt-outs';
import { counted } from '../text/shorten';
import type { Book } from '../vault/book';
import { findRepeatedRequests } from './find/repeated-requests';
import { loggedEpisodes } from './history/logged';
import { episodePlacer } from './history/place';
import { isNew, markShown, worthOffering } from './offers';

/** A prompt waits for this analysis, so its cost must not grow with the log. */
const LATEST_PROMPTS = 300;

/** Names what the latest prompts suggest and the user has not been shown yet. Nothing is named twice. */
export async function noticeOfNewSuggestions(book: Book): Promise<string | undefined> {
  const episodes = await loggedEpisodes(book, episodePlacer(book, await readOptOuts(book)), LATEST_PROMPTS);
  const fresh = worthOffering(book, await findRepeatedRequests(episodes)).filter(isNew(book.machine));
  if (fresh.length === 0) return undefined;
  markShown(book.machine, fresh);
  const names = fresh.map(({ name, type }) => `${name} (${type})`).join(', ');
  return `Casebook has ${counted(fresh.length, 'new suggestion')} for work that you repeat: ${names}. See /casebook:suggest.`;
}
