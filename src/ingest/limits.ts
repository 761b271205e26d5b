import { CasebookError } from '../text/errors';

const MB = 2 ** 20;

export const LIMITS = {
  /** An export, the JSON in a zip or a transcript, which is read piece by piece. */
  fileBytes: 4096 * MB,
  /** A text file, or one conversation of an export, which is read whole. */
  textBytes: 64 * MB,
  /** Of a text file. Each line and each turn costs far more memory than its bytes. */
  lines: 500_000,
  turns: 100_000,
  /** One memory of another tool, which becomes one note. */
  memoryBytes: MB / 4,
  /** Files in a zip, nearly all of which are attachments. */
  zipEntries: 200_000,
  /** Real exports stay under 20 levels. */
  nesting: 200,
};

export const tooLarge = (subject: string, bytes: number): Error =>
  new CasebookError('too-large', `${subject} is larger than the limit of ${bytes / MB} MB. Split it, or shorten it.`);

export const tooMany = (things: string, limit: number): Error =>
  new CasebookError('too-large', `It has more than the limit of ${limit.toLocaleString('en')} ${things}. Split it.`);
