import { userWords } from '../../capture/prompt';
import type { Book } from '../../vault/book';
import { meaningOfPrompt } from '../meaning/client';
import type { Place } from '../place';
import { updateIndex } from '../update-index';
import { consult, type Upkeep } from './consult';
import { EVENT_BUDGET, frame } from './injection';

/** Exactly what this prompt would bring into a session that has been given nothing yet. Nothing is counted. */
export async function previewPrompt(book: Book, prompt: string, place: Place): Promise<string> {
  const words = userWords(prompt);
  if (!words) return '';
  const meaning = book.machine.config.embeddings ? await meaningOfPrompt(book.machine, words, () => {}) : undefined;
  const upkeep: Upkeep = {
    isBehind: (index) => index.isStale(),
    catchUp: async (changed) => void (await updateIndex(book, { changed })),
  };
  return frame(await consult(book, upkeep, (index) => index.forPrompt(words, place, meaning)), EVENT_BUDGET).text;
}
