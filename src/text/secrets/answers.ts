// A password that stands alone is known only by the question before it.
import { isLiteral, isOrdinaryWord, isPhrase, looksRandom } from './values';

/** The question comes at the end of a reply. */
const QUESTION_CHARACTERS = 300;
/** An answer may lead up to the secret with this many words. */
const ANSWER_WORDS = 8;
const PATH = /[/\\]|\.\w{1,4}$/;
const SECRET =
  /pass(?:word|phrase|code)|\bPIN\b|\btoken\b|\bsecret\b|api key|passwort|contraseña|mot de passe|비밀 ?번호|패스워드|비번|암호|토큰|パスワード|密码/i;
const ASKS = /[?？]|\b(?:enter|paste|provide|send|give|tell|need|type)\b|알려|입력/i;
const LEAD_IN = /^(?:it['’]?s|it is|use|try|sure,|ok,) /i;
const PLAIN_REPLY =
  /^(?:y(?:es|ep|eah)?|no(?:pe)?|ok(?:ay)?|sure|done|skip|stop|continue|proceed|go|commit|push|retry|cancel|later|both|thanks|save)$/i;

export function asksForSecret(reply: string): boolean {
  const sentences = reply
    .trim()
    .slice(-QUESTION_CHARACTERS)
    .split(/(?<=[.!?])\s+|\n/);
  return sentences.some((sentence) => SECRET.test(sentence) && ASKS.test(sentence));
}

/** The secret in the answer to such a question, if the answer is little else. */
export function secretInAnswer(answer: string): string | undefined {
  const value = answer
    .trim()
    .replace(LEAD_IN, '')
    .replace(/^["'`]|["'`]?\.?$/g, '');
  if (value.length > QUESTION_CHARACTERS) return undefined;
  const [first = '', ...rest] = value.split(/,?\s+/);
  const last = rest.length <= ANSWER_WORDS && !looksRandom(first) ? rest.at(-1) : undefined;
  if (last && last.length >= 6 && looksRandom(last) && isLiteral(last) && !PATH.test(last)) return last;
  if (first.length < 4 || !isLiteral(first) || /^[/@]/.test(first) || PLAIN_REPLY.test(first)) return undefined;
  // As a literal, Node would check this pattern at every start of the hook.
  if (rest.length === 0)
    return new RegExp('^[!-~\\p{sc=Latin}]+$', 'u').test(first) && !isOrdinaryWord(first) ? first : undefined;
  if (looksRandom(first)) return first;
  return rest.length > 1 && isPhrase(value) ? value : undefined;
}
