// A Korean keyboard shows 막 and then 마가 on the way to 마감, and people space compounds as they like. So Korean is
// compared by the keys that type it, without spaces.
const INITIALS = 'ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ';
const VOWELS = 'ㅏ ㅐ ㅑ ㅒ ㅓ ㅔ ㅕ ㅖ ㅗ ㅗㅏ ㅗㅐ ㅗㅣ ㅛ ㅜ ㅜㅓ ㅜㅔ ㅜㅣ ㅠ ㅡ ㅡㅣ ㅣ'.split(' ');
const FINALS =
  ' ㄱ ㄲ ㄱㅅ ㄴ ㄴㅈ ㄴㅎ ㄷ ㄹ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㅌ ㄹㅍ ㄹㅎ ㅁ ㅂ ㅂㅅ ㅅ ㅆ ㅇ ㅈ ㅊ ㅋ ㅌ ㅍ ㅎ'.split(' ');

/** Unicode orders syllables by initial, then vowel, then final. */
function keysOfSyllable(syllable: string): string {
  const number = syllable.charCodeAt(0) - '가'.charCodeAt(0);
  const open = Math.floor(number / FINALS.length);
  return `${INITIALS[Math.floor(open / VOWELS.length)]}${VOWELS[open % VOWELS.length]}${FINALS[number % FINALS.length]}`;
}

const keysOf = (text: string): string => text.replace(/[가-힣]/g, keysOfSyllable);

export const isKorean = (word: string): boolean => /^[가-힣ㄱ-ㅎ]/.test(word);

/** Finds numbered texts by any stretch of their Korean. */
export class KoreanIndex {
  private readonly texts = new Map<number, string>();

  /** `words` are in the order of the text. */
  add(number: number, words: string[]): void {
    if (words.some(isKorean))
      this.texts.set(number, keysOf(words.map((word) => (isKorean(word) ? word : ' ')).join('')));
  }

  forget(number: number): void {
    this.texts.delete(number);
  }

  /** Returns a test of whether the text of a number holds this. Its last syllable may be unfinished. */
  holding(typed: string): (number: number) => boolean {
    const keys = keysOf(typed);
    return (number) => this.texts.get(number)?.includes(keys) ?? false;
  }
}
